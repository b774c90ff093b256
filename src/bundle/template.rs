//! A template with all that it extends, merged into one model.

use indexmap::IndexMap;

use super::{
    Layer, Loaded, Origin,
    layer::{BEHAVIOUR, RULES, STRUCTURE},
    merge::Merger,
    read,
};
use crate::model::{Behaviour, Diagnostic, Json, Library, Location, Rules, Structure, TemplateHead};

#[derive(Clone, Debug, Default)]
pub struct Template {
    /// The most basic first.
    pub layers: Vec<Layer>,
    /// The topmost template's, with what it leaves out taken from those below.
    pub head: TemplateHead,
    pub structure: Structure,
    pub rules: Rules,
    pub behaviour: Behaviour,
    pub library: Library,
    /// By file name, without `.json`.
    pub layouts: IndexMap<String, Json>,
    pub warnings: Vec<Diagnostic>,
}

impl Template {
    pub fn new(layers: Vec<Layer>) -> Loaded<Self> {
        let mut warnings = Vec::new();
        let mut head = TemplateHead::default();
        let [mut structure, mut rules, mut behaviour, mut library] = [(); 4].map(|()| Json::object(Vec::new()));
        let mut layouts = IndexMap::<String, Json>::new();
        if let Some(base) = layers.first().filter(|base| !base.files.contains_key(STRUCTURE)) {
            let error = Diagnostic::error(&Location::file(base.name()), format!("the template has no {STRUCTURE}"));
            return Err(error.hint("add one with its fields, or say which template it `extends`"));
        }
        for layer in &layers {
            if layer.origin != Origin::Character {
                head = inherit(head, layer.head(&mut warnings)?, layer);
            }
            let mut lay = |merged: &mut Json, file: &str| {
                let json = layer.json(file, &mut warnings)?;
                json.iter().for_each(|json| Merger { warnings: &mut warnings }.file(merged, json));
                Ok::<_, Diagnostic>(())
            };
            lay(&mut structure, STRUCTURE)?;
            lay(&mut rules, RULES)?;
            lay(&mut behaviour, BEHAVIOUR)?;
            layer.files_in("libraries").try_for_each(|file| lay(&mut library, file))?;
            for file in layer.files_in("layouts") {
                let name = file.trim_start_matches("layouts/").rsplit_once('.').map_or(file, |(name, _)| name);
                lay(layouts.entry(name.to_owned()).or_default(), file)?;
            }
        }
        Ok(Self {
            head,
            structure: read(&structure, &mut warnings)?,
            rules: read(&rules, &mut warnings)?,
            behaviour: read(&behaviour, &mut warnings)?,
            library: read(&library, &mut warnings)?,
            layouts,
            layers,
            warnings,
        })
    }
}

fn inherit(base: TemplateHead, mut head: TemplateHead, layer: &Layer) -> TemplateHead {
    if head.id.is_empty() {
        head.id = layer.name().trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    }
    if head.name.is_empty() {
        head.name = head.id.clone();
    }
    // The credit for what is extended is still owed.
    if !head.attribution.contains(&base.attribution) {
        head.attribution = format!("{} {}", base.attribution, head.attribution).trim().to_owned();
    }
    head.skin = head.skin.or(base.skin);
    head.layout = head.layout.or(base.layout);
    head
}

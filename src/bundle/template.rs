//! A template with all that it extends, merged into one model.

use std::sync::{Arc, LazyLock};

use indexmap::{IndexMap, IndexSet};

use super::{Layer, Loaded, Origin, Part, layer::STRUCTURE, own::amendable, read, stand_in::StandIn};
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
    /// It only stands in for a template that is missing or broken.
    pub stand_in: Option<Arc<StandIn>>,
    /// What the model was read from.
    parts: IndexMap<Part, Json>,
}

impl Template {
    pub fn new(layers: Vec<Layer>) -> Loaded<Self> {
        super::extent::check_chain(&layers)?;
        let mut warnings = Vec::new();
        let mut head = TemplateHead::default();
        if let Some(base) = layers.first().filter(|base| !base.files.contains_key(STRUCTURE)) {
            let error = Diagnostic::error(&Location::file(base.name()), format!("the template has no {STRUCTURE}"));
            return Err(error.hint("add one with its fields, or say which template it `extends`"));
        }
        for layer in &layers {
            head = inherit(head, layer.head(&mut warnings)?, layer);
        }
        let files = layers.iter().flat_map(|layer| layer.files.keys());
        let mut parts = IndexMap::new();
        for part in files.filter_map(|file| Part::of_file(file)).collect::<IndexSet<_>>() {
            // A skin is reported where it is drawn, and the heads have been read.
            let json = match part {
                Part::Head => own_head(&layers)?,
                Part::Skin(_) => part.merge(&layers, &mut Vec::new()).unwrap_or_default(),
                _ => part.merge(&layers, &mut warnings)?,
            };
            parts.extend((!json.is_null()).then_some((part, json)));
        }
        let layout = |(part, json): (&Part, &Json)| match part {
            Part::Layout(name) => Some((name.clone(), json.clone())),
            _ => None,
        };
        let json = |part: Part| parts.get(&part).cloned().unwrap_or_else(|| Json::object(Vec::new()));
        Ok(Self {
            head,
            structure: read(&json(Part::Structure), &mut warnings)?,
            rules: read(&json(Part::Rules), &mut warnings)?,
            behaviour: read(&json(Part::Behaviour), &mut warnings)?,
            library: read(&json(Part::Library), &mut warnings)?,
            layouts: parts.iter().filter_map(layout).collect(),
            layers,
            warnings,
            stand_in: None,
            parts,
        })
    }

    /// A part with all layers merged, or `null`. The head is only what the layer that takes amendments says.
    pub fn json(&self, part: &Part) -> &Json {
        static NOTHING: LazyLock<Json> = LazyLock::new(Json::default);
        self.parts.get(part).unwrap_or(&NOTHING)
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.keys()
    }
}

fn own_head(layers: &[Layer]) -> Loaded<Json> {
    let own = amendable(layers).map_or(&[][..], |index| &layers[index..=index]);
    Part::Head.merge(own, &mut Vec::new())
}

fn inherit(base: TemplateHead, mut head: TemplateHead, layer: &Layer) -> TemplateHead {
    if layer.origin == Origin::Character {
        let or = |own: String, base: &String| if own.is_empty() { base.clone() } else { own };
        (head.name, head.description) = (or(head.name, &base.name), or(head.description, &base.description));
        (head.id, head.extends) = (base.id.clone(), base.extends.clone());
    }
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

//! Finding, reading and saving a scenario, and opening the sheets that it names.

use std::path::{Path, PathBuf};

use crate::{
    bundle::{
        Character, Layer, Loaded, Origin, Reach, Template, folder_of, parse_json, read, read_file, reference_from,
        shipped, write_atomically,
    },
    document::Document,
    engine::State,
    formula::did_you_mean,
    model::{ActorSpec, Diagnostic, Json, Location, Member, Scenario, Sourced},
};

const FOLDER: &str = "scenarios";

#[derive(Clone, Debug)]
pub struct ScenarioFile {
    pub scenario: Scenario,
    /// What messages call it.
    pub name: String,
    pub warnings: Vec<Diagnostic>,
    /// Where its paths start.
    folder: PathBuf,
    /// The template that it is a part of.
    home: Option<Origin>,
}

/// An actor that carries all that the sheet holds now. `path` is its file, if it has one.
pub fn actor_of(name: &str, state: &State, path: Option<&Path>) -> Loaded<ActorSpec> {
    let (mut content, name) = (state.content(), Some(name.to_owned().into()));
    let whole = |path: &Path| std::path::absolute(path).unwrap_or(path.to_owned()).display().to_string().into();
    let template = &state.program().template;
    match template.layers.iter().map(|layer| &layer.origin).rfind(|origin| **origin != Origin::Character) {
        Some(Origin::Folder(folder)) => content.template = whole(folder),
        // Only its own file has that template.
        Some(Origin::Bundled(_)) => {
            return Ok(ActorSpec { name, sheet: path.map(whole), ..Default::default() });
        }
        _ => {}
    }
    template.write_own(&mut content.house_rules)?;
    Ok(ActorSpec { name, content: Json::of(&content), ..Default::default() })
}

fn is_path(reference: &str) -> bool {
    reference.contains(['.', '/', '\\'])
}

fn shipped_layers() -> impl Iterator<Item = Layer> {
    shipped::template_ids().filter_map(|id| Layer::chain(&id.to_owned().into(), None).ok()?.pop())
}

fn stem(file: &str) -> &str {
    Path::new(file).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file)
}

fn with_template(content: &Json, change: impl Fn(&str) -> Option<String>) -> Json {
    let changed = |member: &Member| match member.value.as_text().filter(|_| &**member.key == "template") {
        Some(old) if let Some(new) = change(old) => Member::new("template", new.as_str().into()),
        _ => member.clone(),
    };
    Json { at: content.at.clone(), ..Json::object(content.members().iter().map(changed).collect()) }
}

impl ScenarioFile {
    pub fn new(scenario: Scenario) -> Self {
        Self { scenario, name: "scenario".to_owned(), warnings: Vec::new(), folder: ".".into(), home: None }
    }

    /// Whether the file is a scenario, rather than a character or a library.
    pub fn is_at(path: &Path) -> bool {
        let json = || parse_json("", &read_file(path)?, &mut Vec::new());
        let is_among_scenarios = || folder_of(path).ends_with(FOLDER);
        match path.is_file() {
            true => json().map_or_else(|_| is_among_scenarios(), |json| json.member("actors").is_some()),
            false => !path.exists() && Self::shipped().any(|known| Path::new(&known) == path),
        }
    }

    /// `TEMPLATE/NAME` for each that is compiled into the program.
    pub fn shipped() -> impl Iterator<Item = String> {
        shipped_layers().flat_map(|layer| {
            layer.files_in(FOLDER).map(|file| format!("{}/{}", layer.name(), stem(file))).collect::<Vec<_>>()
        })
    }

    /// The same, each after a title that names its game too.
    pub fn shipped_by_title() -> impl Iterator<Item = (String, String)> {
        shipped_layers().flat_map(|layer| {
            let (game, files) = (layer.title(), Self::of_layer(&layer).into_iter());
            files.filter_map(move |(name, file)| {
                Some((format!("{game}: {}", file.ok()?.title()), format!("{}/{name}", layer.name())))
            })
        })
    }

    /// A file, or `TEMPLATE/NAME` for one of a template's own.
    pub fn open(path: &Path) -> Loaded<Self> {
        let name = path.display().to_string();
        if path.is_file() || path.extension().is_some() {
            let home = Layer::holding(path).map(|folder| Origin::Folder(folder.to_owned()));
            return Self::read(name, &read_file(path)?, folder_of(path).to_owned(), home);
        }
        let template = path.parent().filter(|id| *id != Path::new("")).and_then(|id| Character::blank(id).ok());
        let own = template.map(|blank| Self::of_template(&blank.template)).unwrap_or_default();
        own.into_iter().find(|(known, _)| path.ends_with(known)).map(|(_, file)| file).unwrap_or_else(|| {
            let known: Vec<_> = Self::shipped().collect();
            Err(Diagnostic::error(&Location::default(), format!("there is no scenario named `{name}`"))
                .hint(format!("give a file, or one of {}", known.join(", ")))
                .maybe_hint(did_you_mean(&name, &known)))
        })
    }

    /// Those of a template, then of the ones that it extends, each with the name of its file.
    pub fn of_template(template: &Template) -> Vec<(String, Loaded<Self>)> {
        template.layers.iter().rev().flat_map(Self::of_layer).collect()
    }

    pub fn of_layer(layer: &Layer) -> Vec<(String, Loaded<Self>)> {
        let folder = match &layer.origin {
            Origin::Folder(folder) => folder.join(FOLDER),
            Origin::Shipped(_) => ".".into(),
            Origin::Bundled(_) | Origin::Character => return Vec::new(),
        };
        let read =
            |file| Self::read(layer.file_name(file), &layer.files[file], folder.clone(), Some(layer.origin.clone()));
        layer.files_in(FOLDER).map(|file| (stem(file).to_owned(), read(file))).collect()
    }

    fn read(name: String, bytes: &[u8], folder: PathBuf, home: Option<Origin>) -> Loaded<Self> {
        let mut warnings = Vec::new();
        let json = crate::bundle::FileKind::Scenario.parse(&name, bytes, &mut warnings)?;
        if json.get("actors").is_none() {
            return Err(Diagnostic::error(&Location::file(name), "this is not a scenario: it has no `actors`")
                .hint(r#"a scenario starts like {"format": 1, "actors": [{"sheet": "./hero.json"}], "limit": 100}"#));
        }
        Ok(Self { scenario: read(&json, &mut warnings)?, name, warnings, folder, home })
    }

    /// Its paths are rewritten to start from the new folder.
    pub fn save(&mut self, path: &Path) -> Loaded<()> {
        let (mut scenario, folder) = (self.scenario.clone(), folder_of(path));
        let moved = |old: &str| is_path(old).then(|| reference_from(folder, &self.folder.join(old)));
        for actor in scenario.actors.iter_mut().map(|actor| &mut actor.value) {
            if actor.content.is_null() {
                let sheet = actor.sheet.take().map(|sheet| sheet.value).or_else(|| self.home_reference());
                actor.sheet = sheet.map(|sheet| moved(&sheet).unwrap_or(sheet).into());
            } else {
                actor.content = with_template(&actor.content, moved);
            }
        }
        write_atomically(path, Json::of(&scenario).to_text().as_bytes())?;
        *self = Self::open(path)?;
        Ok(())
    }

    /// Its own name, else its file's.
    pub fn title(&self) -> &str {
        if self.scenario.name.is_empty() { stem(&self.name) } else { &self.scenario.name }
    }

    /// One that is a part of a template names only what else is.
    fn reach(&self) -> Reach {
        match &self.home {
            None => Reach::Anywhere,
            Some(Origin::Folder(folder)) => Reach::Within(folder.clone()),
            Some(_) => Reach::Nowhere,
        }
    }

    fn home_reference(&self) -> Option<String> {
        match self.home.as_ref()? {
            Origin::Shipped(id) => Some(id.clone()),
            _ => Some("../".to_owned()),
        }
    }

    /// In a template's folder its id means that folder, though a shipped template has the same.
    fn at_home(&self, template: &str) -> Option<String> {
        let Some(Origin::Folder(folder)) = &self.home else { return None };
        folder.canonicalize().ok().filter(|folder| folder.ends_with(template)).and_then(|_| self.home_reference())
    }

    pub(super) fn sheet(&self, actor: &Sourced<ActorSpec>) -> Loaded<Document> {
        let blank = |template: &str, at: &Location| {
            Json::object(vec![Member::new("template", Json { at: at.clone(), ..template.into() })])
        };
        let content = match (&actor.sheet, actor.content.is_null()) {
            (Some(sheet), false) => {
                return Err(Diagnostic::error(&sheet.at, "an actor has either a `sheet` or its `content`"));
            }
            (None, false) => actor.content.clone(),
            (Some(sheet), true) if is_path(sheet) => {
                let hint = "move it into the template's folder, or keep the scenario outside that";
                let reach = self.reach();
                let path = reach.find(&self.folder, sheet);
                let path = path.map_err(|problem| Diagnostic { at: sheet.at.clone(), ..problem.hint(hint) })?;
                let missing = Diagnostic::error(&sheet.at, format!("there is no file `{}`", path.display()));
                return match path.exists() {
                    true => Document::open_within(&path, &reach),
                    false => Err(missing.hint("the path starts from the scenario's folder")),
                };
            }
            (Some(sheet), true) => match shipped::samples().find(|(file, _)| stem(file) == sheet.value) {
                Some((file, bytes)) => parse_json(file, bytes, &mut Vec::new())?,
                None => blank(sheet, &sheet.at),
            },
            (None, true) => {
                let lacking = Diagnostic::error(&actor.at, "this actor has no sheet")
                    .hint("give `sheet` a character's file, a shipped sample or a template's id");
                blank(&self.home_reference().ok_or(lacking)?, &actor.at)
            }
        };
        let content = with_template(&content, |template| self.at_home(template));
        let near_sample = || did_you_mean(actor.sheet.as_ref()?, shipped::samples().map(|(file, _)| stem(file)));
        let character = Character::from_json(&self.name, &content, Some(&self.folder));
        Document::new(character.map_err(|problem| problem.maybe_hint(near_sample()))?, None)
    }
}

//! Plain words for what a skin's file calls by short ones.

use crate::{
    app::bar::spelled,
    layout::skin::{Role, Selector},
};

type Words = &'static [(&'static str, &'static str)];

/// What a skin, a colour or a font is called on screen. A path goes by its folder.
pub fn label(name: &str) -> String {
    let mut steps = name.split(['/', '\\']).filter(|step| !step.is_empty() && *step != "skin.json");
    spelled(steps.next_back().unwrap_or(name))
}

fn among(words: Words, word: &str) -> String {
    words.iter().find(|(own, _)| *own == word).map_or_else(|| label(word), |(_, label)| (*label).to_owned())
}

pub fn color_label(role: &str) -> String {
    let words = &[
        ("field", "Boxes"),
        ("panel", "Panels"),
        ("ink", "Text"),
        ("quiet", "Quiet text"),
        ("faint", "Faint text"),
        ("frame", "Frames"),
        ("rule", "Ruled lines"),
        ("changed", "Set by hand"),
    ];
    among(words, role)
}

pub fn font_label(role: &str) -> String {
    let words = &[
        ("body", "Body text"),
        ("strong", "Strong text"),
        ("aside", "Notes"),
        ("label", "Labels"),
        ("title", "Titles"),
        ("display", "Large values"),
    ];
    among(words, role)
}

pub fn part_label(role: Role) -> &'static str {
    match role {
        Role::Page => "Page",
        Role::Text => "All text",
        Role::Heading => "Heading",
        Role::Group => "Group",
        Role::Panel => "Panel",
        Role::Title => "Panel title",
        Role::Body => "Panel body",
        Role::Label => "Label",
        Role::Value => "Value",
        Role::Note => "Note",
        Role::Box => "Box",
        Role::Badge => "Badge",
        Role::Mark => "Dot",
        Role::Bar => "Bar",
        Role::Header => "Table header",
        Role::Row => "Table row",
        Role::Picture => "Picture",
        Role::Button => "Button",
        Role::Control => "Add link",
        Role::Hint => "Hint",
        Role::Footer => "Footer",
    }
}

/// The sorts of word that a selector can have.
#[derive(Clone, Copy, PartialEq)]
pub enum Facet {
    Look,
    Kind,
    State,
    Class,
}

impl Facet {
    pub const ALL: [Self; 4] = [Self::Look, Self::Kind, Self::State, Self::Class];

    pub fn of(word: &str) -> Self {
        Self::ALL.into_iter().find(|facet| facet.words().iter().any(|(own, _)| *own == word)).unwrap_or(Self::Class)
    }

    /// The name of its list, and the choice of no word.
    pub fn labels(self) -> (&'static str, &'static str) {
        match self {
            Self::Look => ("Look", "Any look"),
            Self::Kind => ("Field kind", "Any kind"),
            Self::State => ("State", "Any state"),
            Self::Class => ("Class", "Any class"),
        }
    }

    pub fn words(self) -> Words {
        match self {
            Self::Look => &[
                ("field", "On a line to fill"),
                ("headline", "Headlines"),
                ("line", "Beside its label"),
                ("entry", "Before its label"),
                ("stat", "Large, in a box"),
                ("note", "On ruled lines"),
                ("mark", "One dot"),
                ("pips", "Pips"),
                ("bar", "Bars"),
                ("checklist", "Checklists"),
                ("cell", "Table cells"),
                ("detail", "Under a row"),
                ("switch", "Tick boxes"),
            ],
            Self::Kind => &[
                ("basic", "Typed fields"),
                ("summary", "Computed fields"),
                ("option", "Options"),
                ("counter", "Counters"),
                ("tracker", "Trackers"),
                ("package", "Packages"),
                ("alias", "Aliases"),
                ("text", "Long texts"),
                ("media", "Pictures"),
                ("button", "Buttons"),
            ],
            Self::State => &[
                ("input", "Can be typed in"),
                ("overridden", "Set by hand"),
                ("over", "Over its limit"),
                ("inactive", "Inactive"),
                ("error", "In error"),
            ],
            Self::Class => &[
                ("screen", "On screen"),
                ("paper", "On paper"),
                ("even", "Every other row"),
                ("first", "First column"),
                ("banner", "In the banner"),
                ("credit", "Small print"),
                ("to_do", "Choices to make"),
                ("unplaced", "Not yet placed"),
            ],
        }
    }
}

/// "Value: computed fields".
pub fn describe(selector: &Selector) -> String {
    let words = selector.words.iter().map(|word| among(Facet::of(word).words(), word).to_lowercase());
    let terms: Vec<_> = words.chain(selector.id.iter().map(|id| format!("only {id}"))).collect();
    format!("{}: {}", part_label(selector.role), if terms.is_empty() { "everywhere".into() } else { terms.join(", ") })
}

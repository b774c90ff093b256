//! The flags that say how sheets are printed. What they leave unsaid is as each sheet has saved it.

use crate::model::{Blanks, Margins, Orientation, PageRanges, Paper, PrintOptions};

#[derive(clap::Args)]
#[command(next_help_heading = "Pages")]
pub struct PrintArguments {
    /// letter, legal, a4, a5, or a size such as 6x9in or 120mm
    #[arg(long)]
    paper: Option<Paper>,
    /// Turn the paper on its side
    #[arg(long, overrides_with = "portrait")]
    landscape: bool,
    /// Keep the paper upright
    #[arg(long)]
    portrait: bool,
    /// One, two or four lengths, clockwise from the top: 15mm, or 0.5,1in
    #[arg(long, value_name = "LENGTHS")]
    margins: Option<Margins>,
    /// From 50 to 200
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    text_size: Option<u16>,
    /// A skin's id or folder
    #[arg(long)]
    skin: Option<String>,
    /// One of the template's layouts, or `auto` for one derived from its structure
    #[arg(long)]
    layout: Option<String>,
    /// Print only these sections, by title or id
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    sections: Vec<String>,
    /// Leave these sections out
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    omit: Vec<String>,
    /// Print only these pages of each sheet: 1-3,5,7-
    #[arg(long, value_name = "RANGES", allow_hyphen_values = true)]
    pages: Option<PageRanges>,
    /// Leave every value blank
    #[arg(long, conflicts_with = "pencil")]
    blank: bool,
    /// Leave blank only what changes in play: the fields with the tag `pencil`
    #[arg(long)]
    pencil: bool,
    /// Make the values of a PDF form fields, which any viewer can change and `import` reads back
    #[arg(long)]
    fillable: bool,
    /// Add a card for each row of these lists
    #[arg(long, value_name = "LISTS", value_delimiter = ',')]
    cards: Vec<String>,
    /// Print the cards without the sheet
    #[arg(long)]
    cards_only: bool,
    /// Ignore the page setup and the page breaks that a sheet has saved
    #[arg(long)]
    default_setup: bool,
}

fn percent(text: &str) -> Result<u16, String> {
    let (sizes, number) = (PrintOptions::TEXT_SIZES, text.trim().trim_end_matches('%').parse().ok());
    let wanted = || format!("write a whole number from {} to {}", sizes.start(), sizes.end());
    number.filter(|number| sizes.contains(number)).ok_or_else(wanted)
}

impl PrintArguments {
    pub fn options(&self) -> PrintOptions {
        PrintOptions {
            paper: self.paper,
            orientation: match (self.landscape, self.portrait) {
                (true, _) => Some(Orientation::Landscape),
                (_, true) => Some(Orientation::Portrait),
                _ => None,
            },
            margins: self.margins.clone(),
            text_size: self.text_size,
            skin: self.skin.clone(),
            layout: self.layout.clone(),
            sections: self.sections.clone(),
            omit: self.omit.clone(),
            pages: self.pages.clone(),
            blanks: match (self.blank, self.pencil) {
                (true, _) => Blanks::All,
                (_, true) => Blanks::Pencil,
                _ => Blanks::None,
            },
            fillable: self.fillable,
            cards: self.cards.clone(),
            cards_only: self.cards_only,
            ignores_saved: self.default_setup,
            ..PrintOptions::default()
        }
    }
}

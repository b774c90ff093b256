//! Opening a web or mail address: another program is given it, once the user has seen it and agreed.

use egui::{Context, Label, OpenUrl, OutputCommand, RichText, ScrollArea, Ui};

use super::prompt::{Verdict, body, buttons, heading};

pub struct Visit(String);

impl Visit {
    /// Takes back every address that this frame has asked the system to open, whichever view asked.
    pub fn hold_all(ctx: &Context) -> Vec<Self> {
        let address = |command| if let OutputCommand::OpenUrl(link) = command { Some(link.url) } else { None };
        ctx.output_mut(|output| {
            let links = output.commands.extract_if(.., |command| matches!(command, OutputCommand::OpenUrl(_)));
            links.filter_map(address).map(Self).collect()
        })
    }

    pub fn ask(&self, ui: &mut Ui) -> Option<Verdict> {
        let address = spelled_out(&self.0);
        match address.strip_prefix("mailto:") {
            Some(_) => heading(ui, "Write a mail to this address?"),
            None => heading(ui, &format!("Open a page of {}?", site(&address))),
        }
        ScrollArea::vertical().max_height(140.0).show(ui, |ui| {
            ui.add(Label::new(RichText::new(&address).monospace()).wrap().selectable(true));
        });
        ui.add_space(6.0);
        body(ui, "It goes to another program. Open it only if you trust whoever made this sheet.");
        buttons(ui, "Open", &[("Cancel", Verdict::Cancel)])
    }

    pub fn open(self, ctx: &Context) {
        ctx.open_url(OpenUrl::new_tab(self.0));
    }
}

/// With codes for the letters that could be hidden, turn the text round or pass for others.
fn spelled_out(address: &str) -> String {
    let spell = |byte: u8| if byte.is_ascii_graphic() { char::from(byte).into() } else { format!("%{byte:02X}") };
    address.bytes().map(spell).collect()
}

/// The host that a browser would call: in `https://a.example@b.example` that is the second. A long one keeps its end.
fn site(address: &str) -> String {
    const LONGEST: usize = 60;
    let rest = address.split_once(':').map_or(address, |(_, rest)| rest).trim_start_matches(['/', '\\']);
    let host = rest.split(['/', '\\', '?', '#']).next().and_then(|start| start.rsplit('@').next()).unwrap_or_default();
    if host.len() > LONGEST { format!("…{}", &host[host.len() - LONGEST..]) } else { host.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_site_named_is_the_one_that_would_be_called() {
        for (address, wanted) in [
            ("https://example.org/map?at=a@b", "example.org"),
            ("https://example.org@other.example/", "other.example"),
            ("http://other.example\\@example.org", "other.example"),
            ("https:///other.example#example.org", "other.example"),
            ("https://ex\u{430}mple.org\u{202e}", "ex%D0%B0mple.org%E2%80%AE"),
        ] {
            assert_eq!(site(&spelled_out(address)), wanted);
        }
    }
}

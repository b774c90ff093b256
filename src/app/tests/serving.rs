//! Serving a sheet from the window, and the text codes that make a prompt.

use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use super::*;

impl Window {
    /// Draws until the client has been sent these words.
    fn sends(&mut self, client: &mut TcpStream, words: &str) -> &mut Self {
        let (mut all, mut buffer) = (Vec::new(), [0; 512]);
        for _ in 0..1000 {
            self.run();
            let length = client.read(&mut buffer).unwrap_or(0);
            all.extend(&buffer[..length]);
            if String::from_utf8_lossy(&all).contains(words) {
                return self.run();
            }
        }
        panic!("only this came: {}", all.escape_ascii());
    }
}

#[test]
fn a_served_sheet_and_its_client_follow_each_other() {
    let mut window = Window::with_hero(json!({"vigour": 6}));
    assert!(window.app().tabs[0].server.is_none());
    window.menu("Sheet", "Serve to MUD clients");
    let address = window.app().tabs[0].server.as_ref().unwrap().address();
    let client = &mut TcpStream::connect(address).unwrap();
    client.set_read_timeout(Some(Duration::from_millis(20))).unwrap();
    window.sends(client, "Vigour 6/10>").console("set might 3").sends(client, "Vigour 6/15>");
    client.write_all(b"set vigour 9\r\n").unwrap();
    assert_eq!(window.sends(client, "Vigour 9/15>").value("vigour"), "9");
    window.click(&format!("Stop serving on {address} · 1 client"));
    assert!(window.app().tabs[0].server.is_none());
}

#[test]
fn a_code_is_added_tried_and_follows_a_renamed_field() {
    let mut window = Window::with_hero(json!({}));
    window.click("Configure").chord(Modifiers::ALT, Key::Num3).click("General: Text codes").click("Add code");
    window.enter("Code 1 code", "M").enter("Code 1 gives", "bar(might, 4, 4)");
    window.fill("Try a text", "%m's %M").expect("Gives %m's [■■□□]");

    let program = window.document().state().program();
    let (mut rules, renamed) = (program.template.json(&crate::bundle::Part::Rules).clone(), "brawn".to_owned());
    crate::engine::Renaming::new(program, &[(program.find("might").unwrap(), renamed)]).rules(&mut rules);
    assert_eq!(json!(rules)["codes"][0]["value"], "bar(brawn, 4, 4)");
}

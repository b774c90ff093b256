//! A server on a free loopback port, with clients that keep all they are sent. Time is the tests' own.

use std::{
    fs,
    io::{ErrorKind, Read, Write},
    net::TcpStream,
    thread,
};

use serde_json::json;
use tempfile::TempDir;

use super::{
    telnet::{END_RECORD, GMCP, GO_AHEAD, IAC, RECORDS, Verb, message, option},
    *,
};

struct Rig {
    server: Server,
    document: Document,
    folder: TempDir,
    now: Instant,
    news: Vec<News>,
}

impl Rig {
    fn new(more_fields: serde_json::Value) -> Self {
        let folder = TempDir::new().unwrap();
        let own = json!([
            {"id": "name", "type": "text"}, {"id": "now"}, {"id": "vigour", "kind": "counter", "default": 2},
            {"id": "luck", "kind": "counter"}, {"id": "face", "kind": "media"}, {"id": "allies", "kind": "list", "linked": true}
        ]);
        let fields: Vec<_> = [&own, &more_fields].into_iter().flat_map(|fields| fields.as_array().unwrap()).collect();
        let steps = json!([{"change": "vigour", "by": 1}, {"say": "You mend."}]);
        for (file, json) in [
            ("template.json", json!({"id": "small"})),
            ("structure.json", json!({"fields": fields})),
            ("rules.json", json!({"formulas": {"vigour.max": 8}})),
            (
                "behaviour.json",
                json!({"clock": {"field": "now"}, "actions": [{"id": "mend", "on": [{"every": 5}], "steps": steps}]}),
            ),
        ] {
            fs::write(folder.path().join(file), json.to_string()).unwrap();
        }
        let (document, server) =
            (Document::open(folder.path()).unwrap(), Server::open(Terms::default(), || {}).unwrap());
        Self { server, document, folder, now: Instant::now(), news: Vec::new() }
    }

    fn tend_until(&mut self, mut is_done: impl FnMut(&Self) -> bool) -> bool {
        (0..20_000).any(|_| {
            self.news.extend(self.server.tend(&mut self.document, self.now));
            thread::sleep(Duration::from_millis(1));
            is_done(self)
        })
    }

    /// It has read its greeting and first prompt.
    fn connect(&mut self) -> TcpStream {
        let mut client = TcpStream::connect(self.server.address()).unwrap();
        client.set_nonblocking(true).unwrap();
        let greeting = self.read(&mut client, &[IAC, GO_AHEAD]);
        assert!(greeting.starts_with(&[option(Verb::Will, GMCP), option(Verb::Will, RECORDS)].concat()));
        client
    }

    /// All up to these bytes, or to the end of the connection.
    fn read(&mut self, client: &mut TcpStream, end: &[u8]) -> Vec<u8> {
        let (mut bytes, mut byte) = (Vec::new(), [0]);
        let is_done = self.tend_until(|_| {
            while !bytes.ends_with(end) {
                match client.read(&mut byte) {
                    Ok(1) => bytes.push(byte[0]),
                    other => return !other.is_err_and(|error| error.kind() == ErrorKind::WouldBlock),
                }
            }
            true
        });
        assert!(is_done, "only this came: {}", bytes.escape_ascii());
        bytes
    }

    /// The answer to a line, with the prompt after it.
    fn ask(&mut self, client: &mut TcpStream, line: impl AsRef<[u8]>) -> String {
        client.write_all(&[line.as_ref(), b"\r\n"].concat()).unwrap();
        let answer = self.read(client, &[IAC, GO_AHEAD]);
        String::from_utf8(answer[..answer.len() - 2].to_vec()).unwrap()
    }

    #[track_caller]
    fn exchange(&mut self, client: &mut TcpStream, sent: &[&[u8]], wanted: &[&[u8]]) {
        client.write_all(&sent.concat()).unwrap();
        let wanted = wanted.concat();
        assert_eq!(self.read(client, &wanted).escape_ascii().to_string(), wanted.escape_ascii().to_string());
    }

    fn has_told(&self, words: &str) -> bool {
        self.news.iter().any(|news| matches!(news, News::Client(told) if told.contains(words)))
    }

    fn value(&self, formula: &str) -> String {
        self.document.state().evaluate(formula).to_string()
    }
}

fn gmcp(text: &str) -> Vec<u8> {
    message(GMCP, text.as_bytes()).collect()
}

fn vitals(vigour: u8) -> Vec<u8> {
    gmcp(&format!(r#"Char.Vitals {{"vigour":{vigour},"maxvigour":8,"luck":0}}"#))
}

#[test]
fn each_client_is_sent_what_it_has_agreed_to_on_every_change() {
    let mut rig = Rig::new(json!([]));
    let (modern, plain) = (&mut rig.connect(), &mut rig.connect());
    rig.exchange(modern, &[&option(Verb::Do, RECORDS), &option(Verb::Do, GMCP)], &[&vitals(2)]);
    assert!(rig.ask(plain, "set vigour 5").ends_with("\r\nVigour 5/8, Luck 0>"));
    rig.exchange(modern, &[], &[&vitals(5), b"\r\nVigour 5/8, Luck 0>", &[IAC, END_RECORD]]);

    // What holds already gets no answer, and what is unknown a refusal.
    let wishes = [option(Verb::Do, GMCP), option(Verb::Dont, 1), option(Verb::Do, 3), option(Verb::Will, 31)];
    rig.exchange(modern, &[&wishes.concat()], &[&option(Verb::Wont, 3), &option(Verb::Dont, 31)]);
    let (hello, ping) = (gmcp(r#"Core.Hello {"client": "Probe\u001b", "version": "2"}"#), gmcp("Core.Ping"));
    rig.exchange(
        modern,
        &[&hello, &gmcp(r#"core.supports.set ["Room 1"]"#), &gmcp("Core.Supports.Add {"), &ping],
        &[&ping],
    );
    assert!(rig.has_told("Client 1 is Probe 2"), "{:?}", rig.news);
    rig.ask(plain, "set vigour 6");
    rig.exchange(modern, &[], &[b"\r\nVigour 6/8, Luck 0>", &[IAC, END_RECORD]]);
    rig.exchange(modern, &[&gmcp(r#"Core.Supports.Add ["Char 1"]"#)], &[&vitals(6)]);
    rig.exchange(modern, &[&option(Verb::Dont, GMCP)], &[&option(Verb::Wont, GMCP)]);
    rig.exchange(modern, &[&option(Verb::Do, GMCP)], &[&option(Verb::Will, GMCP), &vitals(6)]);
}

#[test]
fn tags_pick_the_prompt_and_the_vitals_and_text_stays_text() {
    let mut rig =
        Rig::new(json!([{"id": "line", "type": "text", "tags": ["prompt", "vital"], "default": "a\u{1b}[2J\u{9b}>"}]));
    let client = &mut rig.connect();
    assert_eq!(rig.ask(client, "get bar(1, 4, 4)"), "[\x1b[31m■\x1b[0m\x1b[90m□□□\x1b[0m]\r\na\u{fffd}[2J\u{fffd}>");
    assert!(rig.ask(client, b"set line \xff\xff\x07>").ends_with("\r\nÿ>"));
    rig.exchange(client, &[&option(Verb::Do, GMCP)], &[&gmcp(r#"Char.Vitals {"line":"ÿ>"}"#)]);
}

#[test]
fn the_clock_follows_real_time_and_undo_reaches_past_it() {
    let mut rig = Rig::new(json!([]));
    let client = &mut rig.connect();
    rig.ask(client, "set luck 1");
    assert_eq!(rig.server.next_beat(), Some(rig.now + Duration::from_secs(1)));
    for _ in 0..2 {
        rig.now += Duration::from_millis(2600);
        rig.tend_until(|_| true);
    }
    rig.exchange(client, &[], &[b"\r\nYou mend.\r\nVigour 3/8, Luck 1>", &[IAC, GO_AHEAD]]);
    assert_eq!((&*rig.value("now"), rig.document.changes().len()), ("5", 1));
    assert!(rig.ask(client, "undo").ends_with("Vigour 2/8, Luck 0>"));

    rig.server.terms.rests_alone = true;
    client.write_all(b"quit\n").unwrap();
    assert!(rig.tend_until(|rig| rig.has_told("has left")));
    assert_eq!(rig.server.next_beat(), None);
}

#[test]
fn no_line_touches_a_file() {
    let mut rig = Rig::new(json!([]));
    let (client, file) = (&mut rig.connect(), rig.folder.path().join("out.json"));
    let (name, row) = (file.display(), json!({"name": "Owl", "sheet": file}));
    // As a first line, this is much like a web request.
    assert!(rig.ask(client, format!("save {name}")).contains("cannot read or write files"));
    rig.ask(client, "join Bo");
    for line in [
        format!("SAVE {name}"),
        format!("as Bo: save {name}"),
        format!("join Cy {name}"),
        format!("library add {name}"),
        format!("set face {name}"),
        format!("add allies {row}"),
        format!("paste allies {row}"),
    ] {
        assert!(rig.ask(client, &line).contains("cannot read or write files"), "{line}");
    }
    assert!(!rig.ask(client, format!("expect refusal \"files\" save {name}")).contains("error"));
    assert!(rig.ask(client, "rolll 1d6").contains("did you mean `roll`"));
    assert!(!file.exists());
}

#[test]
fn a_web_request_is_dropped_before_its_body() {
    let mut rig = Rig::new(json!([]));
    for opening in ["POST / HTTP/1.1", "\r\nOPTIONS * HTTP/1.1", "GET /", "\x16\x03\x01"] {
        let mut client = rig.connect();
        client.write_all(format!("{opening}\r\n\r\nset luck 3\r\n").as_bytes()).unwrap();
        assert!(rig.tend_until(|rig| rig.server.clients() == 0), "{opening}");
        assert_eq!(rig.value("luck"), "0");
    }
    assert!(rig.has_told("web request"));
}

#[test]
fn a_client_that_reads_nothing_is_dropped_and_holds_nobody_up() {
    let mut rig = Rig::new(json!([]));
    let (_deaf, other) = (rig.connect(), &mut rig.connect());
    let (deaf, flood) = (&mut rig.server.clients[0], Gauges { prompt: "a".repeat(1 << 18), ..Gauges::default() });
    for _ in 0..400 {
        if deaf.parting().is_none() {
            deaf.say("");
            deaf.show(&flood);
        }
    }
    assert_eq!(rig.ask(other, "get 1 + 1"), "2\r\nVigour 2/8, Luck 0>");
    assert!(rig.has_told("Client 1 was dropped") && rig.server.clients() == 1);
}

#[test]
fn a_port_is_on_loopback_and_in_use_until_its_server_is_dropped() {
    let mut rig = Rig::new(json!([]));
    let (mut client, address) = (rig.connect(), rig.server.address());
    let again = || Server::open(Terms { port: address.port(), ..Terms::default() }, || {});
    assert!(address.ip().is_loopback());
    assert!(again().err().unwrap().to_string().contains(&format!("port {} is in use", address.port())));
    drop(rig);
    client.set_nonblocking(false).unwrap();
    assert_eq!(client.read(&mut [0]).unwrap(), 0);
    assert!(again().is_ok());
}

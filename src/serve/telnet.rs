//! Telnet's framing (RFC 854 and 855), with no sockets: bytes to events, and back.

pub const IAC: u8 = 255;
const SUB: u8 = 250;
const END_SUB: u8 = 240;
pub const GO_AHEAD: u8 = 249;
pub const END_RECORD: u8 = 239;

/// The option by which a prompt ends with [`END_RECORD`].
pub const RECORDS: u8 = 25;
pub const GMCP: u8 = 201;

/// The most bytes that a line or a message may have.
pub const LONGEST: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Will = 251,
    Wont = 252,
    Do = 253,
    Dont = 254,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Without its end.
    Line(Vec<u8>),
    /// A line that was longer than [`LONGEST`], and is dropped.
    Overlong,
    Option(Verb, u8),
    /// A subnegotiation: its option, and what follows. One that is too long is dropped.
    Message(u8, Vec<u8>),
}

#[derive(Clone, Copy, Default)]
enum Mode {
    #[default]
    Text,
    Command,
    Option(Verb),
    MessageOption,
    Message(u8),
    MessageCommand(u8),
}

#[derive(Default)]
pub struct Parser {
    mode: Mode,
    /// Each holds one byte more than is allowed, at most.
    line: Vec<u8>,
    message: Vec<u8>,
    /// The last byte of text was a CR, so an LF belongs to it.
    after_return: bool,
}

fn keep(buffer: &mut Vec<u8>, byte: u8) {
    if buffer.len() <= LONGEST {
        buffer.push(byte);
    }
}

impl Parser {
    pub fn push(&mut self, byte: u8) -> Option<Event> {
        match (std::mem::take(&mut self.mode), byte) {
            (Mode::Text, IAC) => self.mode = Mode::Command,
            (Mode::Text, _) | (Mode::Command, IAC) => return self.text(byte),
            (Mode::Option(verb), option) => return Some(Event::Option(verb, option)),
            (Mode::MessageOption, option) => self.mode = Mode::Message(option),
            (Mode::Message(option), IAC) => self.mode = Mode::MessageCommand(option),
            (Mode::Message(option), _) | (Mode::MessageCommand(option), IAC) => {
                keep(&mut self.message, byte);
                self.mode = Mode::Message(option);
            }
            (Mode::MessageCommand(option), END_SUB) => {
                let message = std::mem::take(&mut self.message);
                return (message.len() <= LONGEST).then_some(Event::Message(option, message));
            }
            // Any other command breaks a message off.
            (Mode::Command | Mode::MessageCommand(_), _) => {
                self.message.clear();
                let verb = [Verb::Will, Verb::Wont, Verb::Do, Verb::Dont].into_iter().find(|verb| *verb as u8 == byte);
                self.mode = if byte == SUB { Mode::MessageOption } else { verb.map_or(Mode::Text, Mode::Option) };
            }
        }
        None
    }

    fn text(&mut self, byte: u8) -> Option<Event> {
        match (byte, std::mem::replace(&mut self.after_return, byte == b'\r')) {
            (0, _) | (b'\n', true) => None,
            (b'\r' | b'\n', _) => {
                let line = std::mem::take(&mut self.line);
                Some(if line.len() > LONGEST { Event::Overlong } else { Event::Line(line) })
            }
            _ => {
                keep(&mut self.line, byte);
                None
            }
        }
    }
}

/// Data as it is sent: each IAC twice.
pub fn escaped(data: &[u8]) -> impl Iterator<Item = u8> {
    data.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == IAC)))
}

pub fn option(verb: Verb, option: u8) -> [u8; 3] {
    [IAC, verb as u8, option]
}

pub fn message(option: u8, data: &[u8]) -> impl Iterator<Item = u8> {
    [IAC, SUB, option].into_iter().chain(escaped(data)).chain([IAC, END_SUB])
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn parse(parser: &mut Parser, bytes: impl IntoIterator<Item = u8>) -> Vec<Event> {
        bytes.into_iter().filter_map(|byte| parser.push(byte)).collect()
    }

    /// Mostly of the bytes that mean something.
    fn noise(rng: &mut ChaCha8Rng) -> Vec<u8> {
        const TELLING: [u8; 9] = [IAC, IAC, SUB, END_SUB, Verb::Do as u8, GMCP, b'\r', b'\n', 0];
        let length = rng.random_range(0..12);
        (0..length)
            .map(|_| TELLING.get(rng.random_range(0..12_usize)).copied().unwrap_or_else(|| rng.random()))
            .collect()
    }

    #[test]
    fn what_is_sent_is_read_back_even_after_noise() {
        for seed in 0..500 {
            let (rng, parser) = (&mut ChaCha8Rng::seed_from_u64(seed), &mut Parser::default());
            parse(parser, noise(rng).into_iter().chain([b'a', IAC, END_SUB, b'\n']));
            let (mut wire, mut sent) = (Vec::new(), Vec::new());
            for _ in 0..6 {
                let (mut line, data, number) = (noise(rng), noise(rng), rng.random());
                line.retain(|byte| !b"\r\n\0".contains(byte));
                line.push(b'z');
                // Options, messages and other commands may come in the middle of a line.
                let (head, tail) = line.split_at(rng.random_range(0..line.len()));
                let verb = [Verb::Will, Verb::Wont, Verb::Do, Verb::Dont][rng.random_range(0..4_usize)];
                wire.extend(escaped(head).chain(option(verb, number)).chain([IAC, GO_AHEAD]));
                wire.extend(message(number, &data).chain(escaped(tail)));
                wire.extend([&b"\r\n"[..], b"\r\0", b"\n", b"\r"][rng.random_range(0..4_usize)]);
                sent.extend([Event::Option(verb, number), Event::Message(number, data), Event::Line(line)]);
            }
            assert_eq!(parse(parser, wire), sent, "seed {seed}");
        }
    }

    #[test]
    fn what_is_too_long_is_neither_kept_nor_cut_short() {
        let (parser, long) = (&mut Parser::default(), vec![b'a'; 2 * LONGEST]);
        assert_eq!(parse(parser, message(GMCP, &long).chain(long.clone())), []);
        assert_eq!(parser.line.len(), LONGEST + 1);
        assert_eq!(parse(parser, *b"\nb\n"), [Event::Overlong, Event::Line(b"b".into())]);
    }
}

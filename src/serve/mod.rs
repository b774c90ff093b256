//! A sheet for MUD clients: telnet with GMCP, on this computer only.
//!
//! Threads only carry bytes. Whoever owns the document calls [`Server::tend`] when woken, and all else happens there.

mod client;
mod gauges;
mod pace;
mod port;
mod telnet;
#[cfg(test)]
mod tests;
mod text;

use std::{
    net::SocketAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use crate::{
    console::Console,
    document::Document,
    engine::Program,
    model::Diagnostic,
    play::{Message, Request},
};
use client::{Client, Heard, Parting};
use gauges::Gauges;
use pace::Pace;
use port::{Arrival, Port, Wake};

const MOST_CLIENTS: usize = 32;
/// What MUD clients suggest, and so where to start.
pub(crate) const USUAL_PORT: u16 = 4000;

#[derive(Clone, Copy, Default)]
pub(crate) struct Terms {
    /// With 0 the system picks one.
    pub port: u16,
    pub seed: Option<u64>,
    /// The real time that one unit of the clock takes, if not what its name says. Zero stops the clock.
    pub pace: Option<Duration>,
    /// The clock stands still while nobody is connected.
    pub rests_alone: bool,
}

/// Stops listening, and parts from its clients, when it is dropped.
pub(crate) struct Server {
    clients: Vec<Client>,
    port: Port,
    terms: Terms,
    pace: Pace,
    /// Holds the clock's dice.
    console: Console,
    /// Why time could not pass the last time; it is told only once.
    stall: Option<String>,
    gauges: Gauges,
    /// The program and revision that the gauges were read from.
    read_at: Option<(Arc<Program>, u64)>,
}

/// What the owner may want to tell.
#[derive(Debug, PartialEq)]
pub(crate) enum News {
    Client(String),
    /// Rolled or said as time passed.
    Played(Message),
}

impl Server {
    /// `wake` is called from other threads whenever there is something to tend to.
    pub fn open(terms: Terms, wake: impl Fn() + Send + Sync + 'static) -> Result<Self, Diagnostic> {
        Ok(Self {
            clients: Vec::new(),
            port: Port::open(terms.port, Arc::new(wake) as Wake)?,
            terms,
            pace: Pace::default(),
            console: Console::new(terms.seed),
            stall: None,
            gauges: Gauges::default(),
            read_at: None,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.port.address()
    }

    pub fn clients(&self) -> usize {
        self.clients.len()
    }

    /// When the clock next needs [`Self::tend`], if it runs.
    pub fn next_beat(&self) -> Option<Instant> {
        self.pace.next_beat()
    }

    /// Lets time pass, answers the clients, and tells them what has changed. It never waits for one.
    pub fn tend(&mut self, document: &mut Document, now: Instant) -> Vec<News> {
        let mut news = self.pass_time(document, now);
        self.publish(document);
        for (id, arrival) in self.port.arrivals() {
            match arrival {
                Arrival::Joined(link) if self.clients.len() >= MOST_CLIENTS => {
                    link.send(text::plain(&format!("There are {MOST_CLIENTS} clients already.\n")).into_bytes());
                }
                Arrival::Joined(link) => {
                    let console = Console::remote(self.terms.seed.map(|seed| seed.wrapping_add(id)));
                    self.clients.push(Client::new(id, link, console, &document.title()));
                    news.push(News::Client(format!("Client {id} has connected")));
                }
                Arrival::Bytes(bytes) => self.hear(id, &bytes, document, &mut news),
                Arrival::Gone => self.client(id).into_iter().for_each(|client| client.part(Parting::Left)),
            }
            self.publish(document);
        }
        let parted = |client: &Client| Some(News::Client(format!("Client {} {}", client.id, client.parting()?)));
        news.extend(self.clients.iter().filter_map(parted));
        self.clients.retain(|client| client.parting().is_none());
        let is_running = !(self.terms.rests_alone && self.clients.is_empty());
        let unit = document.actions().clock().and_then(|clock| self.terms.pace.or_else(|| pace::length(&clock.unit)));
        self.pace.set(unit.filter(|_| is_running), now);
        news
    }

    fn client(&mut self, id: u64) -> Option<&mut Client> {
        self.clients.iter_mut().find(|client| client.id == id && client.parting().is_none())
    }

    fn hear(&mut self, id: u64, bytes: &[u8], document: &mut Document, news: &mut Vec<News>) {
        for &byte in bytes {
            let Some(client) = self.client(id) else { return };
            match client.hear(byte, document) {
                Heard::Nothing => {}
                Heard::Something => self.publish(document),
                Heard::Hello(name) => news.push(News::Client(format!("Client {id} is {name}"))),
            }
        }
    }

    fn pass_time(&mut self, document: &mut Document, now: Instant) -> Vec<News> {
        let units = self.pace.take_due(now);
        if units == 0 || document.actions().clock().is_none() {
            return Vec::new();
        }
        let passed = document.let_time_pass(&self.console.attempt(Request::Wait(i64::from(units).into())));
        let stall = passed.as_ref().err().map(|refusal| format!("The clock stands still: {refusal}"));
        let fresh = stall.clone().filter(|_| stall != self.stall);
        self.stall = stall;
        let fresh = fresh.map(|words| Message::Said(Default::default(), words));
        let messages: Vec<_> = passed.unwrap_or_default().into_iter().chain(fresh).collect();
        for client in &mut self.clients {
            messages.iter().for_each(|message| client.say(&message.to_string()));
        }
        messages.into_iter().map(News::Played).collect()
    }

    fn publish(&mut self, document: &Document) {
        let (state, program) = (document.state(), document.state().program());
        let is_read =
            |(read, revision): &(Arc<Program>, u64)| Arc::ptr_eq(read, program) && *revision == state.revision();
        if !self.clients.is_empty() && !self.read_at.as_ref().is_some_and(is_read) {
            (self.gauges, self.read_at) = (Gauges::of(state), Some((program.clone(), state.revision())));
        }
        self.clients.iter_mut().for_each(|client| client.show(&self.gauges));
    }
}

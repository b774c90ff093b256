//! The sockets, and the threads that wait on them so that the document's owner never does.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
        mpsc::{self, Receiver, Sender, SyncSender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use crate::model::{Diagnostic, Location};

/// How many arrivals may wait. Beyond that the clients do.
const QUEUE: usize = 16;
/// How many bytes may wait for one client before it is dropped.
const BACKLOG: usize = 4 << 20;
/// How long a client may take none of what is written to it.
const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(200);

pub type Wake = Arc<dyn Fn() + Send + Sync>;

pub enum Arrival {
    Joined(Link),
    Bytes(Vec<u8>),
    Gone,
}

/// Listens on the loopback address until it is dropped.
pub struct Port {
    address: SocketAddr,
    /// Each with the number of its client.
    arrivals: Option<Receiver<(u64, Arrival)>>,
    wake: Wake,
    is_closed: Arc<AtomicBool>,
    listening: Option<JoinHandle<()>>,
}

#[derive(Clone)]
struct Post {
    queue: SyncSender<(u64, Arrival)>,
    wake: Wake,
}

impl Post {
    /// False once the port is closed.
    fn deliver(&self, client: u64, arrival: Arrival) -> bool {
        self.queue.send((client, arrival)).map(|()| (self.wake)()).is_ok()
    }
}

impl Port {
    pub fn open(port: u16, wake: Wake) -> Result<Self, Diagnostic> {
        Self::listen(port, wake).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::AddrInUse => format!("port {port} is in use by another program"),
                _ => format!("cannot listen on port {port}: {error}"),
            };
            Diagnostic::error(&Location::default(), cause).hint("choose another port, from 1024 to 65535")
        })
    }

    fn listen(port: u16, wake: Wake) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (address, (queue, arrivals)) = (listener.local_addr()?, mpsc::sync_channel(QUEUE));
        let (post, is_closed) = (Post { queue, wake: wake.clone() }, Arc::new(AtomicBool::new(false)));
        let closed = is_closed.clone();
        let listening = thread::Builder::new().spawn(move || {
            for (client, stream) in (1..).zip(listener.incoming()).take_while(|_| !closed.load(SeqCst)) {
                // Running out of files or threads passes, but not at once.
                if stream.and_then(|stream| admit(client, stream, post.clone())).is_err() {
                    thread::sleep(PAUSE);
                }
            }
        })?;
        Ok(Self { address, arrivals: Some(arrivals), wake, is_closed, listening: Some(listening) })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Only so many at a time, lest a talkative client keep the owner from all else.
    pub fn arrivals(&self) -> Vec<(u64, Arrival)> {
        let arrivals: Vec<_> = self.arrivals.iter().flat_map(Receiver::try_iter).take(QUEUE).collect();
        if arrivals.len() == QUEUE {
            (self.wake)();
        }
        arrivals
    }
}

impl Drop for Port {
    /// The listening thread wakes only for a connection. Once it has ended, the port is free.
    fn drop(&mut self) {
        self.arrivals = None;
        self.is_closed.store(true, SeqCst);
        if let (Ok(_), Some(listening)) = (TcpStream::connect_timeout(&self.address, PAUSE), self.listening.take()) {
            let _ = listening.join();
        }
    }
}

/// Starts a client's two threads. Both end once its [`Link`] is dropped.
fn admit(client: u64, stream: TcpStream, post: Post) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let (stream, waiting, (queue, outgoing)) = (Arc::new(stream), Arc::new(AtomicUsize::new(0)), mpsc::channel());
    let link = Link { stream: stream.clone(), waiting: waiting.clone(), queue };
    let writer = stream.clone();
    thread::Builder::new().spawn(move || {
        for bytes in outgoing {
            if (&*writer).write_all(&bytes).is_err() {
                break;
            }
            waiting.fetch_sub(bytes.len(), SeqCst);
        }
        let _ = writer.shutdown(Shutdown::Both);
    })?;
    let read = move || {
        let (mut buffer, mut is_open) = ([0; 1024], post.deliver(client, Arrival::Joined(link)));
        while is_open {
            is_open = match (&*stream).read(&mut buffer) {
                Ok(length @ 1..) => post.deliver(client, Arrival::Bytes(buffer[..length].to_vec())),
                Err(error) => error.kind() == ErrorKind::Interrupted,
                Ok(0) => false,
            };
        }
        post.deliver(client, Arrival::Gone);
    };
    thread::Builder::new().spawn(read).map(drop)
}

/// The way to one client. Dropping it closes the connection, after all that was sent.
pub struct Link {
    stream: Arc<TcpStream>,
    queue: Sender<Vec<u8>>,
    /// The bytes in the queue.
    waiting: Arc<AtomicUsize>,
}

impl Link {
    /// False, and the connection is cut, if the client is too far behind.
    pub fn send(&self, bytes: Vec<u8>) -> bool {
        if self.waiting.fetch_add(bytes.len(), SeqCst) > BACKLOG {
            let _ = self.stream.shutdown(Shutdown::Both);
            return false;
        }
        // If writing has failed, so will reading, and that is reported.
        let _ = self.queue.send(bytes);
        true
    }
}

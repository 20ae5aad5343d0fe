//! Makes a server on loopback seem far away, and counts what that costs its clients.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc, Condvar, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
        mpsc::channel,
    },
    thread,
    time::{Duration, Instant},
};

/// A proxy that delays each byte by half a round trip, and charges a whole one for connecting. It
/// limits no bandwidth. It stops listening when it is dropped.
pub struct Distant {
    /// What clients are given.
    pub url: String,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    connections: AtomicU64,
    is_held: Mutex<bool>,
    released: Condvar,
    is_dropped: AtomicBool,
}

impl Distant {
    /// In front of the server at the `http` URL `server`.
    pub fn new(server: &str, round_trip: Duration) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (server, shared) = (server.replace("http://", ""), Arc::new(Shared::default()));
        let distant = Self { url, shared: shared.clone() };
        thread::spawn(move || {
            for client in listener.incoming().map_while(Result::ok) {
                if shared.is_dropped.load(Relaxed) {
                    return;
                }
                shared.connections.fetch_add(1, Relaxed);
                let connected = Instant::now() + round_trip;
                let _: io::Result<()> = TcpStream::connect(&server).and_then(|server| {
                    carry((&client, &server), (connected, round_trip / 2), &shared)?;
                    carry((&server, &client), (connected, round_trip / 2), &shared)
                });
            }
        });
        distant
    }

    /// How many connections clients have opened.
    pub fn connections(&self) -> u64 {
        self.shared.connections.load(Relaxed)
    }

    /// Lets nothing through for as long as this is true.
    pub fn hold(&self, is_held: bool) {
        *self.shared.is_held.lock().unwrap() = is_held;
        self.shared.released.notify_all();
    }
}

impl Drop for Distant {
    fn drop(&mut self) {
        self.shared.is_dropped.store(true, Relaxed);
        self.hold(false);
        let _ = TcpStream::connect(self.url.replace("http://", ""));
    }
}

/// Passes on what is sent, but nothing as if it had been sent before `connected`.
fn carry(
    (from, to): (&TcpStream, &TcpStream),
    (connected, delay): (Instant, Duration),
    shared: &Arc<Shared>,
) -> io::Result<()> {
    let (mut from, mut to, shared) = (from.try_clone()?, to.try_clone()?, shared.clone());
    to.set_nodelay(true)?;
    let (sender, pieces) = channel();
    thread::spawn(move || {
        let mut buffer = vec![0; 256 << 10];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let _ = sender.send((Instant::now().max(connected) + delay, buffer[..length].to_vec()));
        }
    });
    thread::spawn(move || {
        for (due, piece) in pieces {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            drop(shared.released.wait_while(shared.is_held.lock().unwrap(), |is_held| *is_held));
            if to.write_all(&piece).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Write);
    });
    Ok(())
}

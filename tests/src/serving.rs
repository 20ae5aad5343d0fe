//! Servers as processes of their own, on loopback.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use preheat_client::remote::Remote;
use rustix::process::{Pid, Signal, kill_process};

/// A process that is killed when this is dropped.
pub struct Running(pub Child);

impl Running {
    /// Starts one of the programs that `tests/servers/install` provides, with no output.
    pub fn quietly(command: &mut Command) -> Self {
        let started = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        Self(started.unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program())))
    }

    /// With SIGKILL.
    pub fn kill(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }

    /// Sends SIGTERM.
    pub fn terminate(&self) {
        kill_process(Pid::from_child(&self.0), Signal::TERM).expect("the process is ours");
    }

    /// Waits for its end.
    pub fn wait(&mut self) -> ExitStatus {
        self.0.wait().expect("the process is ours")
    }

    /// The most memory that it has had resident.
    pub fn peak_memory_mib(&self) -> f64 {
        let status = fs_err::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A `preheat serve` with any settings.
pub struct Serving {
    /// What clients are given.
    pub url: String,
    /// The server itself.
    pub process: Running,
    log: Arc<Mutex<String>>,
}

impl Serving {
    /// Waits until it listens.
    pub fn start(command: &mut Command) -> Self {
        let mut process = Running(command.stderr(Stdio::piped()).spawn().unwrap());
        let mut lines =
            BufReader::new(process.0.stderr.take().unwrap()).lines().map_while(Result::ok);
        let log = Arc::new(Mutex::new(String::new()));
        let writer = log.clone();
        let note = move |line: &str| *writer.lock().unwrap() += &format!("{line}\n");
        let url = lines
            .by_ref()
            .inspect(|line| note(line))
            .find_map(|line| url_after("listening", &line));
        std::thread::spawn(move || lines.for_each(|line| note(&line)));
        let url =
            url.unwrap_or_else(|| panic!("the server did not start: {}", log.lock().unwrap()));
        Self { url, process, log }
    }

    /// All that it has written to standard error.
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    /// A client of one namespace, with no token.
    pub fn remote_in(&self, namespace: &str) -> Remote {
        Remote::new(&self.url, namespace.parse().unwrap(), None).unwrap()
    }

    /// A client of the default namespace.
    pub fn remote(&self) -> Remote {
        self.remote_in("default")
    }

    /// `HOST:PORT` of its HTTP pages.
    pub fn monitoring(&self) -> String {
        let find = || self.log().lines().find_map(|line| url_after("monitoring", line));
        eventually(|| find().is_some());
        find().unwrap().replace("http://", "")
    }

    /// Its JSON status page.
    pub fn status(&self) -> serde_json::Value {
        serde_json::from_str(&http_get(&self.monitoring(), "/status").unwrap().1).unwrap()
    }
}

/// The first URL of a line that has `word`, in either form of the log.
fn url_after(word: &str, line: &str) -> Option<String> {
    let rest = &line[line.find(word)?..];
    Some(rest[rest.find("http")?..].split('"').next()?.into())
}

/// The status and the body of a page, or `None` if nothing answers yet.
pub fn http_get(address: &str, path: &str) -> Option<(u16, String)> {
    let (mut socket, mut answer) = (TcpStream::connect(address).ok()?, String::new());
    write!(socket, "GET {path} HTTP/1.0\r\nHost: {address}\r\n\r\n").ok()?;
    socket.read_to_string(&mut answer).ok()?;
    Some((answer.get(9..12)?.parse().ok()?, answer.split_once("\r\n\r\n")?.1.into()))
}

/// `HOST:PORT` for a program that cannot be told to take any port and say which.
pub fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

/// Waits for something that happens in the background.
#[track_caller]
pub fn eventually(mut has_happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !has_happened() {
        assert!(began.elapsed() < Duration::from_secs(90), "it did not happen");
        std::thread::sleep(Duration::from_millis(20));
    }
}

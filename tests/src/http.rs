//! HTTP/1.1 with no library, so that a test can also send what no library would.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
};

use crate::fixtures::PATIENT;

/// A connection that is kept from one request to the next.
pub struct Http {
    /// For sending a body by hand, after [`Self::begin`].
    pub socket: TcpStream,
    answers: BufReader<TcpStream>,
    /// Sent with each request. At first there is only `host`.
    pub headers: HashMap<&'static str, String>,
}

/// What a server answered.
#[derive(Debug, Default)]
pub struct HttpAnswer {
    /// Such as 200.
    pub status: u16,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    /// Empty until it has been read.
    pub body: Vec<u8>,
}

impl Http {
    /// Connects to `http://HOST:PORT`.
    pub fn to(url: &str) -> Self {
        let address = url.replace("http://", "");
        let socket = TcpStream::connect(&address).unwrap();
        socket.set_nodelay(true).and(socket.set_read_timeout(Some(PATIENT))).unwrap();
        let answers = BufReader::new(socket.try_clone().unwrap());
        Self { socket, answers, headers: [("host", address)].into() }
    }

    /// Adds or replaces a header.
    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.insert(name, value.to_string());
        self
    }

    /// Sends the head of a request such as `GET /path`.
    pub fn begin(&mut self, request: &str, length: Option<u64>) {
        let length = length.map(|length| format!("content-length: {length}\r\n"));
        let headers = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n"));
        let head =
            format!("{request} HTTP/1.1\r\n{}\r\n", String::from_iter(headers.chain(length)));
        self.socket.write_all(head.as_bytes()).unwrap();
    }

    /// Like [`Self::begin`], for a body of unstated length.
    pub fn begin_chunks(&mut self, request: &str) {
        self.headers.insert("transfer-encoding", "chunked".into());
        self.begin(request, None);
        self.headers.remove("transfer-encoding");
    }

    /// An empty chunk ends the body.
    pub fn send_chunk(&mut self, bytes: &[u8]) {
        let length = format!("{:x}\r\n", bytes.len());
        self.socket.write_all(&[length.as_bytes(), bytes, b"\r\n"].concat()).unwrap();
    }

    /// Reads the head of an answer, and gives a reader of its body.
    pub fn answer(&mut self) -> (HttpAnswer, impl Read) {
        let mut lines = self.answers.by_ref().lines().map(Result::unwrap);
        let status = lines.next().expect("the server hung up")[9..12].parse().unwrap();
        let header = |line: String| {
            line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        };
        let headers: HashMap<_, _> = lines.map_while(header).collect();
        let length = headers["content-length"].parse().unwrap();
        (HttpAnswer { status, headers, body: Vec::new() }, self.answers.by_ref().take(length))
    }

    /// Sends all of a request before it reads the answer.
    pub fn send(&mut self, request: &str, body: &[u8]) -> HttpAnswer {
        self.begin(request, Some(body.len() as u64));
        self.socket.write_all(body).unwrap();
        let (mut answer, mut body) = self.answer();
        if !request.starts_with("HEAD ") {
            body.read_to_end(&mut answer.body).unwrap();
        }
        answer
    }

    /// The body of a page, or `None` for the status 404. Panics on any other failure.
    #[track_caller]
    pub fn get(&mut self, path: &str) -> Option<Vec<u8>> {
        let answer = self.send(&format!("GET {path}"), b"");
        assert!([200, 404].contains(&answer.status), "{}: {}", answer.status, answer.text());
        (answer.status == 200).then_some(answer.body)
    }

    /// Gives the status.
    pub fn put(&mut self, path: &str, body: &[u8]) -> u16 {
        self.send(&format!("PUT {path}"), body).status
    }
}

impl HttpAnswer {
    /// The body as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }
}

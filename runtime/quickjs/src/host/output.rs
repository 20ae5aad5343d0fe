//! Standard output and standard error.

use std::cell::RefCell;
use std::io::{self, ErrorKind, Write};
use std::thread;
use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub struct Output {
    stdout: RefCell<Box<dyn Write>>,
    stderr: RefCell<Box<dyn Write>>,
}

impl Output {
    pub fn new(stdout: Box<dyn Write>, stderr: Box<dyn Write>) -> Self {
        Self { stdout: RefCell::new(stdout), stderr: RefCell::new(stderr) }
    }

    /// Writes and flushes, so that the two streams stay in order.
    pub fn write(&self, stream: Stream, mut bytes: &[u8]) -> io::Result<()> {
        let mut sink = match stream {
            Stream::Stdout => self.stdout.borrow_mut(),
            Stream::Stderr => self.stderr.borrow_mut(),
        };
        while !bytes.is_empty() {
            match when_ready(|| sink.write(bytes))? {
                0 => return Err(ErrorKind::WriteZero.into()),
                written => bytes = &bytes[written..],
            }
        }
        when_ready(|| sink.flush())
    }
}

/// A pipe shared with a Node process is often non-blocking, and a full one must not lose output.
fn when_ready<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                thread::sleep(Duration::from_millis(1));
            }
            result => return result,
        }
    }
}

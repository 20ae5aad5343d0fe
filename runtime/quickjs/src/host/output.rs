//! Standard output and standard error.

use std::io::{self, ErrorKind, Write};
use std::{cell::RefCell, thread, time::Duration};

use super::state::per_runtime;

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// A sink for each [`Stream`], in order.
pub struct Output(pub [RefCell<Box<dyn Write>>; 2]);

per_runtime!(Output);

impl Output {
    /// Writes and flushes, so that the two streams stay in order.
    pub fn write(&self, stream: Stream, mut bytes: &[u8]) -> io::Result<()> {
        let mut sink = self.0[stream as usize].borrow_mut();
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

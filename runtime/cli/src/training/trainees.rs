//! The threads of Node below the command. `trainer.rs` in the addon is the other end.

use std::{
    io::{self, ErrorKind, Read, Write},
    os::unix::{
        fs::PermissionsExt,
        net::{UnixListener, UnixStream},
    },
    path::Path,
};

use preheat_node::TRAINER_SOCKET;
use rustix::process::Pid;
use tempfile::TempDir;

pub struct Trainees {
    folder: TempDir,
    /// `None` once they have been asked to save.
    listener: Option<UnixListener>,
    /// Those that have neither saved nor ended, each with its process if it is blocked.
    threads: Vec<(UnixStream, Option<Pid>)>,
}

impl Trainees {
    pub fn listen() -> io::Result<Self> {
        let private = PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("preheat-").permissions(private).tempdir()?;
        let listener = UnixListener::bind(folder.path().join(TRAINER_SOCKET))?;
        listener.set_nonblocking(true)?;
        Ok(Self { folder, listener: Some(listener), threads: Vec::new() })
    }

    /// For `PREHEAT_TRAINER`.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Takes in the new ones, and what the others have sent.
    pub fn update(&mut self) -> io::Result<()> {
        for stream in self.listener.iter().flat_map(UnixListener::incoming) {
            let stream = match stream {
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                stream => stream?,
            };
            stream.set_nonblocking(true)?;
            self.threads.push((stream, None));
        }
        self.threads.retain_mut(|(stream, blocked)| {
            let mut pid = [0; 4];
            let read = stream.read_exact(&mut pid);
            *blocked = blocked.or(Pid::from_raw(i32::from_ne_bytes(pid)));
            read.err().is_none_or(|error| error.kind() == ErrorKind::WouldBlock)
        });
        Ok(())
    }

    pub fn ask_to_save(&mut self) -> io::Result<()> {
        self.update()?;
        self.listener = None;
        self.threads.retain_mut(|(stream, _)| stream.write_all(&[0]).is_ok());
        Ok(())
    }

    pub fn are_saving(&self) -> bool {
        self.threads.iter().any(|(_, blocked)| blocked.is_none())
    }

    /// The processes with a thread that cannot begin to save.
    pub fn blocked(&self) -> Vec<Pid> {
        self.threads.iter().filter_map(|(_, blocked)| *blocked).collect()
    }
}

//! Reads a live process's memory from Linux's `smaps`.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result, bail};

/// Sizes in KiB.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    /// In pages that another process maps too.
    pub shared: u64,
    /// In pages that only this process maps.
    pub private: u64,
    /// In pages that no file backs: the heap, and copies made on write.
    pub anonymous: u64,
}

/// A program that has printed `paused` and now waits. It is killed when this is dropped.
pub struct Paused {
    process: Child,
    /// The lines that it printed before that.
    pub output: String,
}

impl Paused {
    /// JavaScript for the end of such a program. It stops by itself if nobody kills it.
    pub const SCRIPT: &str = "console.log('paused'); setTimeout(() => {}, 120_000);";

    /// Starts `command`, and waits until it has paused.
    pub fn start(command: &mut Command) -> Result<Self> {
        let process = command.stdout(Stdio::piped()).spawn()?;
        let mut paused = Self { process, output: String::new() };
        for line in BufReader::new(paused.process.stdout.take().context("no pipe")?).lines() {
            match line?.as_str() {
                "paused" => return Ok(paused),
                line => paused.output.extend([line, "\n"]),
            }
        }
        bail!("the program ended before it paused")
    }

    /// The sum over the mappings whose permissions and path are `wanted`.
    pub fn memory(&self, wanted: impl Fn(&str, &str) -> bool) -> Result<Memory> {
        let mut sum = Memory::default();
        let mut counts = false;
        for line in fs_err::read_to_string(format!("/proc/{}/smaps", self.process.id()))?.lines() {
            let words: Vec<&str> = line.split_whitespace().collect();
            match words[0] {
                "Shared_Clean:" | "Shared_Dirty:" if counts => {
                    sum.shared += words[1].parse::<u64>()?
                }
                "Private_Clean:" | "Private_Dirty:" if counts => {
                    sum.private += words[1].parse::<u64>()?
                }
                "Anonymous:" if counts => sum.anonymous += words[1].parse::<u64>()?,
                first if first.ends_with(':') => {}
                _ => counts = wanted(words[1], words.get(5).unwrap_or(&"")),
            }
        }
        Ok(sum)
    }
}

impl Drop for Paused {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

//! How the commands print: as text or as JSON, and their progress.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use serde::Serialize;

/// Tells the user of something that they have to fix.
pub fn complain(problem: impl Display) {
    // With standard error closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "preheat: {problem}");
}

/// The status of a command that did its work, and found what it checks for to be untrue.
const CHECK_FAILED: u8 = 3;

pub fn status_of_check(holds: bool) -> ExitCode {
    if holds { ExitCode::SUCCESS } else { ExitCode::from(CHECK_FAILED) }
}

#[derive(Clone, Copy, clap::Args)]
pub struct Format {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Format {
    /// Prints `value`, or else the lines that `text` makes of it.
    pub fn print<T: Serialize>(
        self,
        value: &T,
        text: impl FnOnce(&T) -> Vec<String>,
    ) -> io::Result<()> {
        let lines = match self.json {
            true => vec![serde_json::to_string(value)?],
            false => text(value).iter().map(|line| printable(line)).collect(),
        };
        match lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}")) {
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    }
}

/// A file's name, or a server's words, must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "?")
}

/// "1 module", "2 modules".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The sum of some reports' estimates, in words.
pub fn time_saved(ms: i64) -> String {
    let verb = if ms < 0 { "cost" } else { "saved" };
    let time = match ms.unsigned_abs() {
        ms @ ..1000 => format!("{ms} ms"),
        ms @ ..120_000 => format!("{:.1} s", ms as f64 / 1e3),
        ms => format!("{:.0} minutes", ms as f64 / 6e4),
    };
    format!("the cache {verb} an estimated {time}")
}

/// What `preheat/jest` has served, if it was used.
pub fn transforms(served: u64, made: u64) -> Option<String> {
    (served + made > 0).then(|| format!("{served} of {} transforms were cached", served + made))
}

/// One line on standard error that is rewritten, if that is a terminal. It goes when this does.
pub struct Progress(usize);

impl Progress {
    pub fn of(steps: usize) -> Self {
        Self(steps)
    }

    pub fn show(&self, step: usize, action: &str, what: &str) {
        let what: String = printable(what).chars().take(56).collect();
        rewrite_line(&format!("[{}/{}] {action} {what}", step + 1, self.0));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        rewrite_line("");
    }
}

fn rewrite_line(text: &str) {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\r\x1b[K{text}");
    }
}

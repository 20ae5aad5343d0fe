//! What a fetcher does, from its start until its owner has ended.

use std::{
    io,
    os::{
        fd::AsFd,
        unix::{fs::MetadataExt, net::UnixListener},
    },
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use camino::Utf8PathBuf;
use rustix::process::{Pid, test_kill_process};

use super::launch::{Orders, Purpose};
use crate::{
    config::Config,
    program::{ProgramCache, ProgramId},
    report::{Reason, Report, Setup},
    sharing::{
        connections::Connections,
        fetch::HeadStart,
        guess::{Guess, Linker},
        question::{Answer, Question},
        server::Server,
        socket::{Address, Call, Job, Request, settings_of},
    },
};

/// How often it looks whether its owner has ended.
const POLL: Duration = Duration::from_millis(20);
/// It ends after this long without a request, as its connection would.
const IDLE: Duration = Duration::from_secs(30);
/// After this many exchanges in a row for tiny programs that the server lacked, it asks for no more of
/// them. A command that runs a few short scripts of its own making often runs hundreds.
const MAX_TINY_MISSES: u32 = 8;

struct Fetcher {
    config: Config,
    linker: Linker,
    connections: Connections,
    guess: Mutex<Option<Guess>>,
    tiny_misses: AtomicU32,
}

/// Is the fetcher that [`start_fetcher`](crate::start_fetcher) gave these `orders`.
pub fn run_fetcher(config: Config, orders: &str, linker: Linker) -> io::Result<()> {
    let Orders { purpose, owner, socket } = serde_json::from_str(orders)?;
    let listener = UnixListener::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (address, connections) = (Address::of(&config)?, Connections::default());
    let guess = match purpose {
        Purpose::FirstStart(script, hint) => {
            let entry = script.canonicalize().ok().and_then(|it| Utf8PathBuf::try_from(it).ok());
            entry.and_then(|entry| {
                Guess::begin(config.for_entry(&entry).0, (entry, hint), &connections, linker)
            })
        }
        Purpose::Command | Purpose::InnerCommand => None,
    };
    let (guess, tiny_misses) = (guess.into(), AtomicU32::new(0));
    let fetcher = Arc::new(Fetcher { config, linker, connections, guess, tiny_misses });
    let has_owner =
        move || Pid::from_raw(owner as i32).is_some_and(|it| test_kill_process(it).is_ok());

    // Each call that is being served holds a clone, so that none is cut off.
    let last_call = Arc::new(Mutex::new(Instant::now()));
    let calls = Arc::downgrade(&last_call);
    thread::Builder::new().spawn(move || {
        for stream in listener.incoming().map_while(Result::ok) {
            let Some(last_call) = calls.upgrade().filter(|_| has_owner()) else { continue };
            let fetcher = fetcher.clone();
            // A caller that gets no answer asks the server itself.
            let _ = thread::Builder::new().spawn(move || {
                let _ = fetcher.serve(Call(stream));
                let _ = last_call.lock().map(|mut time| *time = Instant::now());
            });
        }
    })?;
    let is_wanted = || has_owner() && last_call.lock().is_ok_and(|time| time.elapsed() < IDLE);
    while is_wanted() || Arc::strong_count(&last_call) > 1 {
        thread::sleep(POLL);
    }
    if address.path.metadata()?.ino() == socket {
        std::fs::remove_file(&address.path)?;
    }
    Ok(())
}

impl Fetcher {
    fn serve(&self, call: Call) -> io::Result<()> {
        // A start that has been stopped must not keep the program's locks held.
        call.0.set_read_timeout(Some(self.config.timeout))?;
        call.0.set_write_timeout(Some(self.config.timeout))?;
        let Request { settings, program, job } = call.receive()?;
        let cache = ProgramCache::open(self.config.for_entry(&program.entry).0, program);
        let server = cache.ok().as_ref().and_then(Server::of);
        let Some(server) = server.filter(|it| settings_of(it) == settings) else { return Ok(()) };
        let server = server.over(&self.connections);
        match job {
            Job::Answer { question, linker, setup, is_tiny } => {
                self.answer(call, server, question, (linker, setup), is_tiny)
            }
            Job::Publish => {
                let mut report = Report::default();
                server.publish_here(&mut report);
                call.send_report(report)
            }
        }
    }

    fn answer(
        &self,
        call: Call,
        server: Server,
        question: Question,
        (linker, setup): (String, Setup),
        is_tiny: bool,
    ) -> io::Result<()> {
        let cache = server.cache.clone();
        let engine = (self.linker)(cache.id.engine, setup);
        if engine.linker_name() != Some(linker) {
            return Ok(());
        }
        let is_tiny = is_tiny && cache.config.exec_project.is_some();
        if is_tiny && self.tiny_misses.load(Relaxed) >= MAX_TINY_MISSES {
            let mut answer = Answer::default();
            answer.report.miss(Reason::NotWorthAsking, &cache.id.entry);
            return call.send_answer(answer);
        }

        let on_arrival = || call.send_arrival();
        let head_start = || self.head_start(&cache.id, &on_arrival);
        let (answer, unsaved) = server.answer(&*engine, question, (head_start, &on_arrival));
        match (is_tiny, answer.is_empty()) {
            (true, true) => _ = self.tiny_misses.fetch_add(1, Relaxed),
            (true, false) => self.tiny_misses.store(0, Relaxed),
            (false, _) => {}
        }
        // The image is worth saving even if its start has ended.
        let sent = call.send_answer(answer);
        let mut report = unsaved.map(|unsaved| unsaved.save(&cache)).unwrap_or_default();
        if report.is_unpublished {
            cache.trim_store(&mut report);
        }
        sent.and_then(|()| call.send_report(report))
    }

    fn head_start(&self, program: &ProgramId, on_arrival: &dyn Fn()) -> HeadStart {
        let guess =
            self.guess.lock().ok().and_then(|mut it| it.take_if(|it| it.entry == program.entry));
        guess.map(|guess| guess.finish(program, on_arrival)).unwrap_or_default()
    }
}

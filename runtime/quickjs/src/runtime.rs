//! One program on one engine.

use std::{path::Path, sync::Arc};

use preheat_client::{Config, EntryError, Report, Session, resolve::Resolver};
use rquickjs::{Context, Ctx, Value};

use crate::{
    Ending, HostOptions, engine,
    host::Host,
    linker::QuickJs,
    loader::{RecordId, SharedLoader},
};

/// Conditions that always match, besides `import` or `require`, and `default`. `node` is not among
/// them, because it tells a package that Node's built-in modules exist.
const CONDITIONS: [&str; 2] = ["preheat", "module-sync"];
/// Where a failure to load waits until the program is run.
const LOAD_ERROR: &str = "loadError";

/// How a program is run.
#[derive(Default)]
#[non_exhaustive]
pub struct Options {
    /// The cache. [`Config::from_env`] gives what `preheat run` uses.
    pub cache: Config,
    /// Further conditions for packages' `exports` and `imports`.
    pub conditions: Vec<String>,
    /// What the program sees of its process.
    pub host: HostOptions,
    /// How many bytes of this thread's stack scripts may use, up to 16 MiB. The default is 1 MiB.
    pub stack_size: Option<usize>,
}

/// A runtime could not be set up. Errors in the program are an [`Ending`], and faults of the cache
/// are misses.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The entry does not exist.
    #[error(transparent)]
    Entry(#[from] EntryError),
    /// The engine ran out of memory.
    #[error("cannot start the engine: {0}")]
    Engine(#[from] rquickjs::Error),
}

fn resolver(conditions: Vec<String>) -> Resolver {
    Resolver::new(CONDITIONS.map(String::from).into_iter().chain(conditions).collect())
}

/// A program, loaded and ready to run on the thread that made it.
///
/// Dropping it finishes saving, as [`Runtime::finish`] does.
pub struct Runtime {
    context: Context,
    host: Host,
    loader: SharedLoader,
    /// `None` if the entry's graph did not load.
    entry: Option<RecordId>,
}

impl Runtime {
    /// Loads and links the program at `entry`, from the cache where it can. No program code runs.
    pub fn load(entry: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        let Options { cache, conditions, host, stack_size } = options;
        let session =
            Session::begin(cache, Arc::new(QuickJs), resolver(conditions), entry.as_ref())?;
        let (context, in_place) = engine::new_context(session.image())?;
        if let Some(bytes) = stack_size {
            // `rquickjs` takes 0, and anything larger, to mean no limit.
            context.runtime().set_max_stack_size(bytes.clamp(1, 16 << 20));
        }
        let host = Host::install(context.runtime(), &context, host)?;
        let (loader, entry) = context.with(|ctx| {
            let loader = SharedLoader::install(&ctx, session, in_place)?;
            match loader.load_entry(&ctx) {
                Ok(entry) => Ok((loader, Some(entry))),
                Err(rquickjs::Error::Exception) => {
                    let error = ctx.catch();
                    engine::loader_object(&ctx)?.set(LOAD_ERROR, error)?;
                    Ok((loader, None))
                }
                Err(error) => Err(error),
            }
        })?;
        Ok(Self { context, host, loader, entry })
    }

    /// The engine's context, for adding globals before the run or reading them after it.
    pub fn context(&self) -> &Context {
        &self.context
    }

    fn with<T>(&self, work: impl FnOnce(Ctx<'_>) -> T) -> T {
        self.context.with(work)
    }

    fn entry(&self, ctx: &Ctx<'_>) -> rquickjs::Result<RecordId> {
        match self.entry {
            Some(entry) => Ok(entry),
            None => Err(ctx.throw(engine::loader_object(ctx)?.get::<_, Value>(LOAD_ERROR)?)),
        }
    }

    /// Runs the program until it exits or has nothing left to do.
    pub fn run(&mut self) -> Ending {
        self.with(|ctx| {
            let main = self.entry(&ctx).and_then(|entry| self.loader.start(&ctx, entry));
            self.host.run(&ctx, main)
        })
    }

    /// Compiles the program without running it, along with what it imports or requires later by a
    /// literal specifier. It ends with [`Ending::Uncaught`] if the static graph does not load.
    pub fn build(&mut self) -> Ending {
        self.with(|ctx| {
            let built = self.entry(&ctx).and_then(|_| {
                self.loader.with(&ctx, |loader| {
                    loader.preload(&ctx);
                    Ok(None)
                })
            });
            self.host.run(&ctx, built)
        })
    }

    /// Waits until what the program taught the cache is saved, and says how the cache was used.
    pub fn finish(&mut self) -> Report {
        let report = self.with(|ctx| {
            self.loader.with(&ctx, |loader| {
                let mut report = loader.session.finish();
                report.engine.extend([
                    ("bound_by_slot", loader.slots_bound),
                    ("bound_by_name", loader.names_bound),
                    ("collections", engine::collections(&ctx)),
                ]);
                Ok(report)
            })
        });
        report.expect("the loader is idle between calls")
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.finish();
        }
    }
}

/// Publishes a program that ended with [`Report::is_unpublished`], without loading it.
#[cfg(feature = "remote")]
pub fn publish(entry: impl AsRef<Path>, options: Options) -> Result<Report, Error> {
    let resolver = resolver(options.conditions);
    Ok(preheat_client::publish(options.cache, Arc::new(QuickJs), &resolver, entry.as_ref())?)
}

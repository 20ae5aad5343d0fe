//! One program on one engine.

use std::{
    cell::{OnceCell, RefCell},
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use preheat_client::{Config, EmbeddedSession, Engine, EntryError, Report, resolve::Resolver};
use preheat_proto::ResolverId;
use rquickjs::{Context, Ctx, Persistent, Promise, Value};

use crate::{
    Counters, Ending, HostModule, HostOptions, Program, Realm,
    engine::{self, InPlace},
    host::{self, Clock},
    linker::QuickJs,
    loader::{self, Common, HostModules, RecordId, Registry},
};

/// Conditions that always match, besides `import` or `require`, and `default`. `node` is not among
/// them, because it tells a package that Node's built-in modules exist.
const CONDITIONS: [&str; 2] = ["preheat", "module-sync"];
/// The property of the main loader that keeps a failure to load until the program is run.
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
    /// How many bytes the engine's heap may take. Beyond that, allocations throw.
    pub memory_limit: Option<usize>,
    /// How long one call from the host, or one timer's callback, may run, together with the jobs
    /// that follow it. Scripts cannot catch the error that stops them.
    pub time_limit: Option<Duration>,
    /// Native modules that every loader can import.
    pub modules: Vec<HostModule>,
    /// Gives `Map` and `Set` a new random hash key. Otherwise all processes share the image's key.
    /// The image's code must then be copied, which costs time and private memory.
    pub fresh_hash_key: bool,
    /// Makes reads and calls through a namespace, such as `ns.f()`, go straight to the export.
    pub direct_link: bool,
    /// Files whose importers get no direct links, such as those that loaders will override.
    pub redefinable: Vec<PathBuf>,
}

/// A runtime could not be set up. Errors in the program are an [`Ending`], and faults of the cache
/// are misses.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The entry does not exist.
    #[error(transparent)]
    Entry(#[from] EntryError),
    /// A redefinable module does not exist.
    #[error("cannot open the redefinable module {}: {cause}", path.display())]
    Redefinable {
        /// As it was given.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The engine ran out of memory.
    #[error("cannot start the engine: {0}")]
    Engine(#[from] rquickjs::Error),
}

impl QuickJs {
    fn of(options: &Options) -> Arc<Self> {
        Arc::new(Self { direct_link: options.direct_link, conditions: options.conditions.clone() })
    }

    fn resolver(&self) -> Resolver {
        let always = CONDITIONS.map(String::from);
        Resolver::new(always.into_iter().chain(self.conditions.clone()).collect())
    }
}

/// A program, loaded and ready to run on the thread that made it.
///
/// Dropping it finishes saving, as [`Runtime::finish`] does.
pub struct Runtime {
    /// The owner of the main loader. It comes first, because it must be dropped before the engine.
    loader: Persistent<Value<'static>>,
    realm: Realm,
    program: Program,
    added: RefCell<Vec<Program>>,
    cache: Config,
    linker: Arc<QuickJs>,
    /// Set once the main loader has tried to load the entry: to `None`, if that failed.
    entry: OnceCell<Option<RecordId>>,
}

fn relocate(context: &Context, session: &EmbeddedSession) -> rquickjs::Result<Option<InPlace>> {
    session.image().map(|image| context.with(|ctx| InPlace::relocated(&ctx, image))).transpose()
}

impl Runtime {
    /// Loads and links the program at `entry`, from the cache where it can. No program code runs.
    pub fn load(entry: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        let runtime = Self::new(entry.as_ref(), options)?;
        let load = |ctx: Ctx| runtime.load_entry(&Registry::restore(&ctx, &runtime.loader)?);
        runtime.context().with(load)?;
        Ok(runtime)
    }

    /// Like [`Runtime::load`], but loads no module yet. This suits a host that makes its own loaders.
    pub fn open(entry: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        let runtime = Self::new(entry.as_ref(), options)?;
        runtime.program.leave_to_loaders();
        Ok(runtime)
    }

    fn new(entry: &Path, options: Options) -> Result<Self, Error> {
        let linker = QuickJs::of(&options);
        let Options { cache, direct_link, host, stack_size, memory_limit, time_limit, .. } =
            options;
        let redefinable = (options.redefinable.into_iter())
            .map(|path| path.canonicalize().map_err(|cause| Error::Redefinable { path, cause }))
            .collect::<Result<_, _>>()?;
        let session =
            EmbeddedSession::begin(cache.clone(), linker.clone(), linker.resolver(), entry)?;
        let pinned = session.image().filter(|_| !options.fresh_hash_key);
        let (context, mut in_place) = engine::new_context(pinned)?;
        if options.fresh_hash_key {
            in_place = relocate(&context, &session)?;
        }
        if let Some(bytes) = stack_size {
            // `rquickjs` takes 0, and anything larger, to mean no limit.
            context.runtime().set_max_stack_size(bytes.clamp(1, 16 << 20));
        }
        host::install(&context, host, time_limit)?;
        let modules = HostModules::default().and([loader::runtime_module()]).and(options.modules);
        let common = Rc::new(Common { modules, direct_link, redefinable, ..Common::default() });
        let program = Program::new(common.clone(), session, in_place);
        let loader = context.with(|ctx| {
            memory_limit.inspect(|&bytes| engine::limit_memory(&ctx, bytes));
            loader::main_loader(&ctx, &program).map(|loader| loader.persist())
        })?;
        let (realm, added) = (Realm::first(context, common), RefCell::default());
        Ok(Self { loader, realm, program, added, cache, linker, entry: OnceCell::new() })
    }

    /// The engine's context, for adding globals before the run or reading them after it.
    pub fn context(&self) -> &Context {
        self.realm.context()
    }

    /// The realm of that context, in which the program runs.
    pub fn realm(&self) -> &Realm {
        &self.realm
    }

    /// Makes a further context, with globals of its own.
    pub fn new_realm(&self) -> Result<Realm, Error> {
        Ok(self.realm.another()?)
    }

    /// The program that was loaded, for further loaders.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Opens another program, with a cache of its own, for loaders to import from.
    pub fn add_program(&self, entry: impl AsRef<Path>) -> Result<Program, Error> {
        let (linker, resolver) = (self.linker.clone(), self.linker.resolver());
        let session = EmbeddedSession::begin(self.cache.clone(), linker, resolver, entry.as_ref())?;
        let in_place = relocate(self.context(), &session)?;
        let program = Program::new(self.program.common().clone(), session, in_place);
        program.leave_to_loaders();
        self.added.borrow_mut().push(program.clone());
        Ok(program)
    }

    /// What all its loaders hold and have done.
    pub fn counters(&self) -> Counters {
        self.program.common().counters.get()
    }

    /// Frees what nothing refers to any more, such as dropped loaders. It also happens by itself.
    pub fn collect_garbage(&self) {
        self.context().runtime().run_gc();
    }

    fn load_entry(&self, loader: &Registry<'_>) -> rquickjs::Result<Option<RecordId>> {
        if let Some(&entry) = self.entry.get() {
            return Ok(entry);
        }
        let entry = match loader.load_entry() {
            Ok(entry) => Some(entry),
            Err(rquickjs::Error::Exception) => {
                loader.object().set(LOAD_ERROR, loader.ctx().catch())?;
                None
            }
            Err(error) => return Err(error),
        };
        Ok(*self.entry.get_or_init(|| entry))
    }

    fn loaded<'js>(&self, ctx: &Ctx<'js>) -> rquickjs::Result<(Registry<'js>, RecordId)> {
        let loader = Registry::restore(ctx, &self.loader)?;
        match self.load_entry(&loader)? {
            Some(entry) => Ok((loader, entry)),
            None => Err(ctx.throw(loader.object().get::<_, Value>(LOAD_ERROR)?)),
        }
    }

    pub(crate) fn start<'js>(&self, ctx: &Ctx<'js>) -> rquickjs::Result<Option<Promise<'js>>> {
        Clock::of(ctx).start(ctx);
        self.loaded(ctx).and_then(|(loader, entry)| loader.start(entry))
    }

    /// Runs the program until it exits or has nothing left to do.
    pub fn run(&mut self) -> Ending {
        self.context().with(|ctx| host::run(&ctx, self.start(&ctx)))
    }

    /// Compiles the program without running it, along with what it imports or requires later by a
    /// literal specifier. It ends with [`Ending::Uncaught`] if the static graph does not load.
    pub fn build(&mut self) -> Ending {
        self.context().with(|ctx| {
            let built = self.loaded(&ctx).and_then(|(loader, _)| loader.preload());
            host::run(&ctx, built.map(|()| None))
        })
    }

    /// Waits until the modules that the program has loaded are saved, and says how the cache was used.
    ///
    /// An added program is saved by its own `finish`, or when the runtime is dropped.
    pub fn finish(&mut self) -> Report {
        let mut report = self.program.finish();
        let Counters { direct_links, namespaces, .. } = self.counters();
        report.engine.extend([("direct_links", direct_links), ("namespaces", namespaces)]);
        report.engine.insert("collections", self.context().with(|ctx| engine::collections(&ctx)));
        report
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.finish();
            self.added.take().iter().for_each(|program| drop(program.finish()));
        }
    }
}

/// The linker that a start with these options uses, and the id of its resolver.
pub fn linker(options: &Options) -> (Arc<dyn Engine>, ResolverId) {
    let linker = QuickJs::of(options);
    (linker.clone(), linker.resolver().id())
}

/// Sends a saved program to the server, without loading it. See [`Report::is_unpublished`].
#[cfg(feature = "remote")]
pub fn publish(entry: impl AsRef<Path>, options: Options) -> Result<Report, Error> {
    let (engine, resolver) = linker(&options);
    let program = preheat_client::ProgramId::new(&*engine, resolver, entry.as_ref())?;
    Ok(preheat_client::publish(options.cache, program))
}

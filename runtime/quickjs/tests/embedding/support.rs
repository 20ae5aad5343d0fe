//! Scratch projects, and the ways to run one.

use std::{
    cell::{Cell, RefCell},
    fs, io,
    path::PathBuf,
    rc::Rc,
};

use preheat_quickjs::{
    Counters, DrainScope, Ending, HostModule, Loader, LoaderOptions, Options, Report, Runtime,
    Stop,
    rquickjs::{Coerced, Ctx, Function, Object, Value},
};
use tempfile::TempDir;

/// Where a run takes its code from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// The cache is off.
    Source,
    /// An image, once a run has saved one.
    Cache,
}

/// What the program has printed.
#[derive(Clone, Default)]
pub struct Printed(Rc<RefCell<Vec<u8>>>);

impl Printed {
    pub fn take(&self) -> String {
        String::from_utf8(self.0.take()).unwrap().trim_end().to_owned()
    }
}

impl io::Write for Printed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Project {
    scratch: TempDir,
    pub printed: Printed,
    pub direct_link: Cell<bool>,
}

pub struct Run {
    pub ending: Ending,
    pub printed: String,
    pub counters: Counters,
    pub report: Report,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self {
            scratch: tempfile::tempdir().unwrap(),
            printed: Printed::default(),
            direct_link: false.into(),
        };
        fs::create_dir(project.path("")).unwrap();
        project.write("package.json", "{}");
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join("project").join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Scripts can import `gc`, `answer` and `fail` from `host`.
    pub fn options(&self, way: Way) -> Options {
        let mut options = Options::default();
        options.cache.store = (way != Way::Source).then(|| self.scratch.path().join("store"));
        options.cache.sync = true;
        options.direct_link = self.direct_link.get();
        options.host.stdout = Box::new(self.printed.clone());
        options.host.stderr = Box::new(self.printed.clone());
        options.modules.push(HostModule::new("host", &["answer", "fail", "gc"], |exports| {
            let ctx = exports.ctx();
            exports.set("answer", 42)?;
            exports.set("fail", Function::new(ctx.clone(), fail)?)?;
            exports.set("gc", Function::new(ctx.clone(), |ctx: Ctx<'_>| ctx.run_gc())?)
        }));
        options
    }

    pub fn load(&self, way: Way) -> Runtime {
        Runtime::load(self.path("main.mjs"), self.options(way)).unwrap()
    }

    /// A runtime from source, and one from an image of all that `main.mjs` mentions.
    pub fn runtimes(&self) -> [Runtime; 2] {
        assert_eq!(self.load(Way::Cache).build(), Ending::Exited(0));
        [self.load(Way::Source), self.load(Way::Cache)]
    }

    pub fn run_with(&self, entry: &str, options: Options) -> Run {
        let mut runtime = Runtime::load(self.path(entry), options).unwrap();
        let (ending, counters) = (runtime.run(), runtime.counters());
        Run { ending, printed: self.printed.take(), counters, report: runtime.finish() }
    }

    pub fn run(&self, entry: &str, way: Way) -> Run {
        self.run_with(entry, self.options(way))
    }

    /// Runs `entry` from source, cold and warm. Returns the last run.
    #[track_caller]
    pub fn entry_prints(&self, entry: &str, expected: &str) -> Run {
        self.run(entry, Way::Source).prints(expected);
        self.run(entry, Way::Cache).prints(expected);
        self.run(entry, Way::Cache).prints(expected).warm()
    }

    #[track_caller]
    pub fn prints(&self, expected: &str) -> Run {
        self.entry_prints("main.mjs", expected)
    }

    /// Runs `main.mjs` in the program's own loader and then in two more. Each must print the same,
    /// with direct links and without.
    #[track_caller]
    pub fn prints_in_each_loader(&self, expected: &str) -> Run {
        self.write(
            "loaders.mjs",
            "import { Loader } from 'preheat:runtime';
            import './main.mjs';
            await new Loader().import('./main.mjs');
            await new Loader().import('./main.mjs');",
        );
        let expected = [expected; 3].join("\n");
        self.direct_link.set(true);
        self.entry_prints("loaders.mjs", &expected);
        self.direct_link.set(false);
        self.entry_prints("loaders.mjs", &expected)
    }
}

fn fail() {
    panic!("the host failed")
}

impl Run {
    #[track_caller]
    pub fn prints(self, expected: &str) -> Self {
        let lines: Vec<_> = expected.lines().map(str::trim).collect();
        assert_eq!((&self.printed, &self.ending), (&lines.join("\n"), &Ending::Exited(0)));
        self
    }

    #[track_caller]
    pub fn warm(self) -> Self {
        assert_warm(&self.report);
        self
    }
}

#[track_caller]
pub fn assert_warm(report: &Report) {
    assert!(report.modules > 0 && report.in_place == report.modules, "{report:?}");
}

/// A loader in a realm of its own.
pub fn tenant(runtime: &Runtime) -> Loader {
    runtime.new_realm().unwrap().new_loader(runtime.program(), LoaderOptions::default()).unwrap()
}

/// Calls an export of `main.mjs`, and waits for its result.
pub fn call(loader: &Loader, name: &str) -> Result<String, Stop> {
    loader.realm().with(|ctx| {
        let scope = DrainScope::begin(&ctx)?;
        let main: Object = scope.wait(loader.import(&ctx, "./main.mjs")?)?;
        let result: Value = main.get::<_, Function>(name)?.call(())?;
        Ok(scope.wait::<Coerced<String>>(result)?.0)
    })
}

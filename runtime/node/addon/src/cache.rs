//! A [`Program`] as a JavaScript object. Before it begins and after it ends, it has nothing to offer.

use std::panic::{AssertUnwindSafe, catch_unwind};

use napi::{
    Env,
    bindgen_prelude::{ArrayBuffer, Buffer, Uint8ArraySlice},
};
use napi_derive::napi;
use preheat_node::{Format, Program, Reason, Syntax, Thread, Ticket};

use crate::external::{self, ExternalString};

#[napi]
pub struct Cache {
    thread: Thread,
    program: Option<Program>,
    #[napi(readonly)]
    pub can_replay: bool,
    #[napi(readonly)]
    pub has_async_hooks: bool,
}

#[napi(object, object_from_js = false)]
pub struct Served {
    pub ticket: u32,
    pub text: ExternalString,
    pub is_declared: bool,
    pub start: u32,
    pub end: u32,
}

#[napi(object, object_from_js = false)]
pub struct Arrived {
    pub ticket: u32,
    pub bytecode: Option<Buffer>,
    pub is_trained: bool,
}

fn syntax(is_module: bool) -> Syntax {
    if is_module { Syntax::Module } else { Syntax::CommonJs }
}

impl Cache {
    pub fn new(thread: Thread) -> Self {
        let Thread { can_replay, has_async_hooks, .. } = thread;
        Self { thread, program: None, can_replay, has_async_hooks }
    }

    /// A bug here must not stop the program, so a panic only ends the caching.
    fn with<T: Default>(&mut self, work: impl FnOnce(&mut Program) -> T) -> T {
        let Some(program) = &mut self.program else { return T::default() };
        catch_unwind(AssertUnwindSafe(|| work(program))).unwrap_or_else(|_| {
            std::mem::forget(self.program.take());
            T::default()
        })
    }
}

#[napi]
impl Cache {
    #[napi]
    pub fn set_conditions(&mut self, conditions: Vec<String>, are_all: bool) {
        self.thread.conditions.retain(|_| !are_all);
        self.thread.conditions.extend(conditions);
    }

    #[napi]
    pub fn begin(&mut self, entry: String) -> bool {
        let begin = AssertUnwindSafe(|| Program::begin(self.thread.clone(), entry.as_ref()));
        self.program = catch_unwind(begin).ok().flatten();
        self.program.is_some()
    }

    #[napi]
    pub fn bytecode<'env>(&mut self, env: &'env Env) -> Option<ArrayBuffer<'env>> {
        self.with(|program| {
            let bytes = program.bytecode().filter(|bytes| !bytes.is_empty())?;
            external::buffer(env, bytes, program.image()?.clone()).ok()
        })
    }

    #[napi]
    pub fn set_is_loading(&self, is_loading: bool) -> bool {
        crate::loading::set_is_loading(is_loading).is_some()
    }

    #[napi]
    pub fn yield_to_program(&mut self) {
        self.with(Program::yield_to_program);
    }

    #[napi(js_name = "setV8Flags")]
    pub fn set_v8_flags(&mut self, probe: Uint8ArraySlice<'_>) {
        self.with(|program| program.set_v8_flags(&probe));
    }

    #[napi]
    pub fn miss(&mut self, reason: String, detail: String) {
        let reason = match &*reason {
            "foreign_hooks" => Reason::ForeignHooks,
            "compile_cache_taken" => Reason::CompileCacheTaken,
            _ => Reason::SteppedAside,
        };
        self.with(|program| program.miss(reason, &detail));
    }

    #[napi]
    pub fn replay_require(&mut self, importer: String, specifier: String) -> Option<String> {
        self.with(|program| program.replay_require(importer.as_ref(), &specifier)).map(String::from)
    }

    /// An empty path stands for CommonJS, which the loader leaves to Node.
    #[napi]
    pub fn replay_import(&mut self, importer: String, specifier: String) -> Option<String> {
        let (path, is_commonjs) =
            self.with(|program| program.replay_import(importer.as_ref(), &specifier))?;
        Some(if is_commonjs { String::new() } else { path.into() })
    }

    #[napi]
    pub fn witness(
        &mut self,
        importer: String,
        specifier: String,
        is_import: bool,
        target: String,
    ) {
        self.with(|program| program.witness(importer.into(), specifier, is_import, target.into()));
    }

    #[napi]
    pub fn serve(&mut self, path: String) -> Option<Served> {
        self.with(|program| {
            let image = program.image()?.clone();
            let served = program.serve(path.as_ref())?;
            Some(Served {
                ticket: served.ticket.0,
                text: ExternalString::new(served.text, image),
                is_declared: served.format == Format::CommonJs,
                start: served.bytecode.start as u32,
                end: served.bytecode.end as u32,
            })
        })
    }

    #[napi]
    pub fn arrive(&mut self, path: String, text: String) -> Option<Arrived> {
        let arrived = self.with(|program| program.arrive(path.as_ref(), &text))?;
        let bytecode = (!arrived.bytecode.is_empty()).then(|| arrived.bytecode.into());
        Some(Arrived { ticket: arrived.ticket.0, bytecode, is_trained: arrived.is_trained })
    }

    #[napi]
    pub fn count(&mut self, ticket: u32, is_cached: bool) {
        self.with(|program| program.count(Ticket(ticket), is_cached));
    }

    #[napi]
    pub fn count_uncached(&mut self) {
        self.with(Program::count_uncached);
    }

    #[napi]
    pub fn keep(&mut self, ticket: u32, bytecode: Uint8ArraySlice<'_>, at_once: bool) {
        self.with(|program| program.keep(Ticket(ticket), &bytecode, at_once));
    }

    #[napi]
    pub fn compile_cache_parent(&mut self) -> Option<String> {
        self.with(|program| program.compile_cache_parent().into_os_string().into_string().ok())
    }

    #[napi]
    pub fn use_compile_cache(&mut self, folder: String) {
        self.with(|program| program.use_compile_cache(folder.into()));
    }

    #[napi]
    pub fn offer_ahead(&mut self) {
        self.with(|program| program.offer_ahead());
    }

    #[napi]
    pub fn serve_module(&mut self, path: String, url: String) -> Option<ExternalString> {
        self.with(|program| {
            let image = program.image()?.clone();
            Some(ExternalString::new(program.serve_module(path.as_ref(), &url)?, image))
        })
    }

    #[napi]
    pub fn namesakes(&mut self, url: String) -> u32 {
        self.with(|program| program.namesakes(&url) as u32)
    }

    #[napi(js_name = "isCommonJs")]
    pub fn is_commonjs(&mut self, path: String) -> bool {
        self.with(|program| program.is_commonjs(path.as_ref()))
    }

    #[napi]
    pub fn offer(
        &mut self,
        path: String,
        name: String,
        text: String,
        is_module: bool,
        may_be_cached: bool,
    ) -> bool {
        self.with(|program| {
            program.offer(path.as_ref(), &name, &text, syntax(is_module), may_be_cached)
        })
    }

    #[napi]
    pub fn entrust(&mut self, path: String, url: String) -> bool {
        self.with(|program| program.entrust(path.as_ref(), &url))
    }

    #[napi]
    pub fn await_richer(&mut self, path: String, url: String, text: String) -> bool {
        self.with(|program| program.await_richer(path.as_ref(), &url, &text)).is_some()
    }

    #[napi]
    pub fn bypass(&mut self, name: String, is_module: bool) {
        self.with(|program| program.bypass(&name, syntax(is_module)));
    }

    #[napi]
    pub fn is_richer_run(&mut self) -> bool {
        self.with(|program| program.is_richer_run())
    }

    #[napi]
    pub fn is_first_warm_run(&mut self) -> bool {
        self.with(|program| program.is_first_warm_run())
    }

    #[napi(js_name = "changesV8Flags")]
    pub fn changes_v8_flags(&mut self) -> bool {
        self.with(|program| program.changes_v8_flags())
    }

    #[napi]
    pub fn settle(&mut self) {
        self.with(Program::settle);
    }

    #[napi]
    pub fn flush(&mut self, and_report: bool) {
        self.with(if and_report { Program::finish } else { Program::flush });
    }

    #[napi]
    pub fn end(&mut self, is_main_thread: bool) {
        self.with(Program::finish);
        // A process that is about to exit frees its memory faster than this could.
        std::mem::forget(self.program.take().filter(|_| is_main_thread));
    }
}

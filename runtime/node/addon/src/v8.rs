//! V8's own compiler, for which Node-API has no calls.
//!
//! V8 finds a script that it has already compiled by its whole text and its origin. So compiling a
//! module here, from bytecode and with the origin that Node will give it, leaves Node nothing to do.
//!
//! The layouts are those of `v8-script.h` and `v8-message.h` in Node 20 to 26. Node keeps them
//! within a major release, and the preload accepts no other. A mangled name spells out its
//! parameters, so under a V8 with other ones the addon does not load.

#![allow(unsafe_code, reason = "calls into V8's C++ interface")]

use std::{
    ffi::c_void,
    marker::PhantomData,
    ops::Deref,
    ptr, slice,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use libloading::os::unix::Library;
use napi::{
    Env, Error, JsString, JsSymbol, JsValue, Result,
    bindgen_prelude::{Either, FromNapiValue, Function, ToNapiValue},
    sys::{napi_env, napi_value},
};

use crate::requests;

/// A `v8::Local`, or a `v8::MaybeLocal` that is null if it is empty. Node-API's values are these.
type Local = napi_value;
type Isolate = *mut c_void;

const BUILTIN_PARAMETERS: &[&str] =
    &["exports", "require", "module", "process", "internalBinding", "primordials"];

const EAGER_COMPILE: i32 = 2;
const CONSUME_CODE_CACHE: i32 = 1;
const NO_REASON: i32 = 0;
const BUFFER_NOT_OWNED: i32 = 0;
/// Among an origin's options.
const IS_SHARED: i32 = 1;
const IS_MODULE: i32 = 1 << 3;
/// Node's options for a script have this many items, of which only the last is set.
const HOST_OPTIONS: i32 = 9;

/// V8 checks the tag of embedder data only in a sandbox, which Node is built without.
pub const EMBEDDER_DATA_TAG: u16 = 0;
/// Among the words of `v8::HeapStatistics`.
const HEAP_LIMIT: usize = 5;

static IS_OLD: AtomicBool = AtomicBool::new(false);

#[repr(C)]
struct CachedData {
    data: *const u8,
    length: i32,
    is_rejected: bool,
    buffer_policy: i32,
}

/// In an old V8, a pointer to the isolate comes first.
#[derive(Clone, Copy)]
#[repr(C)]
struct ScriptOrigin {
    name: Local,
    line: i32,
    column: i32,
    options: i32,
    script_id: i32,
    source_map_url: Local,
    host_defined_options: Local,
}

#[repr(C)]
struct ScriptSource {
    text: Local,
    name: Local,
    line: i32,
    column: i32,
    options: i32,
    source_map_url: Local,
    host_defined_options: Local,
    cached_data: *mut CachedData,
    /// Tasks and callbacks, which are null, and room for the statistics that V8 writes.
    rest: [usize; 8],
}

unsafe extern "C" {
    #[link_name = "_ZN2v87Isolate10GetCurrentEv"]
    fn current_isolate() -> Isolate;
    #[link_name = "_ZN2v87Isolate17GetCurrentContextEv"]
    fn current_context(isolate: Isolate) -> Local;
    #[link_name = "_ZN2v87Isolate17GetHeapStatisticsEPNS_14HeapStatisticsE"]
    fn heap_statistics(isolate: Isolate, statistics: &mut [usize; 32]);
    #[link_name = "_ZN2v814PrimitiveArray3NewEPNS_7IsolateEi"]
    fn new_primitives(isolate: Isolate, length: i32) -> Local;
    #[link_name = "_ZN2v814PrimitiveArray3SetEPNS_7IsolateEiNS_5LocalINS_9PrimitiveEEE"]
    fn set_primitive(array: Local, isolate: Isolate, index: i32, item: Local);
    #[link_name = "_ZN2v87Isolate29AllowJavascriptExecutionScopeC1EPS0_"]
    fn allow_javascript(scope: &mut [usize; 8], isolate: Isolate);
    #[link_name = "_ZNK2v88Function15GetScriptOriginEv"]
    fn script_origin(function: Local) -> Words;
    #[link_name = "_ZN2v814ScriptCompiler15CompileFunctionENS_5LocalINS_7ContextEEEPNS0_6SourceEmPNS1_INS_6StringEEEmPNS1_INS_6ObjectEEENS0_14CompileOptionsENS0_13NoCacheReasonE"]
    fn compile_function(
        context: Local,
        source: &mut ScriptSource,
        parameter_count: usize,
        parameters: *const Local,
        extension_count: usize,
        extensions: *const Local,
        options: i32,
        no_cache_reason: i32,
    ) -> Local;
    #[link_name = "_ZN2v814ScriptCompiler13CompileModuleEPNS_7IsolateEPNS0_6SourceENS0_14CompileOptionsENS0_13NoCacheReasonE"]
    fn compile_module(isolate: Isolate, source: &mut ScriptSource, options: i32, why: i32)
    -> Local;
    #[link_name = "_ZN2v86Module22GetUnboundModuleScriptEv"]
    fn script_of_module(module: Local) -> Local;
    #[link_name = "_ZN2v814ScriptCompiler15CreateCodeCacheENS_5LocalINS_19UnboundModuleScriptEEE"]
    fn cache_of_module(script: Local) -> *mut CachedData;
    #[link_name = "_ZN2v814ScriptCompiler26CreateCodeCacheForFunctionENS_5LocalINS_8FunctionEEE"]
    fn cache_of_function(function: Local) -> *mut CachedData;
    #[link_name = "_ZN2v814ScriptCompiler10CachedDataD1Ev"]
    fn destroy_cached_data(cache: *mut CachedData);
    #[link_name = "_ZdlPv"]
    fn operator_delete(memory: *mut c_void);
}

/// Room for either form of [`ScriptOrigin`].
#[repr(C)]
struct Words([std::mem::MaybeUninit<usize>; 8]);

/// What a text is compiled as.
#[derive(Clone, Copy)]
pub enum Kind {
    /// The body of a function with these parameters.
    Function(&'static [&'static str]),
    /// One of Node's built-in modules.
    Builtin,
    Module,
}

/// What tells Node how to answer `import()`: a function of a script that it compiled, whose origin
/// is copied, or the symbol with which it marks ES modules.
pub type Model<'env> = Either<Function<'env>, JsSymbol<'env>>;

pub struct Script<'env> {
    pub kind: Kind,
    pub text: JsString<'env>,
    pub name: JsString<'env>,
    pub line: i32,
    pub model: Option<Model<'env>>,
}

pub struct Compiled<'env> {
    kind: Kind,
    value: Local,
    /// Whether V8 was given bytecode, and compiled the text instead.
    pub is_rejected: bool,
    scope: PhantomData<&'env Env>,
}

impl<'env> Script<'env> {
    /// `bytecode` is empty, or was made from this very text: V8 does not check. `None` if V8 has
    /// thrown, in which case the caller returns to JavaScript and makes no other call.
    pub fn compile(&self, env: &Env, bytecode: &[u8]) -> Result<Option<Compiled<'env>>> {
        self.compile_with(env, bytecode, 0)
    }

    /// Compiles every function in the text, and not only those that are called.
    pub fn compile_eagerly(&self, env: &Env) -> Result<Option<Compiled<'env>>> {
        self.compile_with(env, &[], EAGER_COMPILE)
    }

    fn compile_with(&self, env: &Env, bytecode: &[u8], how: i32) -> Result<Option<Compiled<'env>>> {
        let mut cached_data = CachedData {
            data: bytecode.as_ptr(),
            length: bytecode.len().try_into().unwrap_or(0),
            is_rejected: false,
            buffer_policy: BUFFER_NOT_OWNED,
        };
        let (options, host_defined_options) = match &self.model {
            None if matches!(self.kind, Kind::Module) => (IS_MODULE, ptr::null_mut()),
            None if matches!(self.kind, Kind::Builtin) => (IS_SHARED, ptr::null_mut()),
            None => (0, ptr::null_mut()),
            Some(Either::A(function)) => {
                let origin = origin_of(function);
                (origin.options, origin.host_defined_options)
            }
            Some(Either::B(symbol)) => (IS_SHARED | IS_MODULE, host_options(symbol)),
        };
        let mut source = ScriptSource {
            text: self.text.raw(),
            name: self.name.raw(),
            line: self.line,
            column: 0,
            options,
            source_map_url: ptr::null_mut(),
            host_defined_options,
            cached_data: if cached_data.length > 0 {
                &raw mut cached_data
            } else {
                ptr::null_mut()
            },
            rest: [0; 8],
        };
        // V8 would abort the process.
        if matches!(self.kind, Kind::Module) != (source.options & IS_MODULE != 0) {
            return Err(Error::from_reason("the model is of another kind of script"));
        }
        let options = if source.cached_data.is_null() { how } else { CONSUME_CODE_CACHE };
        let value = match self.kind {
            Kind::Function(_) | Kind::Builtin => {
                let names =
                    if let Kind::Function(names) = self.kind { names } else { BUILTIN_PARAMETERS };
                let names = names.iter().map(|name| Ok(env.create_string(name)?.raw()));
                let names: Vec<Local> = names.collect::<Result<_>>()?;
                // SAFETY: a call from JavaScript has an isolate, a context and a scope in which these
                // handles live. V8 keeps no pointer to the source or to the bytecode.
                unsafe {
                    let (context, count) = (current_context(current_isolate()), names.len());
                    let (names, none) = (names.as_ptr(), ptr::null());
                    compile_function(
                        context,
                        &mut source,
                        count,
                        names,
                        0,
                        none,
                        options,
                        NO_REASON,
                    )
                }
            }
            // SAFETY: as above, and the origin says that this is a module.
            Kind::Module => unsafe {
                compile_module(current_isolate(), &mut source, options, NO_REASON)
            },
        };
        let (kind, is_rejected) = (self.kind, cached_data.is_rejected);
        Ok((!value.is_null()).then_some(Compiled { kind, value, is_rejected, scope: PhantomData }))
    }
}

/// Call this before anything else here.
pub fn set_is_old(is_old: bool) {
    IS_OLD.store(is_old, Relaxed);
}

fn origin_of(function: &Function) -> ScriptOrigin {
    let start = usize::from(IS_OLD.load(Relaxed));
    // SAFETY: the value is a function, and V8 fills in a whole origin from `start` on.
    unsafe { script_origin(function.raw()).0[start..].as_ptr().cast::<ScriptOrigin>().read() }
}

/// If Node's were other than this, it would compile the module again, and no harm would be done.
fn host_options(symbol: &JsSymbol) -> Local {
    // SAFETY: a call from JavaScript has an isolate, and the index is within the new array.
    unsafe {
        let options = new_primitives(current_isolate(), HOST_OPTIONS);
        set_primitive(options, current_isolate(), HOST_OPTIONS - 1, symbol.raw());
        options
    }
}

/// The name of the script that defines a function. `None` for C++, a bound function or a proxy.
pub fn script_of(env: &Env, function: &Function) -> Option<String> {
    let name = Some(origin_of(function).name).filter(|name| !name.is_null())?;
    // SAFETY: V8 has just made the handle, in this call's scope.
    Some(unsafe { String::from_napi_value(env.raw(), name) }.unwrap_or_default())
}

pub fn context(_: &Env) -> Local {
    // SAFETY: a call from JavaScript has an isolate and a context.
    unsafe { current_context(current_isolate()) }
}

/// Lets `work` call JavaScript from an interrupt, which V8 otherwise forbids.
///
/// # Safety
/// The interrupted code must never be resumed.
pub unsafe fn in_interrupt<T>(_: &Env, work: impl FnOnce() -> T) -> T {
    // SAFETY: an interrupt has an isolate, and the scope is smaller than this.
    unsafe { allow_javascript(&mut [0; 8], current_isolate()) };
    work()
}

/// In bytes, the young generation included.
pub fn heap_limit(_: &Env) -> usize {
    let mut statistics = [0; 32];
    // SAFETY: a call from JavaScript has an isolate, and the statistics are half as many words.
    unsafe { heap_statistics(current_isolate(), &mut statistics) };
    statistics[HEAP_LIMIT]
}

impl Compiled<'_> {
    /// The specifier of each static request, and whether it is anything but a plain `import`.
    pub fn requests(&self, env: &Env) -> Option<Vec<(String, bool)>> {
        static PLAIN_PHASE: OnceLock<Option<i32>> = OnceLock::new();
        let Kind::Module = self.kind else { return Some(Vec::new()) };
        // SAFETY: both values are modules, and their scope is still open.
        let list = |it: &Compiled| unsafe { requests::of_module(env, context(env), it.value) };
        let plain = (*PLAIN_PHASE.get_or_init(|| {
            let text = env.create_string("import ''").ok()?;
            let sample = Script { kind: Kind::Module, text, name: text, line: 0, model: None };
            Some(list(&sample.compile(env, &[]).ok()??)?.first()?.phase)
        }))?;
        let all = list(self)?.into_iter();
        Some(all.map(|it| (it.specifier, it.has_attributes || it.phase != plain)).collect())
    }

    /// All that V8 has compiled of the script so far. `None` if it holds asm.js.
    pub fn bytecode(&self) -> Option<Bytecode> {
        // SAFETY: the value is what V8 made for this kind, and its scope is still open.
        let cache = unsafe {
            match self.kind {
                Kind::Function(_) | Kind::Builtin => cache_of_function(self.value),
                Kind::Module => cache_of_module(script_of_module(self.value)),
            }
        };
        (!cache.is_null()).then(|| Bytecode(cache))
    }
}

/// A function is itself. A module is no JavaScript value, so `true` stands for it.
impl ToNapiValue for Compiled<'_> {
    unsafe fn to_napi_value(env: napi_env, compiled: Self) -> Result<napi_value> {
        match compiled.kind {
            Kind::Function(_) | Kind::Builtin => Ok(compiled.value),
            // SAFETY: the caller gives a live environment.
            Kind::Module => unsafe { bool::to_napi_value(env, true) },
        }
    }
}

/// A code cache that V8 has allocated.
pub struct Bytecode(*mut CachedData);

impl Deref for Bytecode {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the cache owns this many bytes until it is dropped.
        unsafe { slice::from_raw_parts((*self.0).data, (*self.0).length as usize) }
    }
}

impl Drop for Bytecode {
    fn drop(&mut self) {
        // SAFETY: these two are C++'s `delete`, and V8 made the cache with `new` for its caller.
        unsafe {
            destroy_cached_data(self.0);
            operator_delete(self.0.cast());
        }
    }
}

/// Tells V8 that a program is loading, as a browser does for a page. `None` before Node 24.
///
/// V8 then puts off its first full collection, which would find little but live modules. It still
/// collects if the heap grows far past its limit, and stops waiting after seven seconds.
pub fn set_is_loading(_: &Env, is_loading: bool) -> Option<()> {
    let node = Library::this();
    // SAFETY: a symbol of this name has this type, and a call from JavaScript has an isolate.
    unsafe {
        let name = b"_ZN2v87Isolate12SetIsLoadingEb\0";
        node.get::<unsafe extern "C" fn(Isolate, bool)>(name).ok()?(current_isolate(), is_loading);
    }
    Some(())
}

//! Lets `preheat train` have a thread save, without a signal that the program could handle.
//!
//! Each thread of Node connects to the trainer's socket. A byte from there asks it to save, and it
//! hangs up when it has. If it cannot begin, it first sends the id of its process.

#![allow(unsafe_code, reason = "calls into a thread of Node from another")]

use std::{
    ffi::c_void,
    io::{Read, Write},
    net::Shutdown,
    os::unix::net::UnixStream,
    path::Path,
    ptr::{null_mut, with_exposed_provenance_mut},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    thread,
    time::{Duration, Instant},
};

use napi::{
    Env, JsValue, Result,
    bindgen_prelude::Function,
    check_status,
    sys::{napi_env, napi_status, napi_value},
};

use crate::{
    realm,
    signals::{Callback, request_interrupt},
};

/// An event loop that has not turned for this long is taken to be stuck.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

// With these among its features, `napi` would make such a function at every start.
unsafe extern "C" {
    fn napi_create_threadsafe_function(
        env: napi_env,
        function: napi_value,
        resource: napi_value,
        name: napi_value,
        queue_limit: usize,
        threads: usize,
        finalizer_data: *mut c_void,
        finalizer: *mut c_void,
        context: *mut c_void,
        call: extern "C" fn(napi_env, napi_value, *mut c_void, usize),
        result: &mut usize,
    ) -> napi_status;
    fn napi_unref_threadsafe_function(env: napi_env, function: usize) -> napi_status;
    fn napi_call_threadsafe_function(function: usize, data: usize, blocks: i32) -> napi_status;
}

/// A thread of Node that has yet to end. All but its id are addresses.
struct Trainee {
    id: u32,
    environment: usize,
    threadsafe_function: usize,
    callback: usize,
}

fn trainees() -> MutexGuard<'static, Vec<Trainee>> {
    static ALL: Mutex<Vec<Trainee>> = Mutex::new(Vec::new());
    ALL.lock().expect("nothing panics under this lock")
}

/// A request to save. It may reach its thread in two ways, and the first takes it.
struct Request {
    callback: usize,
    is_taken: AtomicBool,
    saved: Sender<()>,
}

impl Request {
    fn address(self: &Arc<Self>) -> usize {
        Box::into_raw(Box::new(self.clone())).expose_provenance()
    }

    /// # Safety
    /// Each result of [`Request::address`] is given only once.
    unsafe fn take(address: usize) -> Option<Arc<Self>> {
        // SAFETY: the caller's promise.
        let request: Arc<Self> = *unsafe { Box::from_raw(with_exposed_provenance_mut(address)) };
        (!request.is_taken.swap(true, SeqCst)).then_some(request)
    }
}

/// The asking side of a [`Request`].
struct Asked(Arc<Request>, Receiver<()>);

impl Asked {
    fn through_event_loop(trainee: &Trainee) -> Self {
        let (saved, answer) = channel();
        let request =
            Arc::new(Request { callback: trainee.callback, is_taken: false.into(), saved });
        // SAFETY: any thread may call this, and a trainee is borrowed under the lock that keeps it.
        unsafe { napi_call_threadsafe_function(trainee.threadsafe_function, request.address(), 0) };
        Self(request, answer)
    }

    /// Waits until the thread has saved. False if it has not begun to within `limit`.
    fn wait(&self, limit: Duration) -> bool {
        self.1.recv_timeout(limit) != Err(RecvTimeoutError::Timeout)
            || (self.0.is_taken.load(SeqCst) && self.1.recv().is_ok())
    }
}

/// Has `save` called on this thread when the trainer at `socket` asks for it.
pub fn connect(env: &Env, socket: &Path, id: u32, save: Function<(), ()>) -> Result<()> {
    // A process may outlive its trainer, or be another user's.
    let Ok(stream) = UnixStream::connect(socket) else { return Ok(()) };
    let (name, mut threadsafe_function) = (env.create_string("preheat")?.raw(), 0);
    // SAFETY: the handles are of this call's scope, and all that is null is optional.
    unsafe {
        check_status!(napi_create_threadsafe_function(
            env.raw(),
            save.raw(),
            null_mut(),
            name,
            0,
            1,
            null_mut(),
            null_mut(),
            null_mut(),
            save_in_event_loop,
            &mut threadsafe_function,
        ))?;
        check_status!(napi_unref_threadsafe_function(env.raw(), threadsafe_function))?;
    }
    // Later hooks run first, so this runs before Node frees that function.
    env.add_env_cleanup_hook(stream.try_clone()?, move |stream| {
        trainees().retain(|trainee| trainee.id != id);
        let _ = stream.shutdown(Shutdown::Both);
    })?;
    let (environment, callback) =
        (realm::environment(env).expose_provenance(), Callback::leak(env, save)?);
    trainees().push(Trainee { id, environment, threadsafe_function, callback });
    thread::Builder::new().name("preheat-trainer".into()).spawn(move || {
        answer(&stream, id);
        stream.shutdown(Shutdown::Both)
    })?;
    Ok(())
}

fn answer(mut stream: &UnixStream, id: u32) -> Option<()> {
    stream.read_exact(&mut [0]).ok()?;
    let is_it = |trainee: &&Trainee| trainee.id == id;
    let asked = trainees().iter().find(is_it).map(Asked::through_event_loop)?;
    if asked.wait(LONGEST_WAIT) {
        return Some(());
    }
    // This reaches a thread that is computing, or in `Atomics.wait` as many pools' workers are.
    // SAFETY: any thread may call this, and the lock keeps the environment from going.
    trainees().iter().find(is_it).map(|trainee| unsafe {
        request_interrupt(trainee.environment, save_in_interrupt, asked.0.address());
    })?;
    if !asked.wait(LONGEST_WAIT) {
        stream.write_all(&std::process::id().to_ne_bytes()).ok()?;
        asked.1.recv().ok()?;
    }
    Some(())
}

/// Has the worker with this id save, or all workers, since they are about to be terminated.
pub fn save_workers(id: Option<u32>) {
    let is_meant = |trainee: &&Trainee| id.map_or(trainee.id != 0, |id| trainee.id == id);
    let all = Vec::from_iter(trainees().iter().filter(is_meant).map(Asked::through_event_loop));
    let began = Instant::now();
    for asked in all {
        asked.wait(LONGEST_WAIT.saturating_sub(began.elapsed()));
    }
}

extern "C" fn save_in_event_loop(env: napi_env, _: napi_value, _: *mut c_void, request: usize) {
    // SAFETY: Node passes on each call's data once.
    let Some(request) = (unsafe { Request::take(request) }) else { return };
    // Without one, the thread is ending, and Node only empties the queue.
    if !env.is_null() {
        // SAFETY: Node calls this on the callback's own thread, where JavaScript may run.
        unsafe { Callback::call(request.callback) };
    }
    let _ = request.saved.send(());
}

extern "C" fn save_in_interrupt(request: usize) {
    // SAFETY: Node runs each interrupt once.
    let Some(request) = (unsafe { Request::take(request) }) else { return };
    // SAFETY: Node calls this on the callback's own thread, which stays here until the trainer
    // has ended the process.
    unsafe { Callback::call_in_interrupt(request.callback) };
    let _ = request.saved.send(());
    loop {
        thread::park();
    }
}

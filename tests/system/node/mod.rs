//! Programs on Node.js behave as they do without the cache, and start warm.

<<<<<<< HEAD
mod commands;
mod commonjs;
mod compile_cache;
mod diagnostics;
mod either;
mod engine;
mod faults;
mod freshness;
mod hooks;
mod modes;
mod modules;
mod processes;
mod resolution;
mod sharing;
mod stepping_aside;
mod support;
mod text;
mod tools;
mod training;
mod typescript;
mod while_running;
mod workloads;
=======
pub mod support;
mod tools;
>>>>>>> e92e113 (wip)

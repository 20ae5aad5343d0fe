//! Programs on Node.js behave as they do without the cache, and start warm.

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
mod patches;
mod processes;
mod resolution;
mod sharing;
mod stepping_aside;
pub mod support;
mod text;
mod tools;
mod training;
mod typescript;
mod verifying;
mod while_running;
mod workloads;

//! Whole-system tests: the real command, real files, real sockets and real npm packages.

mod bad_input;
mod ci_guide;
mod commands;
mod commonjs;
mod damage;
mod detached;
mod file_systems;
mod freshness;
mod in_place;
mod language;
mod logging;
mod midway;
mod modules;
mod node;
mod operating;
mod prelinking;
mod reference;
mod server_faults;
mod sharing;
mod size_limit;
mod store;
mod store_cap;
mod support;
mod trust;
mod workloads;

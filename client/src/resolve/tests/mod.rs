//! The resolver against real folders.

mod facts;
mod fixture;
mod floor;
mod maps;
mod packages;
mod paths;

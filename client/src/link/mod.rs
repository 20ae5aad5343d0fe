//! From what is known about a program to an image, in three steps.
//!
//! A [`Draft`] gathers modules and the answers to their requests. [`assemble`] turns it into the
//! string table and graph that a server can hold. [`link_image`] has the [`Engine`] make an image
//! of those.

mod assemble;
mod day;
mod draft;
mod engine;
mod engine_answer;
mod image;
#[cfg(test)]
mod tests;
mod write_graph;

pub(crate) use self::{
    assemble::{Assembly, assemble},
    day::Day,
    draft::{Answer, Draft, DraftModule, Update},
    engine_answer::confirm,
    image::{Part, link_image},
};
pub use self::{
    engine::{Engine, Object},
    engine_answer::EngineAnswer,
};

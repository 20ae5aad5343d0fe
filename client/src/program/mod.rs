//! From what is known about a program to an image, in three steps.
//!
//! A [`Draft`] gathers modules and answers. [`assemble`] turns it into the string table, graph and
//! manifest that a server can hold. [`link`] makes an image of those.

mod assemble;
mod draft;
mod link;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    assemble::{Assembly, assemble},
    draft::{Answer, Draft, DraftModule, Lesson},
    link::{Part, link},
};

//! What keeps the server answering, in bounded memory, whatever its clients do.

mod activity;
mod connections;
mod outflow;
mod shared_answers;
mod shedding;
mod timeouts;

pub(crate) use self::{
    connections::Connections,
    outflow::{Outflow, framed},
    shared_answers::{SharedAnswers, Turn},
    shedding::{Slots, shed},
    timeouts::time_out,
};

/// A watch is meant to stay open and silent. It has no deadline, takes no slot, and does not hold
/// up a server that is stopping.
fn is_watch(path: &str) -> bool {
    path.ends_with("/Watch")
}

//! Limits on connections and calls, which keep the server answering whatever its clients do.

mod activity;
mod connections;
mod leftovers;
mod shedding;
mod timeouts;

pub(crate) use self::{
    connections::Connections,
    leftovers::discard_leftovers,
    shedding::{Slots, shed},
    timeouts::time_out,
};

//! Limits on connections and calls, which keep the server answering whatever its clients do.

mod activity;
mod connections;
mod shedding;
mod timeouts;

pub(crate) use self::{
    connections::Connections,
    shedding::{Slots, shed},
    timeouts::time_out,
};

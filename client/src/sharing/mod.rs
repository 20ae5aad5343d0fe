//! When a start fetches from the server and publishes to it, and what it then sends.

mod asker;
mod connections;
mod detached;
mod draft;
mod errand;
mod fetch;
mod fetcher;
mod guess;
mod look_up;
mod merge;
mod outbox;
mod patience;
mod publish;
mod question;
mod scope;
mod server;
mod socket;
pub mod tags;
mod version;

pub(crate) use self::{
    asker::{Asker, Asking},
    publish::{publish_current, should_publish},
};
pub use self::{
    connections::Connections,
    detached::{PUBLISH_COMMAND, publish_detached},
    fetcher::{FETCH_COMMAND, Purpose, run_fetcher, start_fetcher, wants_head_start},
    guess::Linker,
    outbox::Outbox,
    publish::publish,
};

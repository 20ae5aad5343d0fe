//! When a start fetches from the server and publishes to it, and what it then sends.

mod artifacts;
mod connections;
mod detached;
mod draft;
mod exchange;
mod fetch;
mod fetcher;
mod guess;
mod look_up;
mod merge;
mod outbox;
mod publish;
mod question;
mod requester;
mod scope;
mod server;
mod socket;
pub mod tags;
mod version;
mod wait_limit;

pub use self::{
    artifacts::{Artifacts, Listing},
    connections::Connections,
    detached::{PUBLISH_COMMAND, publish_detached},
    fetcher::{FETCH_COMMAND, Purpose, run_fetcher, start_fetcher, wants_head_start},
    guess::Linker,
    outbox::Outbox,
    publish::publish,
};
pub(crate) use self::{
    publish::{publish_current, should_publish},
    requester::{Asking, Requester},
};

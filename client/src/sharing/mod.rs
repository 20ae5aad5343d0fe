//! When a start fetches from the server and publishes to it, and what it then sends.

mod detached;
mod draft;
mod fetch;
mod look_up;
mod merge;
mod outbox;
mod publish;
mod scope;
mod server;
pub mod tags;
mod version;

pub use self::{
    detached::{PUBLISH_COMMAND, publish_detached},
    outbox::Outbox,
    publish::publish,
};
pub(crate) use self::{
    publish::{publish_current, should_publish},
    server::Server,
};

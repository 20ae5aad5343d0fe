//! The library as a host uses it. Everything runs in this process, so that a memory checker sees it.

mod bindings;
mod direct_links;
mod drain_scopes;
mod hosts;
mod loaders;
mod support;
mod tokio_hosts;

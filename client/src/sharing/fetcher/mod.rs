//! The fetcher: a process that talks to the server on behalf of the starts of one command.
//!
//! It can begin before their engine has, keeps one connection for all of them, and finishes a
//! download that a start did not wait for. It has the variables that they have, and serves only
//! those whose settings come out equal to its own. So it can do nothing that they could not.

mod launch;
mod serve;

pub use self::{
    launch::{FETCH_COMMAND, Purpose, start_fetcher, wants_head_start},
    serve::run_fetcher,
};

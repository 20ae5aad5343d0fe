//! What the client needs from the operating system, and may assume of it.

mod detach;
mod file_system;
pub(crate) mod size_limit;
mod stamp;
mod status;
mod threads;

#[cfg(feature = "remote")]
pub(crate) use self::detach::{can_run_orphans, run_detached, run_orphan};
pub use self::threads::spawn_beside;
pub(crate) use self::{
    file_system::FileSystem,
    stamp::Stamp,
    status::{Status, stamp_at},
};

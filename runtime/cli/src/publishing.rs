//! Publishes programs from the local store, on behalf of the processes that ran them.

use std::{env, io};

use preheat_client::{Config, Connections, ProgramId, Report};
use preheat_node::Variables;

/// Publishes `program` now, under `config` and the settings of its project.
pub fn publish(connections: &Connections, config: &Config, program: ProgramId) -> Report {
    let (config, _) = config.for_entry(&program.entry);
    connections.publish(config, program)
}

/// Leaves `programs` to a copy of this command that outlives it. If that cannot start, they stay
/// unpublished, and their next runs try again.
pub fn publish_detached(programs: Vec<ProgramId>, variables: &Variables) {
    let timeout = variables.config().0.timeout;
    let _: io::Result<()> = env::current_exe().and_then(|preheat| {
        preheat_client::publish_detached(&preheat, programs, variables.iter(), timeout)
    });
}

//! The bucket's object `collector`, which says when one replica may collect, and when it deletes.
//!
//! Deletions happen only in a *sweep*. The collector announces one here, then lists the references,
//! then deletes what none of them names. A writer reads this object before it checks its blobs
//! and after it has written its reference, and starts over unless it saw no sweep. So either the
//! sweep sees the reference, or the writer sees which blobs the sweep deleted.

use std::time::Duration;

use object_store::{UpdateVersion, path::Path};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};

use super::{Bucket, Versioned};
use crate::store::{StoreError, StoreResult, Time};

/// A sweep that was never closed counts as over after this long.
const SWEEP: Duration = Duration::from_secs(60);
/// The collector sends no deletion later than this into a sweep. The rest allows for requests
/// that are on their way, and for clocks that differ.
const WORKING_TIME: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(100);

/// In JSON. Times are microseconds since 1970.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct State {
    /// Until then no other collection begins.
    leased_until: Time,
    /// A random number, which each sweep changes.
    sweep: u32,
    sweeping_until: Time,
}

/// The right to collect. It is lost as soon as another replica writes the object.
pub(in crate::store) struct Lease<'a> {
    bucket: &'a Bucket,
    state: State,
    version: Option<UpdateVersion>,
}

impl Bucket {
    fn lease_path(&self) -> Path {
        self.root.clone().join("collector")
    }

    async fn lease_state(&self) -> StoreResult<(State, Option<UpdateVersion>)> {
        let path = self.lease_path();
        let found =
            self.request(self.read(&path, |json| serde_json::from_slice(json).ok())).await?;
        Ok(found.map_or_else(Default::default, |Versioned { value, version }| {
            (value.unwrap_or_default(), Some(version))
        }))
    }

    /// `None` if no collection is due, or another replica got there first.
    pub async fn take_lease(&self) -> StoreResult<Option<Lease<'_>>> {
        let (state, version) = self.lease_state().await?;
        if state.leased_until.max(state.sweeping_until) > Time::now() {
            return Ok(None);
        }
        let mut lease = Lease { bucket: self, state, version };
        match lease.renew().await {
            Err(StoreError::Contended) => Ok(None),
            taken => taken.map(|()| Some(lease)),
        }
    }

    /// Waits until no sweep is under way, and gives the number of the last one.
    pub async fn last_sweep(&self) -> StoreResult<u32> {
        loop {
            let (state, _) = self.lease_state().await?;
            if state.sweeping_until <= Time::now() {
                return Ok(state.sweep);
            }
            sleep(POLL).await;
        }
    }
}

impl Lease<'_> {
    pub async fn renew(&mut self) -> StoreResult<()> {
        let Self { bucket, state, version } = self;
        state.leased_until = Time::now() + bucket.config.collect_seconds.get();
        let json = serde_json::to_vec(state).expect("numbers are JSON");
        let path = bucket.lease_path();
        let written = bucket.request(bucket.replace(&path, version.clone(), json)).await?;
        *version = Some(written.ok_or(StoreError::Contended)?);
        Ok(())
    }

    /// Gives the moment after which no deletion may be sent.
    pub async fn begin_sweep(&mut self) -> StoreResult<Instant> {
        let deadline = Instant::now() + WORKING_TIME;
        self.state.sweep = self.state.sweep.wrapping_add(fastrand::u32(1..));
        self.state.sweeping_until = Time::now() + SWEEP;
        self.renew().await.map(|()| deadline)
    }

    /// May be called only once every deletion that was sent has been answered.
    pub async fn end_sweep(&mut self) -> StoreResult<()> {
        self.state.sweeping_until = Time::default();
        self.renew().await
    }
}

//! The memory for blobs that are on their way to clients.
//!
//! Each message owns its part of a fixed budget until the last socket has taken it. So slow readers
//! can make others wait, but cannot make the server grow.

mod shared;

use std::{io, sync::Arc};

use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use self::shared::SharedAnswers;
pub(crate) use self::shared::Sharing;
use crate::{LimitsConfig, status::CallResult};

/// Batches that are being read and compressed at once, each in about 1 MiB outside the budget.
const PACKERS: usize = 64;

pub(crate) struct AnswerMemory {
    /// Has half of the budget, for answers that several calls send.
    pub shared: Arc<SharedAnswers>,
    /// The other half, with a permit for each byte, for answers that have one reader.
    private: Arc<Semaphore>,
    packers: Arc<Semaphore>,
    budget: usize,
}

impl AnswerMemory {
    pub fn new(limits: &LimitsConfig) -> Self {
        // Even half of one MiB holds the largest batch.
        let budget = usize::from(limits.answers_mib.get()) << 20;
        let [private, packers] = [budget / 2, PACKERS].map(|size| Arc::new(Semaphore::new(size)));
        let shared = Arc::new(SharedAnswers::new(budget / 2, packers.clone()));
        Self { shared, private, packers, budget }
    }

    pub fn bytes_in_use(&self) -> usize {
        self.budget - self.private.available_permits() - self.shared.bytes_free()
    }

    /// Whether a call is waiting for memory. The first in line takes all permits that are free.
    pub fn is_starved(&self) -> bool {
        self.private.available_permits() == 0
    }

    /// Waits until `bytes` fit the budget, and takes them from it until the permit is dropped.
    pub async fn reserve(&self, bytes: usize) -> OwnedSemaphorePermit {
        acquire(&self.private, bytes).await
    }

    /// Makes a message off the async threads, and waits until it fits the budget. `pack` is given
    /// back for the next one.
    pub async fn pack<P>(&self, mut pack: P) -> CallResult<Option<(Bytes, P)>>
    where
        P: FnMut() -> io::Result<Option<Vec<u8>>> + Send + 'static,
    {
        let turn = acquire(&self.packers, 1).await;
        let packing = tokio::task::spawn_blocking(move || (pack(), pack, turn));
        let (message, pack, _turn) = packing.await?;
        let Some(message) = message? else { return Ok(None) };
        let permit = self.reserve(message.len()).await;
        Ok(Some((guarded(message, permit), pack)))
    }
}

async fn acquire(from: &Arc<Semaphore>, count: usize) -> OwnedSemaphorePermit {
    from.clone().acquire_many_owned(count as u32).await.expect("nothing closes the semaphore")
}

/// Bytes that keep `guard` alive until the last copy of them is dropped.
pub(crate) fn guarded(bytes: impl Into<Bytes>, guard: impl Send + 'static) -> Bytes {
    struct Guarded<G>(Bytes, G);
    impl<G> AsRef<[u8]> for Guarded<G> {
        fn as_ref(&self) -> &[u8] {
            &self.0
        }
    }
    Bytes::from_owner(Guarded(bytes.into(), guard))
}

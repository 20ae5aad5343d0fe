//! The memory for blobs that are on their way to clients.
//!
//! Each message owns its part of a fixed budget until the last socket has taken it. So slow readers
//! can make others wait, but cannot make the server grow.

use std::sync::Arc;

use bytes::Bytes;
use prost::Message;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::SharedAnswers;
use crate::{LimitsConfig, error::CallResult};

/// Batches that are being read and compressed at once, each in about 1 MiB outside the budget.
const PACKERS: usize = 64;

pub(crate) struct Outflow {
    /// Has one half of the budget.
    pub shared: Arc<SharedAnswers>,
    /// The other half, in bytes, for answers that have one reader.
    private: Arc<Semaphore>,
    packers: Arc<Semaphore>,
    budget: usize,
}

impl Outflow {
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

    /// Whether a call is waiting for memory. The first in line takes all that is free.
    pub fn is_starved(&self) -> bool {
        self.private.available_permits() == 0
    }

    /// Runs `pack` off the async threads, and waits until the message that it makes fits the budget.
    pub async fn pack<P: Send + 'static>(
        &self,
        mut packer: P,
        pack: fn(&mut P) -> CallResult<Option<Vec<u8>>>,
    ) -> CallResult<Option<(Bytes, P)>> {
        let turn = acquire(&self.packers, 1).await;
        let packing = tokio::task::spawn_blocking(move || (pack(&mut packer), packer, turn));
        let (message, packer, _turn) = packing.await?;
        let Some(message) = message? else { return Ok(None) };
        let permit = acquire(&self.private, message.len()).await;
        Ok(Some((budgeted(message, permit), packer)))
    }
}

pub(super) async fn acquire(from: &Arc<Semaphore>, count: usize) -> OwnedSemaphorePermit {
    from.clone().acquire_many_owned(count as u32).await.expect("nothing closes the semaphore")
}

pub(super) fn budgeted(message: Vec<u8>, permit: OwnedSemaphorePermit) -> Bytes {
    struct Budgeted {
        message: Vec<u8>,
        _permit: OwnedSemaphorePermit,
    }
    impl AsRef<[u8]> for Budgeted {
        fn as_ref(&self) -> &[u8] {
            &self.message
        }
    }
    Bytes::from_owner(Budgeted { message, _permit: permit })
}

/// A message as gRPC sends it: a flag for "not compressed", its length, and then itself.
pub(crate) fn framed(message: &impl Message) -> Vec<u8> {
    let length = message.encoded_len();
    let mut bytes = Vec::with_capacity(5 + length);
    bytes.push(0);
    bytes.extend((length as u32).to_be_bytes());
    message.encode(&mut bytes).expect("a vector takes any message");
    bytes
}

//! The room that each file takes and when it was last used, which decide what is evicted next.
//!
//! Two things protect a file. A *pin* lasts until it is dropped, as for a tag. A *hold* lasts until
//! the publish that needs the file ends, and expires if the client never comes back.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use bytesize::ByteSize;
use preheat_proto::{Namespace, grpc::v1::StatsResponse};

use crate::store::{Address, Kind, StoreError, StoreResult, Time, address::Name};

const BLOCK: u64 = 4096;
/// What a file's entry adds to the size of its folder.
const FOLDER_ENTRY: u64 = 256;
/// What a namespace's folders take while they are nearly empty.
const FOLDERS: u64 = 7 * BLOCK;
/// When a hold expires.
const HOLD: Duration = Duration::from_secs(600);
/// A file's modification time tells the next start when it was used. It is set at most this often.
const USE_RESOLUTION: Duration = Duration::from_secs(600);

/// The room that a file of this length takes.
pub(super) fn cost(length: u64) -> u64 {
    length.next_multiple_of(BLOCK) + FOLDER_ENTRY
}

#[derive(Default)]
pub(super) struct Ledger {
    accounts: HashMap<Namespace, Account>,
    /// The room that the index takes.
    pub overhead: u64,
    /// Files whose modification times are due to be set.
    pub unsaved_uses: Vec<Address>,
    /// The time of the latest use. No two uses get the same time, because it is a map's key.
    clock: Time,
}

#[derive(Default)]
struct Account {
    files: HashMap<Name, File>,
    /// The files that are not pinned.
    by_use: BTreeMap<Time, Name>,
    /// How many pins each name has, whether or not its file is there.
    pins: HashMap<Name, u32>,
    /// The room that its files take, and that is reserved for files that are being written.
    bytes: u64,
    pinned_bytes: u64,
    reserved_bytes: u64,
}

#[derive(Clone, Copy)]
struct File {
    cost: u64,
    used: Time,
    /// What the file's modification time says, or soon will.
    saved_use: Time,
    held_until: Time,
}

impl Account {
    fn is_pinned(&self, name: Name) -> bool {
        name.kind == Kind::Tags || self.pins.contains_key(&name)
    }

    /// The room that no eviction frees.
    fn fixed_bytes(&self) -> u64 {
        self.pinned_bytes + self.reserved_bytes
    }

    fn put(&mut self, name: Name, file: File) {
        self.bytes += file.cost;
        if self.is_pinned(name) {
            self.pinned_bytes += file.cost;
        } else {
            self.by_use.insert(file.used, name);
        }
        self.files.insert(name, file);
    }

    fn take(&mut self, name: Name) -> Option<File> {
        let file = self.files.remove(&name)?;
        self.bytes -= file.cost;
        if self.by_use.remove(&file.used).is_none() {
            self.pinned_bytes -= file.cost;
        }
        Some(file)
    }

    fn least_recently_used(&self, now: Time) -> Option<(Time, Name)> {
        let mut uses = self.by_use.iter().map(|(&used, &name)| (used, name));
        uses.find(|(_, name)| self.files[name].held_until < now)
    }
}

impl Ledger {
    fn account(&mut self, namespace: &Namespace) -> &mut Account {
        self.accounts.entry(namespace.clone()).or_default()
    }

    fn tick(&mut self, time: Time) -> Time {
        self.clock = time.max(Time(self.clock.0 + 1));
        self.clock
    }

    pub fn total(&self) -> u64 {
        self.overhead + self.accounts.values().map(|account| account.bytes + FOLDERS).sum::<u64>()
    }

    pub fn contains(&self, Address { namespace, name }: &Address) -> bool {
        self.accounts.get(namespace).is_some_and(|account| account.files.contains_key(name))
    }

    pub fn addresses(&self, wanted: impl Fn(&Namespace, Kind) -> bool) -> Vec<Address> {
        let all = self
            .accounts
            .iter()
            .flat_map(|(n, account)| account.files.keys().map(move |name| (n, *name)));
        all.filter(|(namespace, name)| wanted(namespace, name.kind))
            .map(|(namespace, name)| Address { namespace: namespace.clone(), name })
            .collect()
    }

    pub fn namespaces(&self) -> Vec<Namespace> {
        self.accounts.keys().cloned().collect()
    }

    pub fn usage(&self, namespace: &Namespace) -> StatsResponse {
        let Some(account) = self.accounts.get(namespace) else { return StatsResponse::default() };
        let count = |kind| account.files.keys().filter(|name| name.kind == kind).count() as u64;
        let [blobs, programs, tags] = [Kind::Blobs, Kind::Programs, Kind::Tags].map(count);
        let Account { bytes, pinned_bytes, .. } = *account;
        StatsResponse { blobs, programs, tags, bytes, pinned_bytes, ..Default::default() }
    }

    /// Adds a file, in place of any with its name. It counts as used after all the others.
    pub fn insert(&mut self, Address { namespace, name }: &Address, cost: u64, used: Time) {
        let used = self.tick(used);
        let account = self.account(namespace);
        let held_until = account.take(*name).map(|old| old.held_until).unwrap_or_default();
        account.put(*name, File { cost, used, saved_use: used, held_until });
    }

    /// Gives the room that it took.
    pub fn remove(&mut self, Address { namespace, name }: &Address) -> Option<u64> {
        Some(self.accounts.get_mut(namespace)?.take(*name)?.cost)
    }

    /// Forgets a namespace that has nothing, and says whether it did.
    pub fn close_if_empty(&mut self, namespace: &Namespace) -> bool {
        let is_empty = |account: &Account| account.bytes == 0 && account.pins.is_empty();
        self.accounts.get(namespace).is_some_and(is_empty)
            && self.accounts.remove(namespace).is_some()
    }

    pub fn mark_used(&mut self, namespace: &Namespace, name: Name, now: Time) {
        let used = self.tick(now);
        let Some(account) = self.accounts.get_mut(namespace) else { return };
        let Some(mut file) = account.take(name) else { return };
        if file.saved_use + USE_RESOLUTION < used {
            file.saved_use = used;
            self.unsaved_uses.push(Address { namespace: namespace.clone(), name });
        }
        account.put(name, File { used, ..file });
    }

    /// Starts or ends a hold.
    pub fn hold(&mut self, namespace: &Namespace, name: Name, is_held: bool) {
        let file =
            self.accounts.get_mut(namespace).and_then(|account| account.files.get_mut(&name));
        if let Some(file) = file {
            file.held_until = if is_held { Time::now() + HOLD } else { Time::default() };
        }
    }

    /// Adds a pin to a name, or with -1 takes one away.
    pub fn pin(&mut self, namespace: &Namespace, name: Name, change: i32) {
        let account = self.account(namespace);
        let file = account.take(name);
        let pins = account.pins.remove(&name).unwrap_or(0).saturating_add_signed(change);
        account.pins.extend((pins > 0).then_some((name, pins)));
        file.into_iter().for_each(|file| account.put(name, file));
    }

    pub fn reserve(&mut self, namespace: &Namespace, bytes: u64) {
        let account = self.account(namespace);
        account.bytes += bytes;
        account.reserved_bytes += bytes;
    }

    pub fn unreserve(&mut self, namespace: &Namespace, bytes: u64) {
        let account = self.account(namespace);
        account.bytes -= bytes;
        account.reserved_bytes -= bytes;
    }

    /// The next file to evict so that `wanted` more bytes fit the quota. `None` once they do.
    pub fn next_over_quota(
        &self,
        namespace: &Namespace,
        wanted: u64,
        quota: u64,
    ) -> StoreResult<Option<Address>> {
        let account = self.accounts.get(namespace);
        if account.map_or(0, |account| account.bytes) + wanted <= quota {
            return Ok(None);
        }
        // Nothing is evicted for a file that could never fit.
        let account = account.filter(|account| account.fixed_bytes() + wanted <= quota);
        let oldest = account.and_then(|account| account.least_recently_used(Time::now()));
        let (_, name) =
            oldest.ok_or_else(|| StoreError::OverQuota(ByteSize(quota), namespace.clone()))?;
        Ok(Some(Address { namespace: namespace.clone(), name }))
    }

    /// Like [`Self::next_over_quota`], for all namespaces together.
    pub fn next_over_cap(&self, wanted: u64, cap: u64) -> StoreResult<Option<Address>> {
        if self.total() + wanted <= cap {
            return Ok(None);
        }
        let fixed: u64 = self.accounts.values().map(Account::fixed_bytes).sum();
        if wanted > 0 && self.overhead + fixed + wanted > cap {
            return Err(StoreError::OverCap(ByteSize(cap)));
        }
        let now = Time::now();
        let oldest = (self.accounts.iter())
            .filter_map(|(namespace, account)| Some((namespace, account.least_recently_used(now)?)))
            .min_by_key(|(_, (used, _))| *used);
        let (namespace, (_, name)) = oldest.ok_or(StoreError::OverCap(ByteSize(cap)))?;
        Ok(Some(Address { namespace: namespace.clone(), name }))
    }
}

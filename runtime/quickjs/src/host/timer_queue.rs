//! A queue of items ordered by due time, then by when they were queued. It reads no clock.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

/// Names a timer for its whole life, however often it is queued. Later timers have higher ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Hash)]
pub struct TimerId(pub u64);

impl TimerId {
    /// As the `since` of a query, this leaves no timer out.
    pub const FIRST: Self = Self(0);
}

/// A position in the queue's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    due: Instant,
    sequence: u64,
}

struct Entry<T> {
    position: Position,
    keeps_alive: bool,
    item: T,
}

pub struct TimerQueue<T> {
    order: BTreeMap<Position, TimerId>,
    entries: HashMap<TimerId, Entry<T>>,
    /// How many items have ever been queued.
    queued: u64,
    keeping_alive: usize,
}

impl<T> Default for TimerQueue<T> {
    fn default() -> Self {
        Self { order: BTreeMap::new(), entries: HashMap::new(), queued: 0, keeping_alive: 0 }
    }
}

impl<T> TimerQueue<T> {
    /// Queues an item, in place of any with the same id.
    pub fn insert(&mut self, id: TimerId, due: Instant, keeps_alive: bool, item: T) {
        self.remove(id);
        let position = self.cutoff(due);
        self.queued += 1;
        self.keeping_alive += usize::from(keeps_alive);
        self.order.insert(position, id);
        self.entries.insert(id, Entry { position, keeps_alive, item });
    }

    pub fn get(&self, id: TimerId) -> Option<&T> {
        self.entries.get(&id).map(|entry| &entry.item)
    }

    pub fn remove(&mut self, id: TimerId) -> Option<T> {
        let entry = self.entries.remove(&id)?;
        self.order.remove(&entry.position);
        self.keeping_alive -= usize::from(entry.keeps_alive);
        Some(entry.item)
    }

    pub fn set_keeps_alive(&mut self, id: TimerId, keeps_alive: bool) {
        if let Some(entry) = self.entries.get_mut(&id) {
            self.keeping_alive -= usize::from(entry.keeps_alive);
            self.keeping_alive += usize::from(keeps_alive);
            entry.keeps_alive = keeps_alive;
        }
    }

    /// Whether any item from `since` on keeps the event loop alive.
    pub fn keeps_alive(&self, since: TimerId) -> bool {
        self.keeping_alive > 0
            && (since == TimerId::FIRST
                || self.entries.iter().any(|(id, entry)| entry.keeps_alive && *id >= since))
    }

    fn first(&self, since: TimerId) -> Option<(&Position, &TimerId)> {
        self.order.iter().find(|(_, id)| **id >= since)
    }

    pub fn next_due(&self, since: TimerId) -> Option<Instant> {
        self.first(since).map(|(position, _)| position.due)
    }

    pub fn items(&self) -> impl Iterator<Item = &T> {
        self.entries.values().map(|entry| &entry.item)
    }

    /// The position after every item that is already queued and is due by `now`.
    pub fn cutoff(&self, now: Instant) -> Position {
        Position { due: now, sequence: self.queued }
    }

    pub fn pop_before(&mut self, cutoff: Position, since: TimerId) -> Option<T> {
        let (_, &id) = self.first(since).filter(|(first, _)| **first < cutoff)?;
        self.remove(id)
    }
}

#[cfg(test)]
mod tests {
    use std::iter;
    use std::time::Duration;

    use super::*;

    fn queue_of(start: Instant, delays: &[u64]) -> TimerQueue<u64> {
        let mut queue = TimerQueue::default();
        for (id, &delay) in (0..).zip(delays) {
            queue.insert(TimerId(id), start + Duration::from_millis(delay), true, id);
        }
        queue
    }

    fn pop_all(queue: &mut TimerQueue<u64>, cutoff: Position) -> Vec<u64> {
        iter::from_fn(|| queue.pop_before(cutoff, TimerId::FIRST)).collect()
    }

    #[test]
    fn due_items_leave_by_time_then_in_the_order_they_were_queued() {
        let start = Instant::now();
        let mut queue = queue_of(start, &[5, 1, 9, 5, 1]);
        let cutoff = queue.cutoff(start + Duration::from_millis(5));
        assert_eq!(pop_all(&mut queue, cutoff), [1, 4, 0, 3]);
        assert_eq!(queue.next_due(TimerId::FIRST), Some(start + Duration::from_millis(9)));
    }

    #[test]
    fn an_item_queued_again_after_the_cutoff_waits_even_if_the_clock_stood_still() {
        let start = Instant::now();
        let mut queue = queue_of(start, &[0, 0]);
        let cutoff = queue.cutoff(start);
        queue.insert(TimerId(0), start, true, 0);
        assert_eq!(pop_all(&mut queue, cutoff), [1]);
        let cutoff = queue.cutoff(start);
        assert_eq!(pop_all(&mut queue, cutoff), [0]);
    }

    #[test]
    fn only_referenced_items_keep_the_queue_alive() {
        let mut queue = queue_of(Instant::now(), &[1, 2]);
        queue.set_keeps_alive(TimerId(0), false);
        queue.set_keeps_alive(TimerId(0), false);
        assert!(queue.keeps_alive(TimerId::FIRST));
        queue.remove(TimerId(1));
        assert!(!queue.keeps_alive(TimerId::FIRST));
        queue.set_keeps_alive(TimerId(0), true);
        assert!(queue.keeps_alive(TimerId::FIRST));
    }
}

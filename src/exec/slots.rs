//! The limit on how many programs run at once, however many threads and requests share the executor.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::sync::lock;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// How soon a thread that waits for a slot notices that it was cancelled.
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Slots go to threads. The programs of one thread take turns, as a solution and its interactor do,
/// so they share a slot, and a thread that holds one can never wait for itself.
pub struct Slots {
    capacity: usize,
    /// Each thread that holds a slot, with the number of its programs.
    holders: Mutex<Vec<(ThreadId, usize)>>,
    released: Condvar,
}

pub struct Slot<'a> {
    slots: &'a Slots,
    holder: ThreadId,
}

impl Slots {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, holders: Mutex::default(), released: Condvar::new() }
    }

    pub fn acquire(&self, cancel: &Cancel) -> Result<Slot<'_>> {
        let holder = thread::current().id();
        let mut holders = lock(&self.holders);
        loop {
            cancel.check()?;
            if let Some((_, programs)) = holders.iter_mut().find(|(id, _)| *id == holder) {
                *programs += 1;
                return Ok(Slot { slots: self, holder });
            }
            if holders.len() < self.capacity {
                holders.push((holder, 1));
                return Ok(Slot { slots: self, holder });
            }
            let waited = self.released.wait_timeout(holders, CANCEL_CHECK_INTERVAL);
            holders = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut holders = lock(&self.slots.holders);
        if let Some((_, programs)) = holders.iter_mut().find(|(id, _)| *id == self.holder) {
            *programs -= 1;
        }
        holders.retain(|(_, programs)| *programs > 0);
        self.slots.released.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;
    use std::sync::atomic::{AtomicUsize, Ordering};

    #[test]
    fn no_more_threads_run_at_once_than_there_are_slots() {
        let slots = Slots::new(2);
        let cancel = Cancel::new().unwrap();
        let running = AtomicUsize::new(0);
        let work = || {
            let _solution = slots.acquire(&cancel).unwrap();
            let _interactor = slots.acquire(&cancel).unwrap();
            assert!(running.fetch_add(1, Ordering::SeqCst) < 2);
            thread::sleep(Duration::from_millis(2));
            running.fetch_sub(1, Ordering::SeqCst);
        };
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(work))));
    }

    #[test]
    fn a_waiting_request_can_be_cancelled() {
        let slots = Slots::new(1);
        let request = Cancel::new().unwrap();
        let _held = slots.acquire(&request).unwrap();
        thread::scope(|scope| {
            let waiter = scope.spawn(|| slots.acquire(&request).err().map(|error| error.kind()));
            request.cancel();
            assert_eq!(waiter.join().unwrap(), Some(ErrorKind::Interrupted));
        });
    }
}

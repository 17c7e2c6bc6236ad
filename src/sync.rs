//! Sharing between threads.

use crate::error::Result;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Locks `mutex`. A panic elsewhere reaches the caller when its thread is joined, not here.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Wakes threads that wait for work. It counts its rings, so that none is missed between looking
/// for work and waiting.
#[derive(Default)]
pub struct Bell {
    rings: Mutex<u64>,
    rung: Condvar,
}

impl Bell {
    pub fn count(&self) -> u64 {
        *lock(&self.rings)
    }

    pub fn ring(&self) {
        *lock(&self.rings) += 1;
        self.rung.notify_all();
    }

    /// Returns when it has rung more than `count` times, or after `timeout`.
    pub fn wait_past(&self, count: u64, timeout: Duration) {
        drop(self.rung.wait_timeout_while(lock(&self.rings), timeout, |rings| *rings == count));
    }
}

/// Values that are each made by the first thread to ask, while the others wait for it.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<Mutex<Option<V>>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    /// An error is not kept, so the next caller tries again.
    pub fn get(&self, key: &K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        let slot = lock(&self.0).entry(key.clone()).or_default().clone();
        let mut slot = lock(&slot);
        if let Some(value) = &*slot {
            return Ok(value.clone());
        }
        Ok(slot.insert(make()?).clone())
    }

    /// Drops the values for which `is_stale` holds, and says whether there were any.
    pub fn forget_if(&self, is_stale: impl Fn(&V) -> bool) -> bool {
        let slots: Vec<_> = lock(&self.0).values().cloned().collect();
        let mut has_forgotten = false;
        for slot in slots {
            has_forgotten |= lock(&slot).take_if(|value| is_stale(value)).is_some();
        }
        has_forgotten
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    #[test]
    fn a_value_is_kept_until_it_is_stale_and_an_error_is_not() {
        let memo = Memo::default();
        assert!(memo.get(&"key", || Err(Error::machine("full disk"))).is_err());
        assert_eq!(memo.get(&"key", || Ok(1)).unwrap(), 1);
        assert!(!memo.forget_if(|value| *value != 1));
        assert_eq!(memo.get(&"key", || Ok(2)).unwrap(), 1);
        assert!(memo.forget_if(|value| *value == 1));
        assert_eq!(memo.get(&"key", || Ok(3)).unwrap(), 3);
    }
}

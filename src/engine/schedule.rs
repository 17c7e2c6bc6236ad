//! Does numbered work on several threads, and hands the results over in order.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::os;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Work that ends sooner than this would not repay the start of more launchers.
const SOLO: Duration = Duration::from_millis(10);

/// Calls `work` for each number below `count`, and `deliver` on this thread in numerical order.
/// A break or an error cancels the work that comes after it.
pub fn in_order<T: Send>(
    count: usize,
    jobs: usize,
    cancel: &Cancel,
    work: impl Fn(usize, &Cancel) -> Result<T> + Sync,
    mut deliver: impl FnMut(usize, T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let jobs = jobs.min(count);
    if jobs <= 1 {
        return one_by_one(count, cancel, work, deliver);
    }
    let stop = cancel.child()?;
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    let worker = |sender: mpsc::Sender<_>| loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        if index >= count
            || stop.is_cancelled()
            || sender.send((index, work(index, &stop))).is_err()
        {
            return;
        }
    };
    std::thread::scope(|scope| {
        // If the system refuses a thread, the work goes on with fewer.
        let start_worker = |sender: &mpsc::Sender<_>| {
            let sender = sender.clone();
            os::spawn_scoped(scope, move || worker(sender)).is_ok()
        };
        if !start_worker(&sender) {
            return one_by_one(count, cancel, &work, deliver);
        }
        let started = Instant::now();
        // Kept until the other workers are started.
        let mut spare_sender = Some(sender);
        let mut early: BTreeMap<usize, Result<T>> = BTreeMap::new();
        let mut collect = || {
            for wanted in 0..count {
                let result = loop {
                    if let Some(result) = early.remove(&wanted) {
                        break result;
                    }
                    let mut timeout = Duration::MAX;
                    if started.elapsed() < SOLO {
                        timeout = SOLO.saturating_sub(started.elapsed());
                    } else if let Some(sender) = spare_sender.take() {
                        for _ in 1..jobs {
                            start_worker(&sender);
                        }
                    }
                    match receiver.recv_timeout(timeout) {
                        Ok((index, result)) => drop(early.insert(index, result)),
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => return cancel.check(),
                    }
                };
                if deliver(wanted, result?)?.is_break() {
                    break;
                }
            }
            Ok(())
        };
        let result = collect();
        stop.cancel();
        result
    })
}

fn one_by_one<T>(
    count: usize,
    cancel: &Cancel,
    work: impl Fn(usize, &Cancel) -> Result<T>,
    mut deliver: impl FnMut(usize, T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    for index in 0..count {
        cancel.check()?;
        if deliver(index, work(index, cancel)?)?.is_break() {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;

    #[test]
    fn results_arrive_in_order_when_work_ends_out_of_it() {
        let (barrier, mut seen) = (Barrier::new(2), Vec::new());
        // The first piece cannot end until the last has been reached.
        let work = |index, _: &Cancel| {
            Ok(matches!(index, 0 | 9).then(|| barrier.wait()).map_or(index, |_| index))
        };
        let deliver = |_, value| {
            seen.push(value);
            Ok(ControlFlow::Continue(()))
        };
        in_order(10, 2, &Cancel::new().unwrap(), work, deliver).unwrap();
        assert_eq!(seen, (0..10).collect::<Vec<_>>());
    }

    #[test]
    fn a_break_ends_endless_work() {
        let mut last = 0;
        let deliver = |index, ()| {
            last = index;
            Ok(if index == 5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        in_order(usize::MAX, 3, &Cancel::new().unwrap(), |_, _| Ok(()), deliver).unwrap();
        assert_eq!(last, 5);
    }
}

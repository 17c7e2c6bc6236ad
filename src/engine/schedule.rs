//! Does numbered work on several threads, and hands the results over in order.

use crate::cancel::Cancel;
use crate::error::Result;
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
        for index in 0..count {
            cancel.check()?;
            if deliver(index, work(index, cancel)?)?.is_break() {
                break;
            }
        }
        return Ok(());
    }
    let (stop, next) = (cancel.child()?, AtomicUsize::new(0));
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        let hire = |sender: mpsc::Sender<_>| {
            let (stop, next, work) = (&stop, &next, &work);
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if index >= count
                        || stop.is_cancelled()
                        || sender.send((index, work(index, stop))).is_err()
                    {
                        return;
                    }
                }
            });
        };
        hire(sender.clone());
        let (mut spare, started) = (Some(sender), Instant::now());
        let mut early: BTreeMap<usize, Result<T>> = BTreeMap::new();
        let mut collect = || {
            for wanted in 0..count {
                let result = loop {
                    if let Some(result) = early.remove(&wanted) {
                        break result;
                    }
                    if let Some(sender) = spare.take_if(|_| started.elapsed() >= SOLO) {
                        (1..jobs).for_each(|_| hire(sender.clone()));
                    }
                    let patience = if spare.is_some() {
                        SOLO.saturating_sub(started.elapsed())
                    } else {
                        Duration::MAX
                    };
                    match receiver.recv_timeout(patience) {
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

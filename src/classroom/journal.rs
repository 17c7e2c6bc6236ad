//! The students finished so far, a line of JSON each, from which an interrupted run goes on.

use super::{Outcome, Sheet};
use crate::error::{Context, Error, Result};
use crate::os::files::create_private_folder;
use crate::sync::lock;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Record<S> {
    version: u32,
    /// Of the checks and the submission.
    digest: String,
    sheet: S,
}

/// Cancels a student's earlier record.
#[derive(Serialize, Deserialize)]
struct Withdrawal {
    withdrawn: String,
}

pub struct Journal {
    path: PathBuf,
    file: Mutex<File>,
    /// From earlier runs, by student.
    earlier: Mutex<HashMap<String, Record<Sheet>>>,
    /// The students whom this run has recorded with a failed check, and when.
    failures: Mutex<Vec<(String, Instant)>>,
}

impl Journal {
    pub fn open(path: &Path, restarts: bool) -> Result<Self> {
        create_private_folder(&path.with_file_name("")).at(path)?;
        let mut file = File::options().read(true).append(true).create(true).open(path).at(path)?;
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::new("another judge is grading the same students on this problem"));
        }
        if restarts {
            file.set_len(0).at(path)?;
        }
        let mut earlier = HashMap::new();
        for line in BufReader::new(&file).split(b'\n') {
            let line = line.at(path)?;
            // A line cut short by a crash is neither, and costs only that student's result.
            if let Ok(record) = serde_json::from_slice::<Record<Sheet>>(&line) {
                if record.version == VERSION {
                    earlier.insert(record.sheet.student.clone(), record);
                }
            } else if let Ok(Withdrawal { withdrawn }) = serde_json::from_slice(&line) {
                earlier.remove(&withdrawn);
            }
        }
        // Ends any such line, so that it does not spoil the next.
        file.write_all(b"\n").at(path)?;
        Ok(Self {
            path: path.into(),
            file: Mutex::new(file),
            earlier: Mutex::new(earlier),
            failures: Mutex::default(),
        })
    }

    /// The student's result, if it was reached with the same checks and the same files.
    pub fn recall(&self, student: &str, digest: &str) -> Option<Sheet> {
        let record = lock(&self.earlier).remove(student)?;
        if record.digest == digest { Some(record.sheet) } else { None }
    }

    pub fn record(&self, digest: String, sheet: &Sheet) -> Result<()> {
        if sheet.tally(Outcome::Failed) > 0 {
            lock(&self.failures).push((sheet.student.clone(), Instant::now()));
        }
        self.append(&Record { version: VERSION, digest, sheet })
    }

    /// Takes back each result with a failed check that was recorded within the last `period`.
    pub fn withdraw_recent_failures(&self, period: Duration) -> Result<()> {
        for (student, recorded) in lock(&self.failures).drain(..) {
            if recorded.elapsed() < period {
                self.append(&Withdrawal { withdrawn: student })?;
            }
        }
        Ok(())
    }

    fn append(&self, value: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(value).at(&self.path)?;
        line.push(b'\n');
        lock(&self.file).write_all(&line).at(&self.path)
    }

    pub fn discard(self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classroom::failure::Failure;
    use crate::classroom::{CheckEvidence, CheckResult};
    use crate::compare::Rules;
    use crate::model::Settings;

    fn sheet(student: &str, status: Outcome) -> Sheet {
        Sheet::new(student, "", &[], vec![CheckResult::unrun(status, "why".into())])
    }

    /// The journal as the next run finds it, after `write`.
    fn reopened(write: impl FnOnce(&Journal)) -> Journal {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let journal = Journal::open(&path, false).unwrap();
        write(&journal);
        // A copy, since a child that another test is starting may still hold the lock.
        let copy = folder.path().join("copy");
        fs::copy(&path, &copy).unwrap();
        Journal::open(&copy, false).unwrap()
    }

    #[test]
    fn only_recent_failures_are_withdrawn() {
        let journal = reopened(|journal| {
            journal.record("d".into(), &sheet("early", Outcome::Failed)).unwrap();
            journal.withdraw_recent_failures(Duration::ZERO).unwrap();
            journal.record("d".into(), &sheet("late", Outcome::Failed)).unwrap();
            journal.record("d".into(), &sheet("right", Outcome::Passed)).unwrap();
            journal.withdraw_recent_failures(Duration::MAX).unwrap();
        });
        assert!(journal.recall("early", "d").is_some());
        assert!(journal.recall("late", "d").is_none());
        assert!(journal.recall("right", "d").is_some());
    }

    #[test]
    fn evidence_comes_back_as_data() {
        let rules = Rules::of(&Settings::default());
        let failure = Failure::between(b"1\n", b"\xff\n", "output", &rules).unwrap();
        let mut failed = sheet("a", Outcome::Failed);
        failed.checks[0].cause.as_mut().unwrap().evidence = failure.evidence.clone();
        let journal = reopened(|journal| journal.record("d".into(), &failed).unwrap());
        let cause = journal.recall("a", "d").unwrap().checks.remove(0).cause.unwrap();
        match (&cause.evidence[..], &failure.evidence[..]) {
            (
                [CheckEvidence::Difference { difference: read, .. }],
                [CheckEvidence::Difference { difference: written, .. }],
            ) => assert_eq!(read, written),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_record_with_drawn_lines_is_still_read() {
        let record = serde_json::json!({"version": 1, "digest": "d", "sheet": {
            "student": "a", "submission": "a.c", "score": 0.0, "reason": "it: why",
            "checks": [{
                "status": "failed", "reason": "why", "hint": null, "expected": null, "actual": null,
                "details": [[["faint", "$ "], ["strong", "./a"]]],
            }],
        }});
        let journal = reopened(|journal| journal.append(&record).unwrap());
        let cause = journal.recall("a", "d").unwrap().checks.remove(0).cause.unwrap();
        assert_eq!(cause.drawn_lines[0][1], ("strong".into(), "./a".into()));
    }
}

//! The students finished so far, a line of JSON each, from which an interrupted run goes on.

use super::Sheet;
use crate::error::{Context, Error, Result};
use crate::sync::lock;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Record<S> {
    version: u32,
    /// Of the checks and the submission.
    digest: String,
    sheet: S,
}

pub struct Journal {
    path: PathBuf,
    file: Mutex<File>,
    earlier: Mutex<HashMap<String, Record<Sheet>>>,
}

impl Journal {
    pub fn open(path: &Path, restarts: bool) -> Result<Self> {
        DirBuilder::new().recursive(true).mode(0o700).create(path.with_file_name("")).at(path)?;
        let mut file = File::options().read(true).append(true).create(true).open(path).at(path)?;
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::new("another judge is grading the same students on this problem"));
        }
        if restarts {
            file.set_len(0).at(path)?;
        }
        let mut earlier = HashMap::new();
        for line in BufReader::new(&file).split(b'\n') {
            // A line cut short by a crash costs only that student's result.
            let record = serde_json::from_slice::<Record<Sheet>>(&line.at(path)?).ok();
            let record = record.filter(|record| record.version == VERSION);
            earlier.extend(record.map(|record| (record.sheet.student.clone(), record)));
        }
        file.write_all(b"\n").at(path)?;
        Ok(Self { path: path.into(), file: Mutex::new(file), earlier: Mutex::new(earlier) })
    }

    /// The student's result, if it was reached with the same checks and the same files.
    pub fn recall(&self, student: &str, digest: &str) -> Option<Sheet> {
        let record = lock(&self.earlier).remove(student)?;
        (record.digest == digest).then_some(record.sheet)
    }

    pub fn record(&self, digest: String, sheet: &Sheet) -> Result<()> {
        let mut line =
            serde_json::to_vec(&Record { version: VERSION, digest, sheet }).at(&self.path)?;
        line.push(b'\n');
        lock(&self.file).write_all(&line).at(&self.path)
    }

    pub fn discard(self) {
        let _ = fs::remove_file(&self.path);
    }
}

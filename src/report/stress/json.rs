//! The JSON of a stress test.

use crate::model::Verdict;
use crate::stress::{Reduction, Saved, SetupFault, ShrinkOutcome};
use serde::Serialize;
use std::path::Path;

/// The JSON's `failure`.
#[derive(Serialize)]
pub struct FailureJson {
    pub seed: Option<u64>,
    pub size: Option<u64>,
    verdict: Verdict,
    message: Option<String>,
    input: Option<String>,
    path: Option<String>,
    original_path: Option<String>,
    original_bytes: Option<usize>,
    validated: bool,
    shrinking: ShrinkOutcome,
}

impl FailureJson {
    pub fn of_fault(fault: &SetupFault, input: Option<&[u8]>) -> Self {
        Self {
            seed: None,
            size: None,
            verdict: fault.verdict,
            message: Some(fault.message.clone()),
            input: input.map(|input| String::from_utf8_lossy(input).into()),
            path: None,
            original_path: None,
            original_bytes: input.map(<[u8]>::len),
            validated: false,
            shrinking: ShrinkOutcome::Skipped,
        }
    }

    pub fn of(reduction: &Reduction, saved: Option<&Saved>, validated: bool) -> Self {
        let best = &reduction.best;
        let original = saved.and_then(|saved| saved.original.as_deref());
        Self {
            seed: None,
            size: None,
            verdict: best.result.verdict,
            message: best.result.message.clone(),
            input: Some(String::from_utf8_lossy(&best.input).into()),
            path: saved.map(|saved| saved.input.display().to_string()),
            original_path: original.map(|path| path.display().to_string()),
            original_bytes: Some(reduction.original.input.len()),
            validated,
            shrinking: reduction.outcome,
        }
    }

    /// The original was the user's own file, and is the case itself if nothing new was saved.
    pub fn was_read_from(&mut self, path: &Path) {
        let path = path.display().to_string();
        self.path.get_or_insert_with(|| path.clone());
        self.original_path = Some(path);
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }
}

#[derive(Serialize)]
pub struct StressJson {
    pub tried: u64,
    pub failure: Option<FailureJson>,
    /// The description that was guessed from the samples, if one was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<String>,
}

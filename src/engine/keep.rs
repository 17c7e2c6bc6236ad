//! Saves a case's whole texts in the cache, where a person or an editor can open them.

use crate::cache::{Cache, sha256};
use crate::evaluate::{CaseFile, Evaluation};
use crate::exec::Blob;
use crate::model::{Case, CaseResult, Data};
use std::path::PathBuf;

/// What one run wrote.
pub struct Written {
    pub output: Option<Blob>,
    pub stderr: Blob,
    pub dialogue: Option<Blob>,
}

impl Written {
    pub fn split(evaluation: Evaluation) -> (CaseResult, Self) {
        let Evaluation { result, completed, output, dialogue } = evaluation;
        (result, Self { output, stderr: completed.whole_stderr(), dialogue })
    }

    /// Saves the texts, and notes in `result`'s evidence where they are.
    pub fn keep(&self, cache: &Cache, case: &Case, result: &mut CaseResult) {
        let Some(evidence) = &mut result.evidence else { return };
        let store = |name: &str, text: Option<&Blob>| store_text(cache, name, text?);
        evidence.output_path = store("output.txt", self.output.as_ref());
        evidence.stderr_path = store("stderr.txt", Some(&self.stderr));
        evidence.dialogue_path = store("dialogue.txt", self.dialogue.as_ref());
        // Some formats hold their cases inside one file of their own.
        let inline = |data: &Data| CaseFile::open(data, false).ok()?.blob().ok();
        if evidence.input_path.is_none() {
            evidence.input_path = store("input.txt", inline(&case.input).as_ref());
        }
        if evidence.answer_path.is_none() {
            let answer = case.answer.as_ref().and_then(inline);
            evidence.answer_path = store("answer.txt", answer.as_ref());
        }
    }
}

/// The file that now holds `text`, unless it is empty. A full disk costs the copy, not the verdict.
pub fn store_text(cache: &Cache, name: &str, text: &Blob) -> Option<PathBuf> {
    if text.size() == 0 {
        return None;
    }
    let digest = sha256(text.reader()).ok()?;
    let kind = name.trim_end_matches(".txt");
    let entry = cache.store_file(kind, &digest[..16], name, text.reader());
    Some(entry.ok()?.path().join(name))
}

//! Runs a problem's input validators.

use super::Session;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::evaluate::{BatchRun, CaseFile, exceeded, files_in_folders};
use crate::exec::{Completed, Exit};
use crate::model::{CaseOptions, Data, Limits};
use crate::spec::Spacing;

const VALIDATOR_LIMITS: Limits = Limits::new(60, 2048, 64);
const MAX_MESSAGE_BYTES: u64 = 2000;
const TESTLIB_VALID: i32 = 0;
const ICPC_VALID: i32 = 42;

impl Session<'_> {
    /// The message of the first validator that refuses `input`, or `None` if it is valid.
    /// The validators whose indices are in `skipped` are not run.
    pub fn validate_input(
        &self,
        input: &Data,
        case_options: &CaseOptions,
        skipped: &[usize],
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let validators = &self.problem.validators;
        let mut calls = validator_calls(validators.len(), case_options);
        calls.retain(|(index, _)| !skipped.contains(index));
        if calls.is_empty() {
            return Ok(None);
        }
        let input = CaseFile::open(input, self.settings.cleans_under(case_options))?.blob()?;
        let files = files_in_folders(case_options.files.as_slice())?;
        for (index, arguments) in calls {
            if validators[index].is_description() {
                let description = self.description(&validators[index])?;
                match description.validate(&input.to_vec()?, Spacing::Strict) {
                    Ok(()) => continue,
                    Err(refusal) => return Ok(Some(refusal.to_string())),
                }
            }
            let validator = self.helper(&validators[index])?;
            let run = BatchRun::new(&validator, arguments, VALIDATOR_LIMITS);
            let (completed, _) =
                run.with_files(&files).stdin(input.clone()).run(self.host, cancel)?;
            // A command, such as checktestdata, knows nothing of the format's status.
            let valid_status = validators[index].path().and(case_options.valid_status);
            if let Some(message) = refusal(&completed, valid_status)? {
                validator.require_intact()?;
                return Ok(Some(message));
            }
        }
        Ok(None)
    }
}

/// Each validator's index and arguments: first the calls that the case lists, then the other validators.
fn validator_calls(count: usize, case_options: &CaseOptions) -> Vec<(usize, &[String])> {
    let listed = case_options.validations.iter().filter(|(index, _)| *index < count);
    let mut calls: Vec<(usize, &[String])> =
        listed.map(|(index, arguments)| (*index, &arguments[..])).collect();
    for index in 0..count {
        if calls.iter().all(|(called, _)| *called != index) {
            calls.push((index, &[]));
        }
    }
    calls
}

fn refusal(completed: &Completed, valid_status: Option<i32>) -> Result<Option<String>> {
    if let Some(limit) = exceeded(completed) {
        return Ok(Some(format!("the validator {}", limit.message.unwrap_or_default())));
    }
    let is_valid = match valid_status {
        Some(status) => completed.exit == Exit::Exited(status),
        None => matches!(completed.exit, Exit::Exited(TESTLIB_VALID | ICPC_VALID)),
    };
    if is_valid {
        return Ok(None);
    }
    let stdout = completed.stdout.head(MAX_MESSAGE_BYTES)?;
    let messages = [
        completed.stderr_text(),
        String::from_utf8_lossy(&stdout).trim().into(),
        format!("the validator {}", completed.exit),
    ];
    Ok(messages.into_iter().find(|message| !message.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_that_names_its_status_accepts_no_other() {
        let judged = |status, stderr, valid_status| {
            refusal(&Completed::for_test(Exit::Exited(status), stderr), valid_status).unwrap()
        };
        assert_eq!(judged(0, "", None), None);
        assert_eq!(judged(42, "", None), None);
        assert_eq!(judged(1, "too large\n", None).unwrap(), "too large");
        assert_eq!(judged(0, "", Some(42)).unwrap(), "the validator exited with status 0");
    }
}

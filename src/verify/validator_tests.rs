//! Tries a problem's validators and checker on the inputs and outputs that it keeps for that.

use super::Findings;
use crate::engine::Session;
use crate::error::Result;
use crate::evaluate::Evaluator;
use crate::model::{Data, ValidatorTest, Verdict};

pub fn check(
    session: &Session,
    skipped_validators: &[usize],
    findings: &mut Findings,
) -> Result<()> {
    let tests = &session.problem.validator_tests;
    if tests.is_empty() {
        return Ok(());
    }
    // A checker that does not build is reported with the solutions.
    let Ok(evaluator) = session.evaluator()? else { return Ok(()) };
    for test in tests {
        let fault = match &test.output {
            Some(output) => test_checker(session, &evaluator, test, output),
            None => test_validators(session, test, skipped_validators),
        };
        match fault {
            Ok(None) => {}
            Ok(Some(fault)) => findings.faults.push(format!("{} {fault}", test.case.name)),
            Err(error) => findings.add_error(error)?,
        }
    }
    Ok(())
}

/// The fault, if there is one, as a phrase to follow the test's name.
fn test_validators(
    session: &Session,
    test: &ValidatorTest,
    skipped: &[usize],
) -> Result<Option<String>> {
    let problem = session.problem;
    let options = session.settings.options_of(&test.case);
    // A validator that was not run might have refused it.
    let are_all_run =
        skipped.is_empty() && !problem.validators.is_empty() && !problem.has_unrun_validators;
    Ok(match session.validate_input(&test.case.input, options, skipped, session.cancel)? {
        Some(refusal) if test.should_pass => Some(format!("should be valid, but: {refusal}")),
        None if !test.should_pass && are_all_run => {
            Some("should be invalid, but every validator passes it".into())
        }
        _ => None,
    })
}

fn test_checker(
    session: &Session,
    evaluator: &Evaluator,
    test: &ValidatorTest,
    output: &Data,
) -> Result<Option<String>> {
    if evaluator.interactor.is_some() && evaluator.checker.is_none() {
        return Ok(None);
    }
    let judgement = evaluator.check(&test.case, output, session.cancel)?;
    let expected = if test.should_pass { Verdict::Accepted } else { Verdict::WrongAnswer };
    if judgement.verdict == expected {
        return Ok(None);
    }
    let message = judgement.message.map_or(String::new(), |text| format!(": {text}"));
    Ok(Some(format!("should get {expected}, but got {}{message}", judgement.verdict)))
}

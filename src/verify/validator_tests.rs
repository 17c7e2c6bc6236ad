//! Tries a problem's validators and checker on the inputs and outputs that it keeps for that.

use super::{Findings, cases};
use crate::engine::Session;
use crate::error::{ErrorKind, Result};
use crate::evaluate::Evaluator;
use crate::model::{ValidatorTest, Verdict};

pub fn check(session: &Session, findings: &mut Findings) -> Result<()> {
    let validator_tests = &session.problem.validator_tests;
    // A checker that does not build is reported with the solutions.
    let Some(Ok(evaluator)) =
        (!validator_tests.is_empty()).then(|| session.evaluator()).transpose()?
    else {
        return Ok(());
    };
    let unusable = cases::unusable_validators(session, &mut Findings::default(), &mut |_| {})?;
    for test in validator_tests {
        match surprise(session, &evaluator, test, &unusable) {
            Ok(None) => {}
            Ok(Some(words)) => findings.faults.push(format!("{} {words}", test.case.name)),
            Err(error) if error.kind() != ErrorKind::Other => return Err(error),
            Err(error) if findings.faults.contains(&error.to_string()) => {}
            Err(error) => findings.faults.push(error.to_string()),
        }
    }
    Ok(())
}

fn surprise(
    session: &Session,
    evaluator: &Evaluator,
    test: &ValidatorTest,
    unusable: &[usize],
) -> Result<Option<String>> {
    let (case, cancel, validators) = (&test.case, session.cancel, session.problem.validators.len());
    let Some(output) = &test.output else {
        let case_options = session.settings.options_of(case);
        // A validator that was not run might have refused it.
        let are_all_run =
            unusable.is_empty() && validators > 0 && !session.problem.has_unrun_validators;
        return Ok(
            match cases::objection_under(session, &case.input, case_options, unusable, cancel)? {
                Some(words) if test.should_pass => Some(format!("should be valid, but: {words}")),
                None if !test.should_pass && are_all_run => {
                    Some("should be invalid, but every validator passes it".into())
                }
                _ => None,
            },
        );
    };
    if evaluator.interactor.is_some() && evaluator.checker.is_none() {
        return Ok(None);
    }
    let judgement = evaluator.check(case, output, cancel)?;
    let wanted = if test.should_pass { Verdict::Accepted } else { Verdict::WrongAnswer };
    let words = judgement.message.map_or(String::new(), |text| format!(": {text}"));
    Ok((judgement.verdict != wanted)
        .then(|| format!("should get {wanted}, but got {}{words}", judgement.verdict)))
}

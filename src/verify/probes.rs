//! Tries a problem's validators and checker on the inputs and outputs that it keeps for that.

use super::{Findings, cases};
use crate::engine::Session;
use crate::error::{ErrorKind, Result};
use crate::model::{Probe, Verdict};
use crate::trial::Referee;

pub fn check(session: &Session, findings: &mut Findings) -> Result<()> {
    let probes = &session.problem.probes;
    // A checker that does not build is reported with the solutions.
    let Some(Ok(referee)) = (!probes.is_empty()).then(|| session.referee()).transpose()? else {
        return Ok(());
    };
    let unusable = cases::unusable_validators(session, &mut Findings::default(), &mut |_| {})?;
    for probe in probes {
        match surprise(session, &referee, probe, &unusable) {
            Ok(None) => {}
            Ok(Some(words)) => findings.faults.push(format!("{} {words}", probe.case.name)),
            Err(error) if error.kind() != ErrorKind::Other => return Err(error),
            Err(error) if findings.faults.contains(&error.to_string()) => {}
            Err(error) => findings.faults.push(error.to_string()),
        }
    }
    Ok(())
}

fn surprise(
    session: &Session,
    referee: &Referee,
    probe: &Probe,
    unusable: &[usize],
) -> Result<Option<String>> {
    let (case, cancel, validators) =
        (&probe.case, session.cancel, session.problem.validators.len());
    let Some(output) = &probe.output else {
        let terms = session.settings.terms_of(case);
        // A validator that was not run might have refused it.
        let are_all_run =
            unusable.is_empty() && validators > 0 && !session.problem.has_unrun_validators;
        return Ok(match cases::objection_under(session, &case.input, terms, unusable, cancel)? {
            Some(words) if probe.should_pass => Some(format!("should be valid, but: {words}")),
            None if !probe.should_pass && are_all_run => {
                Some("should be invalid, but every validator passes it".into())
            }
            _ => None,
        });
    };
    if referee.interactor.is_some() && referee.checker.is_none() {
        return Ok(None);
    }
    let ruling = referee.check(case, output, cancel)?;
    let wanted = if probe.should_pass { Verdict::Accepted } else { Verdict::WrongAnswer };
    let words = ruling.message.map_or(String::new(), |text| format!(": {text}"));
    Ok((ruling.verdict != wanted)
        .then(|| format!("should get {wanted}, but got {}{words}", ruling.verdict)))
}

//! What `--explain` adds: a wrong answer under the sanitizers, and where a slow one was spinning.

use super::diagnosis::ABORTED;
use super::{SPINNING, Trial, add_to_message, amend_first, describe, diagnose};
use super::{has_checking_build, own_frames};
use crate::engine::Session;
use crate::error::Result;
use crate::model::{Case, CaseResult, Program, Run, Verdict};

/// Explains the first wrong or slow answer of `run` on a case that `is_public`, in its message.
pub fn explain_failure(
    session: &Session,
    solution: &Program,
    run: &mut Run,
    is_public: &dyn Fn(&str) -> bool,
    announce: &dyn Fn(),
) -> Result<()> {
    let is_wanted = |result: &CaseResult| {
        matches!(result.verdict, Verdict::WrongAnswer | Verdict::TimeLimit)
            && is_public(&result.name)
    };
    amend_first(session, run, &is_wanted, &|case, result| {
        announce();
        let explanation = explanation(session, solution, case, result.verdict)?;
        add_to_message(result, &explanation);
        Ok(())
    })
}

fn explanation(
    session: &Session,
    solution: &Program,
    case: &Case,
    verdict: Verdict,
) -> Result<String> {
    let Program::Source { path, language, .. } = solution else {
        return Ok("a command has no debug build to try".into());
    };
    let language = session.host.languages.of_source(path, language.as_deref())?;
    let label = session.label(solution);
    if verdict == Verdict::WrongAnswer {
        if !has_checking_build(language) {
            return Ok(format!("{} has no sanitizers to try", language.name));
        }
        let found = diagnose(session, solution, case, Trial::Plain)?;
        let nothing = "the debug build finds no bad index, overflow or other undefined behaviour";
        return Ok(found.map_or(nothing.into(), |diagnosis| describe(&diagnosis, path, &label)));
    }
    let trial = Trial::Interrupted(session.settings.limits().cpu);
    let found = diagnose(session, solution, case, trial)?;
    let Some(mut found) = found.filter(|found| !own_frames(found, path, &label).is_empty()) else {
        return Ok("the debug build does not show where the time goes".into());
    };
    if found.cause == ABORTED {
        found.cause = SPINNING.into();
    }
    Ok(describe(&found, path, &label))
}

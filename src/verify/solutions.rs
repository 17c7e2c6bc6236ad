//! Runs every solution that ships with a problem, and holds it to its declared verdict.

use super::{Findings, VerifiedRun};
use crate::build::{CompileFailure, Runnable};
use crate::cancel::Cancel;
use crate::engine::{ReadyCase, Session, in_order};
use crate::error::{ErrorKind, Result};
use crate::model::{CaseResult, Event, Run, Submission, Verdict};
use crate::report::time;
use crate::trial::Referee;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

/// An accepted solution should fit the time limit this many times over.
const ACCEPTED_MARGIN: f64 = 2.0;
/// A solution that is too slow should need this many times the limit.
const SLOW_MARGIN: f64 = 1.5;

struct Entrant<'a> {
    submission: &'a Submission,
    run: Run,
    runnable: Option<Runnable>,
}

pub fn check(
    session: &Session,
    cases: &[ReadyCase],
    findings: &mut Findings,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<VerifiedRun>> {
    let referee = match session.referee()? {
        Ok(referee) => referee,
        Err(CompileFailure(text)) => {
            findings.faults.push(text);
            return Ok(Vec::new());
        }
    };
    let mut entrants = build_all(session, emit)?;
    let results = run_all(session, &referee, &entrants, cases, emit)?;
    for (entrant, results) in
        entrants.iter_mut().zip(results).filter(|(entrant, _)| entrant.runnable.is_some())
    {
        entrant.run.conclude(results);
    }
    let limit_ms = session.settings.limits().cpu.as_secs_f64() * 1000.0;
    let verified: Vec<VerifiedRun> =
        entrants.into_iter().map(|entrant| assess(entrant, limit_ms, findings)).collect();
    if !verified.iter().any(|entry| {
        entry.expected == Verdict::Accepted.code() && entry.run.verdict != Verdict::Skipped
    }) {
        findings.faults.push(
            "no accepted solution was run; add main.rs, or a file under solutions/accepted".into(),
        );
    }
    Ok(verified)
}

fn build_all<'a>(session: &Session<'a>, emit: &mut dyn FnMut(Event)) -> Result<Vec<Entrant<'a>>> {
    let (submissions, mut entrants) = (&session.problem.submissions, Vec::new());
    let work = |index: usize, _: &Cancel| {
        let submission = &submissions[index];
        let mut run =
            Run { solution: submission.name.clone(), ..session.blank_run(&submission.program)? };
        let built = match session.builder.build(&submission.program, false, &|| {}) {
            Ok(built) => built.map_err(|CompileFailure(text)| (Verdict::CompileError, text)),
            Err(error) if error.kind() == ErrorKind::MissingToolchain => {
                Err((Verdict::Skipped, error.to_string()))
            }
            Err(error) => return Err(error),
        };
        let runnable = built
            .map_err(|(verdict, text)| (run.verdict, run.message) = (verdict, Some(text)))
            .ok();
        Ok(Entrant { submission, run, runnable })
    };
    in_order(
        submissions.len(),
        session.host.config.job_count(),
        session.cancel,
        work,
        |_, entrant| {
            emit(Event::Working(format!("compiled {}", entrant.submission.name)));
            entrants.push(entrant);
            Ok(ControlFlow::Continue(()))
        },
    )?;
    Ok(entrants)
}

/// Each entrant's results. One that runs out of time altogether is spared the later cases.
fn run_all(
    session: &Session,
    referee: &Referee,
    entrants: &[Entrant],
    cases: &[ReadyCase],
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<Vec<CaseResult>>> {
    let limit = session.settings.limits().cpu.as_secs_f64();
    // Running past the limit shows how far past it a slow solution is.
    let mut patient = referee.clone();
    patient.settings.time_limit = Some(limit * SLOW_MARGIN);
    let gave_up_at: Vec<AtomicUsize> =
        entrants.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
    let is_spared = |row: usize, column: usize| gave_up_at[row].load(Ordering::Relaxed) < column;
    let work = |index: usize, cancel: &Cancel| {
        let (row, column) = (index / cases.len(), index % cases.len());
        let Some(runnable) = entrants[row].runnable.as_ref().filter(|_| !is_spared(row, column))
        else {
            return Ok(None);
        };
        let may_be_slow = entrants[row].submission.expected.permits(Verdict::TimeLimit);
        let mut result = if may_be_slow { &patient } else { referee }
            .judge(runnable, &cases[column].case, cancel)?
            .result;
        if result.verdict == Verdict::TimeLimit {
            gave_up_at[row].fetch_min(column, Ordering::Relaxed);
        } else if result.cpu_ms > limit * 1000.0 && result.verdict != Verdict::JudgeError {
            (result.verdict, result.message) =
                (Verdict::TimeLimit, Some(format!("used more than {limit} s of CPU time")));
        }
        result.evidence.take_if(|_| entrants[row].submission.expected.permits(result.verdict));
        Ok(Some(result))
    };
    let mut results = vec![Vec::new(); entrants.len()];
    in_order(
        entrants.len() * cases.len(),
        session.host.config.job_count(),
        session.cancel,
        work,
        |index, result| {
            let (row, column) = (index / cases.len(), index % cases.len());
            if column == 0 {
                emit(Event::Working(format!("running {}", entrants[row].submission.name)));
            }
            let skipped = || CaseResult::unrun(&cases[column].case.name, Verdict::Skipped, None);
            results[row].push(result.filter(|_| !is_spared(row, column)).unwrap_or_else(skipped));
            Ok(ControlFlow::Continue(()))
        },
    )?;
    Ok(results)
}

fn assess(
    Entrant { submission, run, .. }: Entrant,
    limit_ms: f64,
    findings: &mut Findings,
) -> VerifiedRun {
    let (name, expected) = (&submission.name, &submission.expected);
    let words = |message: &Option<String>| {
        message.as_ref().map_or(String::new(), |text| format!(": {text}"))
    };
    let is_required = |verdict| expected.required.contains(&verdict);
    let surprise = match run.cases.iter().find(|case| !expected.permits(case.verdict)) {
        Some(case) => {
            Some(format!("got {} on {}{}", case.verdict, case.name, words(&case.message)))
        }
        None if run.verdict == Verdict::Skipped
            || is_required(run.verdict)
            || run.cases.iter().any(|case| is_required(case.verdict)) =>
        {
            None
        }
        None => Some(format!("got {}{}", run.verdict, words(&run.message))),
    };
    let slowest = run.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max);
    let is_only_slow = expected.required == [Verdict::TimeLimit]
        && run
            .cases
            .iter()
            .all(|case| case.verdict != Verdict::TimeLimit || case.cpu_ms > limit_ms);
    let is_close = (run.verdict == Verdict::Accepted && slowest * ACCEPTED_MARGIN > limit_ms)
        || (is_only_slow && slowest < limit_ms * SLOW_MARGIN);
    match &surprise {
        Some(surprise) => {
            findings.faults.push(format!("{name} should get {}, but {surprise}", expected.label()))
        }
        None if run.verdict == Verdict::Skipped => {
            findings.warnings.push(format!("{name} was skipped{}", words(&run.message)))
        }
        None if is_close => findings.warnings.push(format!(
            "the time limit of {} is too close to {name}, which takes {}",
            time(limit_ms),
            time(slowest)
        )),
        None => {}
    }
    VerifiedRun { run, expected: expected.label(), as_expected: surprise.is_none() }
}

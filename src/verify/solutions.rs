//! Runs every solution that ships with a problem, and holds it to its declared verdict.

use super::claims::{self, Finding};
use super::{Findings, VerifiedRun};
use crate::build::{CompileFailure, Runnable};
use crate::cancel::Cancel;
use crate::engine::{ReadyCase, ScoreTracker, Session, in_order};
use crate::error::{ErrorKind, Result};
use crate::evaluate::Evaluator;
use crate::model::{
    Case, CaseResult, Event, Expectation, ReferenceSolution, Run, TimeSource, Verdict,
};
use crate::report::time;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

/// An accepted solution should fit the time limit this many times over.
const ACCEPTED_MARGIN: f64 = 2.0;
/// A solution that is too slow should need this many times the limit.
const SLOW_MARGIN: f64 = 1.5;

struct Entrant<'a> {
    submission: &'a ReferenceSolution,
    run: Run,
    runnable: Option<Runnable>,
}

pub fn check(
    session: &Session,
    cases: &[ReadyCase],
    findings: &mut Findings,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<VerifiedRun>> {
    let evaluator = match session.evaluator()? {
        Ok(evaluator) => evaluator,
        Err(CompileFailure(text)) => {
            findings.faults.push(text);
            return Ok(Vec::new());
        }
    };
    let mut entrants = build_all(session, emit)?;
    let results = run_all(session, &evaluator, &entrants, cases, emit)?;
    for (entrant, results) in
        entrants.iter_mut().zip(results).filter(|(entrant, _)| entrant.runnable.is_some())
    {
        entrant.run.conclude(results);
        if cases.len() == session.problem.cases.len() {
            session.score(&mut entrant.run)?;
        }
    }

    let verified: Vec<VerifiedRun> =
        entrants.into_iter().map(|entrant| assess(session, entrant, findings)).collect();
    let mut runs = session.problem.submissions.iter().zip(&verified);
    if !runs.any(|(submission, entry)| {
        submission.expected.requires(Verdict::Accepted) && entry.run.verdict != Verdict::Skipped
    }) {
        let advice = if session.settings.is_foreign_package {
            ""
        } else {
            "; add main.rs, or a file under solutions/accepted"
        };
        findings.faults.push(format!("no accepted solution was run{advice}"));
    }
    Ok(verified)
}

fn build_all<'a>(session: &Session<'a>, emit: &mut dyn FnMut(Event)) -> Result<Vec<Entrant<'a>>> {
    let (submissions, mut entrants) = (&session.problem.submissions, Vec::new());
    let work = |index: usize, _: &Cancel| {
        let submission = &submissions[index];
        let mut run = Run::new(
            &session.problem.name,
            submission.name.clone(),
            None,
            session.host.protections()?,
        );
        let built = session.blank_run(&submission.program).and_then(|blank| {
            run.language = blank.language;
            session.builder.build(&submission.program, false, &|| {})
        });
        let built = match built {
            Ok(built) => built.map_err(|CompileFailure(text)| (Verdict::CompileError, text)),
            Err(error) if error.kind() == ErrorKind::MissingToolchain => {
                let is_unknown = run.language.is_none();
                Err((
                    Verdict::Skipped,
                    if is_unknown { unknown_language(submission) } else { error.to_string() },
                ))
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

fn unknown_language(submission: &ReferenceSolution) -> String {
    let name = match &submission.program {
        crate::model::Program::Source { language: Some(name), .. } => name,
        _ => "its language",
    };
    format!("{name} is not set up; [languages] in judge.toml can add it")
}

/// The margins within which a time is too close to the limit, for accepted and slow solutions.
fn margins(session: &Session) -> (f64, f64) {
    let is_inferred = session.settings.time_source == TimeSource::Inferred;
    session.problem.timing.map_or((ACCEPTED_MARGIN, SLOW_MARGIN), |timing| {
        (
            if is_inferred { 1.0 } else { timing.accepted_margin.min(ACCEPTED_MARGIN) },
            timing.slow_margin,
        )
    })
}

/// Whether the cases after a time-out can tell nothing more about a solution.
fn is_settled_by_time_out(session: &Session, expected: &Expectation) -> bool {
    let awaits_other =
        expected.permits(Verdict::TimeLimit) && !expected.requires(Verdict::TimeLimit);
    session.problem.scoring.is_none() && expected.claims.is_empty() && !awaits_other
}

/// Each entrant's results. One that runs out of time altogether is spared the later cases.
fn run_all(
    session: &Session,
    evaluator: &Evaluator,
    entrants: &[Entrant],
    cases: &[ReadyCase],
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<Vec<CaseResult>>> {
    let limit = session.settings.limits().cpu.as_secs_f64();
    // Running past the limit shows how far past it a slow solution is.
    let mut patient = evaluator.clone();
    patient.settings.time_limit = Some(limit * margins(session).1);
    let plain_cases: Vec<&Case> = cases.iter().map(|ready| &ready.case).collect();
    let sheets: Vec<ScoreTracker> =
        entrants.iter().map(|_| ScoreTracker::new(session.problem, &plain_cases)).collect();
    let measured = |row: usize, column: usize| {
        let results = session.measured.get(&entrants[row].submission.name);
        results
            .filter(|results| results.len() == cases.len())
            .map(|results| results[column].clone())
    };
    let gave_up_at: Vec<AtomicUsize> =
        entrants.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
    let is_spared = |row: usize, column: usize| gave_up_at[row].load(Ordering::Relaxed) < column;
    let work = |index: usize, cancel: &Cancel| {
        let (row, column) = (index / cases.len(), index % cases.len());
        let Some(runnable) = entrants[row].runnable.as_ref().filter(|_| !is_spared(row, column))
        else {
            return Ok(None);
        };
        if let Some(result) = measured(row, column).or_else(|| sheets[row].known_result(column)) {
            return Ok(Some(result));
        }
        let expected = &entrants[row].submission.expected;
        let may_be_slow = expected.requires(Verdict::TimeLimit);
        let mut result = if may_be_slow { &patient } else { evaluator }
            .judge(runnable, &cases[column].case, cancel)?
            .result;
        if result.verdict == Verdict::TimeLimit {
            if is_settled_by_time_out(session, expected) {
                gave_up_at[row].fetch_min(column, Ordering::Relaxed);
            }
        } else if result.cpu_ms > limit * 1000.0 && result.verdict != Verdict::JudgeError {
            (result.verdict, result.message, result.checker_score) =
                (Verdict::TimeLimit, Some(format!("used more than {limit} s of CPU time")), None);
        }
        result.evidence.take_if(|_| expected.permits(result.verdict));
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
            let result = result.filter(|_| !is_spared(row, column)).unwrap_or_else(skipped);
            results[row].push(sheets[row].record(column, result));
            Ok(ControlFlow::Continue(()))
        },
    )?;
    Ok(results)
}

fn assess(
    session: &Session,
    Entrant { submission, run, .. }: Entrant,
    findings: &mut Findings,
) -> VerifiedRun {
    let (name, expected) = (&submission.name, &submission.expected);
    let limit_ms = session.settings.limits().cpu.as_secs_f64() * 1000.0;
    let (accepted_margin, slow_margin) = margins(session);
    let finding = claims::assess(expected, &run);
    let slowest = run.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max);
    let is_only_slow = expected.required == [Verdict::TimeLimit]
        && run
            .cases
            .iter()
            .all(|case| case.verdict != Verdict::TimeLimit || case.cpu_ms > limit_ms);
    let is_close = (run.verdict == Verdict::Accepted && slowest * accepted_margin > limit_ms)
        || (is_only_slow && slowest < limit_ms * slow_margin);
    match &finding {
        Some(Finding::Fault(words)) => findings.faults.push(format!("{name} {words}")),
        Some(Finding::Oddity(words)) => findings.warnings.push(format!("{name} {words}")),
        None if run.verdict == Verdict::Skipped => findings
            .warnings
            .push(format!("{name} was skipped: {}", run.message.as_deref().unwrap_or_default())),
        None if is_close => findings.warnings.push(format!(
            "the time limit of {} is too close to {name}, which takes {}",
            time(limit_ms),
            time(slowest)
        )),
        None => {}
    }
    VerifiedRun {
        run,
        expected: expected.label(),
        as_expected: !matches!(finding, Some(Finding::Fault(_))),
    }
}

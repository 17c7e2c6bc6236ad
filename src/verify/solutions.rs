//! Runs every solution that ships with a problem, and holds it to its declared verdict.

use super::cases::MadeCase;
use super::claims::{self, Discrepancy};
use super::memory::Memory;
use super::{Findings, VerifiedRun};
use crate::build::{CompileFailure, Runnable};
use crate::cancel::Cancel;
use crate::contest::Redactor;
use crate::engine::{ScoreTracker, Session, in_order};
use crate::error::{ErrorKind, Result};
use crate::evaluate::Evaluator;
use crate::model::{
    Case, CaseResult, Event, Expectation, Program, ReferenceSolution, Run, TimeSource, Verdict,
};
use crate::text::time;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

/// An accepted solution should fit the time limit this many times over.
const ACCEPTED_MARGIN: f64 = 2.0;
/// A solution that is too slow should need this many times the limit.
const SLOW_MARGIN: f64 = 1.5;

struct BuiltSolution<'a> {
    solution: &'a ReferenceSolution,
    run: Run,
    /// `None` if it was skipped or does not compile, as `run` then says.
    runnable: Option<Runnable>,
}

/// The factors within which a time is too close to the limit.
pub(super) struct TimeMargins {
    pub accepted: f64,
    pub slow: f64,
}

impl TimeMargins {
    pub fn of(session: &Session) -> Self {
        let Some(timing) = session.problem.timing else {
            return Self { accepted: ACCEPTED_MARGIN, slow: SLOW_MARGIN };
        };
        // An inferred limit was chosen to leave the margin.
        let is_inferred = session.settings.time_source == TimeSource::Inferred;
        let accepted = if is_inferred { 1.0 } else { timing.accepted_margin.min(ACCEPTED_MARGIN) };
        Self { accepted, slow: timing.slow_margin }
    }
}

pub fn check(
    session: &Session,
    memory: &Memory,
    cases: &[MadeCase],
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
    let solutions = build_all(session, emit)?;
    let results = run_all(session, memory, &evaluator, &solutions, cases, findings, emit)?;
    let redactor = Redactor::for_problem(session.host, session.problem);
    let mut verified = Vec::new();
    let mut has_run_accepted = false;
    for (BuiltSolution { solution, mut run, runnable }, results) in
        solutions.into_iter().zip(results)
    {
        if let Some(runnable) = runnable {
            let has_crashed = results.iter().any(|case| case.verdict == Verdict::RuntimeError);
            if has_crashed && let Some(language) = &runnable.language {
                session.builder.check_toolchain(language, false)?;
            }
            run.conclude(results);
            if cases.len() == session.problem.cases.len() {
                session.score(&mut run)?;
            }
            redactor.redact_keeping_feedback(&mut run);
        }
        has_run_accepted |=
            solution.expected.requires(Verdict::Accepted) && run.verdict != Verdict::Skipped;
        verified.push(assess(session, solution, run, findings));
    }
    if !has_run_accepted {
        let mut fault = String::from("no accepted solution was run");
        if !session.settings.is_foreign_package {
            fault += "; add main.rs, or a file under solutions/accepted";
        }
        findings.faults.push(fault);
    }
    Ok(verified)
}

fn build_all<'a>(
    session: &Session<'a>,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<BuiltSolution<'a>>> {
    let solutions = &session.problem.submissions;
    let mut all_built = Vec::new();
    let work = |index: usize, _: &Cancel| build(session, &solutions[index]);
    let jobs = session.host.config.job_count();
    in_order(solutions.len(), jobs, session.cancel, work, |_, built| {
        emit(Event::Working(format!("compiled {}", built.solution.name)));
        all_built.push(built);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(all_built)
}

fn build<'a>(session: &Session, solution: &'a ReferenceSolution) -> Result<BuiltSolution<'a>> {
    let isolation = session.host.protections()?;
    let mut run = Run::new(&session.problem.name, solution.name.clone(), None, isolation);
    let built = session.blank_run(&solution.program).and_then(|blank| {
        run.language = blank.language;
        session.builder.build(&solution.program, false, &|| {})
    });
    match built {
        Ok(Ok(runnable)) => return Ok(BuiltSolution { solution, run, runnable: Some(runnable) }),
        Ok(Err(CompileFailure(text))) => {
            run.verdict = Verdict::CompileError;
            run.message = Some(text);
        }
        Err(error) if error.kind() == ErrorKind::MissingToolchain => {
            run.verdict = Verdict::Skipped;
            run.message = Some(match run.language {
                Some(_) => error.to_string(),
                None => unknown_language(solution),
            });
        }
        Err(error) => return Err(error),
    }
    Ok(BuiltSolution { solution, run, runnable: None })
}

fn unknown_language(solution: &ReferenceSolution) -> String {
    let name = match &solution.program {
        Program::Source { language: Some(name), .. } => name,
        _ => "its language",
    };
    format!("{name} is not set up; [languages] in judge.toml can add it")
}

/// Whether the cases after a time-out can tell nothing more about a solution.
fn is_settled_by_time_out(session: &Session, expected: &Expectation) -> bool {
    let awaits_other =
        expected.permits(Verdict::TimeLimit) && !expected.requires(Verdict::TimeLimit);
    session.problem.scoring.is_none() && expected.claims.is_empty() && !awaits_other
}

/// A row of results for each solution, with a column for each case. Once a time-out has settled a
/// solution, its later cases are skipped.
fn run_all(
    session: &Session,
    memory: &Memory,
    evaluator: &Evaluator,
    solutions: &[BuiltSolution],
    made_cases: &[MadeCase],
    findings: &mut Findings,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<Vec<CaseResult>>> {
    let limit = session.settings.limits().cpu.as_secs_f64();
    // Running past the limit shows how far past it a slow solution is.
    let mut slow_evaluator = evaluator.clone();
    let slow_margin = TimeMargins::of(session).slow;
    slow_evaluator.settings.time_limit = Some(limit * slow_margin);
    let rules_key = memory.rules_key(evaluator)?;
    let cases: Vec<&Case> = made_cases.iter().map(|made| &made.ready.case).collect();
    let trackers: Vec<ScoreTracker> =
        solutions.iter().map(|_| ScoreTracker::new(session.problem, &cases)).collect();
    let measured = |row: usize, column: usize| {
        let results = session.measured.get(&solutions[row].solution.name)?;
        if results.len() == cases.len() { Some(results[column].clone()) } else { None }
    };
    let settled_at: Vec<AtomicUsize> =
        solutions.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
    let is_skipped = |row: usize, column: usize| settled_at[row].load(Ordering::Relaxed) < column;
    let row_and_column = |index: usize| (index / cases.len(), index % cases.len());

    let work = |index: usize, cancel: &Cancel| {
        let (row, column) = row_and_column(index);
        let Some(runnable) = &solutions[row].runnable else { return Ok(None) };
        if is_skipped(row, column) {
            return Ok(None);
        }
        if let Some(result) = trackers[row].known_result(column) {
            return Ok(Some((result, false)));
        }
        let case = cases[column];
        let expected = &solutions[row].solution.expected;
        let limits = session.settings.limits_for(session.settings.options_of(case), 0);
        let limit = limits.cpu.as_secs_f64();
        let mut key = made_cases[column].key.clone();
        key.add(&rules_key).add(&runnable.identity);
        let earlier = memory.recall_result(&key, &case.name, limits, slow_margin);
        let earlier = earlier.filter(|result| expected.permits(result.verdict));
        let just_measured = measured(row, column);
        let is_reused = earlier.is_some() && just_measured.is_none();
        let mut result = match just_measured.or(earlier) {
            Some(result) => result,
            None => {
                let evaluator =
                    if expected.requires(Verdict::TimeLimit) { &slow_evaluator } else { evaluator };
                evaluator.judge(runnable, case, cancel)?.result
            }
        };
        if !is_reused {
            if result.verdict != Verdict::Accepted {
                made_cases[column].ready.require_intact()?;
            }
            memory.keep_result(&key, &result);
        }
        if result.verdict == Verdict::TimeLimit {
            if is_settled_by_time_out(session, expected) {
                settled_at[row].fetch_min(column, Ordering::Relaxed);
            }
        } else if result.cpu_ms > limit * 1000.0 && result.verdict != Verdict::JudgeError {
            result.verdict = Verdict::TimeLimit;
            result.message = Some(format!("used more than {limit} s of CPU time"));
            result.checker_score = None;
        }
        if expected.permits(result.verdict) {
            result.evidence = None;
        }
        Ok(Some((result, is_reused)))
    };
    let mut results = vec![Vec::new(); solutions.len()];
    let jobs = session.host.config.job_count();
    in_order(solutions.len() * cases.len(), jobs, session.cancel, work, |index, result| {
        let (row, column) = row_and_column(index);
        if column == 0 {
            emit(Event::Working(format!("running {}", solutions[row].solution.name)));
        }
        let result = match result {
            // An earlier case may have timed out while this one ran.
            Some((result, is_reused)) if !is_skipped(row, column) => {
                findings.reused.results += usize::from(is_reused);
                result
            }
            _ => CaseResult::unrun(&cases[column].name, Verdict::Skipped, None),
        };
        results[row].push(trackers[row].record(column, result));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(results)
}

fn assess(
    session: &Session,
    solution: &ReferenceSolution,
    run: Run,
    findings: &mut Findings,
) -> VerifiedRun {
    let ReferenceSolution { name, expected, .. } = solution;
    let limit_ms = session.settings.limits().cpu.as_secs_f64() * 1000.0;
    let margins = TimeMargins::of(session);
    let slowest_ms = run.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max);
    // A time-out that came from sleeping says nothing about the limit.
    let has_slept =
        |case: &CaseResult| case.verdict == Verdict::TimeLimit && case.cpu_ms <= limit_ms;
    let is_only_slow =
        expected.required == [Verdict::TimeLimit] && !run.cases.iter().any(has_slept);
    let is_close = (run.verdict == Verdict::Accepted && slowest_ms * margins.accepted > limit_ms)
        || (is_only_slow && slowest_ms < limit_ms * margins.slow);
    let discrepancy = claims::assess(expected, &run);
    match &discrepancy {
        Some(Discrepancy::Fault(text)) => findings.faults.push(format!("{name} {text}")),
        Some(Discrepancy::Warning(text)) => findings.warnings.push(format!("{name} {text}")),
        None if run.verdict == Verdict::Skipped => {
            let cause = run.message.as_deref().unwrap_or_default();
            findings.warnings.push(format!("{name} was skipped: {cause}"));
        }
        None if is_close => findings.warnings.push(format!(
            "the time limit of {} is too close to {name}, which takes {}",
            time(limit_ms),
            time(slowest_ms)
        )),
        None => {}
    }
    let as_expected = !matches!(discrepancy, Some(Discrepancy::Fault(_)));
    VerifiedRun { run, expected: expected.label(), as_expected }
}

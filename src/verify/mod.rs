//! Checks a problem: its inputs are valid, and every solution gets its declared verdict.

mod cases;
mod claims;
pub mod grid;
mod solutions;
mod statement;
mod validator_tests;

pub use cases::{objection, objection_under, pins};

use crate::engine::{Session, TestOptions};
use crate::error::{Error, Result};
use crate::model::{Event, Run};
use crate::report;
use serde::Serialize;

#[derive(Serialize)]
pub struct VerifiedRun {
    #[serde(flatten)]
    pub run: Run,
    /// The declared verdict; several are joined by `|`.
    pub expected: String,
    pub as_expected: bool,
}

#[derive(Default, Serialize)]
pub struct Findings {
    pub problem: String,
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
}

pub struct Verification {
    pub findings: Findings,
    pub runs: Vec<VerifiedRun>,
    pub case_count: usize,
    /// The limits and comparison, in words.
    pub rules: String,
}

impl Verification {
    /// Of a problem that could not be loaded or judged.
    pub fn of_broken(problem: String, error: &Error) -> Self {
        let findings = Findings { problem, faults: vec![error.to_string()], warnings: Vec::new() };
        Self { findings, runs: Vec::new(), case_count: 0, rules: String::new() }
    }

    pub fn passed(&self) -> bool {
        self.findings.faults.is_empty()
    }
}

pub fn verify(session: &Session, emit: &mut dyn FnMut(Event)) -> Result<Verification> {
    let problem = session.problem;
    let case_count = TestOptions::default().select(problem)?.len();
    session.host.isolation_warning()?.into_iter().for_each(|text| emit(Event::Warning(text)));
    let mut findings = Findings {
        problem: problem.name.clone(),
        faults: Vec::new(),
        warnings: [&problem.warnings[..], &problem.notes, &session.warnings].concat(),
    };
    let cases = cases::check(session, &mut findings, emit)?;
    validator_tests::check(session, &mut findings)?;
    let runs = solutions::check(session, &cases, &mut findings, emit)?;
    Ok(Verification { findings, runs, case_count, rules: report::run::rules(&session.settings) })
}

pub fn json(verifications: &[Verification]) -> String {
    #[derive(Serialize)]
    struct Body<'a> {
        runs: Vec<&'a VerifiedRun>,
        problems: Vec<&'a Findings>,
    }
    report::json::document(&Body {
        runs: verifications.iter().flat_map(|entry| &entry.runs).collect(),
        problems: verifications.iter().map(|entry| &entry.findings).collect(),
    })
}

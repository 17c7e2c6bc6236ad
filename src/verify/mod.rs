//! Checks a problem: its inputs are valid, and every solution gets its declared verdict.
//!
//! What is wrong with the problem becomes a finding. A failure of the machine stays an error.

mod cases;
mod claims;
mod hashes;
mod solutions;
mod statement;
mod validator_tests;

pub use hashes::hashes_to_pin;

use crate::engine::{Session, TestOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Event, Run, Settings};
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

impl Findings {
    /// Keeps `error` as a fault if it is the problem's own, and otherwise returns it.
    fn add_error(&mut self, error: Error) -> Result<()> {
        if error.kind() != ErrorKind::Other {
            return Err(error);
        }
        // One broken program gives the same error on every case.
        let fault = error.to_string();
        if !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
        Ok(())
    }
}

pub struct Verification {
    pub findings: Findings,
    pub runs: Vec<VerifiedRun>,
    pub case_count: usize,
    /// The rules in force; `None` if the problem could not be loaded or judged.
    pub settings: Option<Settings>,
}

impl Verification {
    /// Of a problem that could not be loaded or judged.
    pub fn of_broken(problem: String, error: &Error) -> Self {
        let findings = Findings { problem, faults: vec![error.to_string()], warnings: Vec::new() };
        Self { findings, runs: Vec::new(), case_count: 0, settings: None }
    }

    pub fn passed(&self) -> bool {
        self.findings.faults.is_empty()
    }
}

pub fn verify(session: &Session, emit: &mut dyn FnMut(Event)) -> Result<Verification> {
    let problem = session.problem;
    let case_count = TestOptions::default().select(problem)?.len();
    if let Some(warning) = session.host.isolation_warning()? {
        emit(Event::Warning(warning));
    }
    let mut findings = Findings {
        problem: problem.name.clone(),
        faults: Vec::new(),
        warnings: [&problem.warnings[..], &problem.notes, &session.warnings].concat(),
    };
    let skipped_validators = cases::build_validators(session, &mut findings, emit)?;
    let cases = cases::check(session, &skipped_validators, &mut findings, emit)?;
    validator_tests::check(session, &skipped_validators, &mut findings)?;
    let runs = solutions::check(session, &cases, &mut findings, emit)?;
    // A signal to the whole job may be what ended a program.
    session.cancel.check()?;
    Ok(Verification { findings, runs, case_count, settings: Some(session.settings.clone()) })
}

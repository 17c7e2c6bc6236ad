//! Checks a problem: its inputs are valid, and every solution gets its declared verdict.
//!
//! What is wrong with the problem becomes a finding. A failure of the machine stays an error.

mod cases;
mod claims;
mod hashes;
mod memory;
mod solutions;
mod statement;
pub mod strengthen;
mod validator_tests;

pub use hashes::hashes_to_pin;

use crate::engine::{Session, TestOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Event, Run, Settings};
use memory::Memory;
use serde::Serialize;
use strengthen::Strengthening;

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
    pub reused: Reused,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strengthening: Option<Strengthening>,
}

/// What was taken from an earlier verification, and not run again.
#[derive(Default, Serialize)]
pub struct Reused {
    pub results: usize,
    pub validations: usize,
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
        let findings = Findings { problem, faults: vec![error.to_string()], ..Findings::default() };
        Self { findings, runs: Vec::new(), case_count: 0, settings: None }
    }

    pub fn passed(&self) -> bool {
        self.findings.faults.is_empty()
    }
}

/// Unless `is_fresh`, what is known from earlier verifications is not run again.
pub fn verify(
    session: &Session,
    is_fresh: bool,
    emit: &mut dyn FnMut(Event),
) -> Result<Verification> {
    let problem = session.problem;
    let case_count = TestOptions::default().select(problem)?.len();
    if let Some(warning) = session.host.isolation_warning()? {
        emit(Event::Warning(warning));
    }
    let mut findings = Findings {
        problem: problem.name.clone(),
        warnings: [&problem.warnings[..], &problem.notes, &session.warnings].concat(),
        ..Findings::default()
    };
    let validators = cases::build_validators(session, &mut findings, emit)?;
    let mut runs = Vec::new();
    // Until the validators compile, whatever else is said of the cases may be false.
    if findings.faults.is_empty() {
        let memory = Memory::open(session, is_fresh);
        let checked = check(session, &memory, &validators, &mut findings, emit);
        findings.reused.validations = memory.reused_validations();
        memory.save(checked.is_ok());
        runs = checked?;
    }
    Ok(Verification { findings, runs, case_count, settings: Some(session.settings.clone()) })
}

fn check(
    session: &Session,
    memory: &Memory,
    validators: &cases::Validators,
    findings: &mut Findings,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<VerifiedRun>> {
    let cases = cases::check(session, memory, validators, findings, emit)?;
    validator_tests::check(session, &validators.skipped, findings)?;
    let runs = solutions::check(session, memory, &cases, findings, emit)?;
    // A signal to the whole job may be what ended a program.
    session.cancel.check()?;
    Ok(runs)
}

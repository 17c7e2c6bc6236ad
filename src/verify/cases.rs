//! Makes a problem's cases afresh, and checks that each input is valid and new.

use super::{Findings, statement};
use crate::cache::sha256;
use crate::cancel::Cancel;
use crate::contest::Redactor;
use crate::engine::{ReadyCase, Session, Trust, in_order};
use crate::error::{Context, ErrorKind, Result};
use crate::evaluate::CaseFile;
use crate::model::{Case, Event};
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

struct ExaminedCase<'a> {
    ready: ReadyCase,
    /// A validator's message, if the input is invalid.
    refusal: Option<String>,
    identity: CaseIdentity<'a>,
}

/// Cases that agree in all of this are duplicates.
#[derive(PartialEq, Eq, Hash)]
struct CaseIdentity<'a> {
    input_digest: String,
    /// Scored groups share inputs on purpose.
    group: Option<&'a str>,
    arguments: &'a [String],
    files: Option<&'a Path>,
}

/// Returns the indices of the validators whose language is not installed. Each gets a warning.
pub fn build_validators(
    session: &Session,
    findings: &mut Findings,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<usize>> {
    let mut skipped = Vec::new();
    for (index, validator) in session.problem.validators.iter().enumerate() {
        let label = session.label(validator);
        emit(Event::Working(format!("compiling {label}")));
        // Any other error is reported when the validator is first run.
        if let Err(error) = session.helper(validator)
            && error.kind() == ErrorKind::MissingToolchain
            && session.settings.is_foreign_package
        {
            findings.warnings.push(format!("{label} was skipped: {error}"));
            skipped.push(index);
        }
        session.cancel.check()?;
    }
    Ok(skipped)
}

/// Returns the cases that could be made.
pub fn check(
    session: &Session,
    skipped_validators: &[usize],
    findings: &mut Findings,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<ReadyCase>> {
    let problem = session.problem;
    let settings = &session.settings;
    let needs_answers = settings.interactor.is_none() && settings.checker.is_none();
    let redactor = Redactor::for_problem(session.host, problem);
    let mut ready_cases = Vec::new();
    let mut first_names: HashMap<CaseIdentity, &str> = HashMap::new();
    let work = |index: usize, cancel: &Cancel| {
        Ok(examine(session, &problem.cases[index], skipped_validators, cancel))
    };
    let jobs = session.host.config.job_count();
    in_order(problem.cases.len(), jobs, session.cancel, work, |index, examined| {
        let name = &problem.cases[index].name;
        emit(Event::Working(format!("validating {name}")));
        let ExaminedCase { ready, refusal, identity } = match examined {
            Ok(examined) => examined,
            Err(error) => {
                findings.add_error(error)?;
                return Ok(ControlFlow::Continue(()));
            }
        };
        if let Some(refusal) = refusal {
            let refusal = redactor.redact_message(name, refusal);
            findings.faults.push(format!("{name} is an invalid input: {refusal}"));
        }
        let first_name = *first_names.entry(identity).or_insert(name);
        if first_name != name {
            findings.warnings.push(format!("{name} is a duplicate of {first_name}"));
        }
        if needs_answers && ready.case.answer.is_none() {
            findings.faults.push(format!("{name} has no answer"));
        }
        ready_cases.push(ready);
        Ok(ControlFlow::Continue(()))
    })?;

    if problem.validators.len() == skipped_validators.len() {
        findings.warnings.push("there is no validator, so the inputs are unchecked".into());
    }
    // An interactive sample is a dialogue, and a package's statement leaves its samples out.
    let shows_samples = settings.interactor.is_none() && !settings.is_foreign_package;
    if shows_samples && let Some(path) = &problem.about.statement {
        let cases = ready_cases.iter().map(|ready| &ready.case);
        let samples: Vec<&Case> = cases.filter(|case| case.is_sample).collect();
        findings.warnings.extend(statement::compare(path, &samples)?);
    }
    Ok(ready_cases)
}

fn examine<'a>(
    session: &'a Session,
    case: &'a Case,
    skipped_validators: &[usize],
    cancel: &Cancel,
) -> Result<ExaminedCase<'a>> {
    let ready = session.produce(case, Trust::Programs, cancel)?;
    let options = session.settings.options_of(case);
    let refusal = session.validate_input(&ready.case.input, options, skipped_validators, cancel)?;
    let input = CaseFile::open(&ready.case.input, session.settings.cleans_cases())?;
    let mut group = None;
    if session.problem.scoring.is_some() {
        group = case.name.rsplit_once('/').map(|(group, _)| group);
    }
    let identity = CaseIdentity {
        input_digest: sha256(input.reader()).doing("read an input")?,
        group,
        arguments: &options.solution_arguments,
        files: options.files.as_deref(),
    };
    Ok(ExaminedCase { ready, refusal, identity })
}

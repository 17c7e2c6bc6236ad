//! Makes a problem's cases afresh, and checks that each input is valid and new.

use super::memory::Memory;
use super::{Findings, statement};
use crate::cache::Key;
use crate::cancel::Cancel;
use crate::contest::Redactor;
use crate::engine::{ReadyCase, Session, Trust, in_order};
use crate::error::{ErrorKind, Result};
use crate::model::{Case, Event};
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

/// A case that solutions can be run on.
pub struct MadeCase {
    pub ready: ReadyCase,
    /// Covers its contents and options.
    pub key: Key,
}

#[derive(Default)]
pub struct Validators {
    /// The indices of those whose language is not installed.
    pub skipped: Vec<usize>,
    /// Those of the others.
    identities: Vec<String>,
}

struct ExaminedCase<'a> {
    made: MadeCase,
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

/// One that is skipped gets a warning, and one that does not compile is a fault.
pub fn build_validators(
    session: &Session,
    findings: &mut Findings,
    emit: &mut dyn FnMut(Event),
) -> Result<Validators> {
    let mut validators = Validators::default();
    for (index, validator) in session.problem.validators.iter().enumerate() {
        let label = session.label(validator);
        emit(Event::Working(format!("compiling {label}")));
        let identity = if validator.is_description() {
            session.description(validator).map(|description| description.text().to_owned())
        } else {
            session.helper(validator).map(|built| built.identity.clone())
        };
        match identity {
            Ok(identity) => validators.identities.push(identity),
            Err(error)
                if error.kind() == ErrorKind::MissingToolchain
                    && session.settings.is_foreign_package =>
            {
                findings.warnings.push(format!("{label} was skipped: {error}"));
                validators.skipped.push(index);
            }
            Err(error) => findings.add_error(error)?,
        }
        session.cancel.check()?;
    }
    Ok(validators)
}

/// Returns the cases that could be made.
pub fn check(
    session: &Session,
    memory: &Memory,
    validators: &Validators,
    findings: &mut Findings,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<MadeCase>> {
    let problem = session.problem;
    let settings = &session.settings;
    let needs_answers = settings.interactor.is_none() && settings.checker.is_none();
    let redactor = Redactor::for_problem(session.host, problem);
    let mut made_cases = Vec::new();
    let mut first_names: HashMap<CaseIdentity, &str> = HashMap::new();
    let work = |index: usize, cancel: &Cancel| {
        Ok(examine(session, memory, &problem.cases[index], validators, cancel))
    };
    let jobs = session.host.config.job_count();
    in_order(problem.cases.len(), jobs, session.cancel, work, |index, examined| {
        let name = &problem.cases[index].name;
        emit(Event::Working(format!("validating {name}")));
        let ExaminedCase { made, refusal, identity } = match examined {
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
        if needs_answers && made.ready.case.answer.is_none() {
            findings.faults.push(format!("{name} has no answer"));
        }
        made_cases.push(made);
        Ok(ControlFlow::Continue(()))
    })?;

    if problem.validators.len() == validators.skipped.len() {
        findings.warnings.push("there is no validator, so the inputs are unchecked".into());
    }
    // An interactive sample is a dialogue, and a package's statement leaves its samples out.
    let shows_samples = settings.interactor.is_none() && !settings.is_foreign_package;
    if shows_samples
        && made_cases.len() == problem.cases.len()
        && let Some(path) = &problem.about.statement
        && path.extension() == Some("md".as_ref())
    {
        let cases = made_cases.iter().map(|made| &made.ready.case);
        let samples: Vec<&Case> = cases.filter(|case| case.is_sample).collect();
        findings.warnings.extend(statement::compare(path, &samples)?);
    }
    Ok(made_cases)
}

fn examine<'a>(
    session: &'a Session,
    memory: &Memory,
    case: &'a Case,
    validators: &Validators,
    cancel: &Cancel,
) -> Result<ExaminedCase<'a>> {
    let ready = session.produce(case, Trust::Programs, cancel)?;
    let options = session.settings.options_of(case);
    let input_digest = memory.hash(&ready.case.input, session.settings.cleans_under(options))?;
    let input_key = memory.input_key(&input_digest, options)?;
    let mut validation_key = input_key.clone();
    validation_key.add_value(&validators.identities);
    let mut refusal = None;
    if !validators.identities.is_empty() && !memory.is_known_valid(&validation_key) {
        refusal =
            session.validate_input(&ready.case.input, options, &validators.skipped, cancel)?;
        if refusal.is_none() {
            memory.keep_valid(&validation_key);
        }
    }
    let mut group = None;
    if session.problem.scoring.is_some() {
        group = case.name.rsplit_once('/').map(|(group, _)| group);
    }
    let identity = CaseIdentity {
        input_digest,
        group,
        arguments: &options.solution_arguments,
        files: options.files.as_deref(),
    };
    let key = memory.case_key(&ready.case, input_key)?;
    Ok(ExaminedCase { made: MadeCase { ready, key }, refusal, identity })
}

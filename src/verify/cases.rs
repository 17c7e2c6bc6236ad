//! Makes a problem's cases afresh, and checks that each input is valid and new.

use super::{Findings, statement};
use crate::cache::sha256;
use crate::cancel::Cancel;
use crate::engine::{ReadyCase, Session, Trust, in_order};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::evaluate::{BatchRun, CaseFile, exceeded, files_in_folders};
use crate::exec::Exit;
use crate::model::{Case, CaseOptions, Data, Event, Generated, Limits};
use std::collections::HashMap;
use std::ops::ControlFlow;

const VALIDATOR_LIMITS: Limits = Limits::new(60, 2048, 64);

/// The cases that could be made, and the faults of all.
pub fn check(
    session: &Session,
    findings: &mut Findings,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<ReadyCase>> {
    let (problem, mut ready) = (session.problem, Vec::new());
    let unusable = unusable_validators(session, findings, emit)?;
    let work = |index: usize, cancel: &Cancel| {
        let examine = || {
            let made = session.produce(&problem.cases[index], Trust::Programs, cancel)?;
            let objection = objection_under(
                session,
                &made.case.input,
                session.settings.options_of(&made.case),
                &unusable,
                cancel,
            )?;
            let digest =
                sha256(CaseFile::open(&made.case.input, session.settings.cleans_cases())?.reader());
            Ok((made, objection, digest.doing("read an input")?))
        };
        match examine() {
            Err::<_, Error>(error) if error.kind() != ErrorKind::Other => Err(error),
            examined => Ok(examined),
        }
    };
    let mut first_with: HashMap<String, &str> = HashMap::new();
    in_order(
        problem.cases.len(),
        session.host.config.job_count(),
        session.cancel,
        work,
        |index, examined| {
            let name = &problem.cases[index].name;
            emit(Event::Working(format!("validating {name}")));
            match examined {
                Ok((made, objection, digest)) => {
                    findings.faults.extend(
                        objection.map(|words| format!("{name} is an invalid input: {words}")),
                    );
                    // Groups share inputs on purpose, and arguments or files may tell cases apart.
                    let case_options = session.settings.options_of(&made.case);
                    let group =
                        problem.scoring.as_ref().and(name.rsplit_once('/')).map(|(group, _)| group);
                    let key = format!(
                        "{:?}",
                        (digest, group, &case_options.solution_arguments, &case_options.files)
                    );
                    let first = *first_with.entry(key).or_insert(name);
                    findings.warnings.extend(
                        (first != name).then(|| format!("{name} is a duplicate of {first}")),
                    );
                    let needs_answer =
                        session.settings.interactor.is_none() && session.settings.checker.is_none();
                    findings.faults.extend(
                        (needs_answer && made.case.answer.is_none())
                            .then(|| format!("{name} has no answer")),
                    );
                    ready.push(made);
                }
                Err(error) if findings.faults.contains(&error.to_string()) => {}
                Err(error) => findings.faults.push(error.to_string()),
            }
            Ok(ControlFlow::Continue(()))
        },
    )?;
    if problem.validators.len() == unusable.len() {
        findings.warnings.push("there is no validator, so the inputs are unchecked".into());
    }
    // An interactive sample is a dialogue, and a package's statement leaves its samples out.
    let shows_samples =
        session.settings.interactor.is_none() && !session.settings.is_foreign_package;
    if let Some(path) = problem.about.statement.as_ref().filter(|_| shows_samples) {
        let samples: Vec<_> =
            ready.iter().map(|made| &made.case).filter(|case| case.is_sample).collect();
        findings.warnings.extend(statement::compare(path, &samples)?);
    }
    Ok(ready)
}

/// The indices of the validators whose language is not installed. Each gets a warning.
pub fn unusable_validators(
    session: &Session,
    findings: &mut Findings,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<usize>> {
    let mut unusable = Vec::new();
    for (index, validator) in session.problem.validators.iter().enumerate() {
        emit(Event::Working(format!("compiling {}", session.label(validator))));
        match session.helper(validator) {
            Err(error)
                if error.kind() == ErrorKind::MissingToolchain
                    && session.settings.is_foreign_package =>
            {
                findings
                    .warnings
                    .push(format!("{} was skipped: {error}", session.label(validator)));
                unusable.push(index);
            }
            _ => session.cancel.check()?,
        }
    }
    Ok(unusable)
}

/// The words of the first validator that refuses `input`.
pub fn objection(session: &Session, input: &Data, cancel: &Cancel) -> Result<Option<String>> {
    objection_under(session, input, session.settings.usual_options(), &[], cancel)
}

pub fn objection_under(
    session: &Session,
    input: &Data,
    case_options: &CaseOptions,
    unusable: &[usize],
    cancel: &Cancel,
) -> Result<Option<String>> {
    let input = CaseFile::open(input, session.settings.cleans_under(case_options))?;
    let validators = &session.problem.validators;
    let is_listed =
        |index: &usize| case_options.validations.iter().any(|(listed, _)| listed == index);
    let plain =
        (0..validators.len()).filter(|index| !is_listed(index)).map(|index| (index, &[][..]));
    let calls = case_options
        .validations
        .iter()
        .map(|(index, arguments)| (*index, &arguments[..]))
        .chain(plain);
    for (index, arguments) in
        calls.filter(|(index, _)| *index < validators.len() && !unusable.contains(index))
    {
        let program = session.helper(&validators[index])?;
        let run = BatchRun::new(&program, arguments, VALIDATOR_LIMITS)
            .with_files(&files_in_folders(case_options.files.as_slice())?)
            .stdin(input.blob()?);
        let (completed, _) = run.run(session.host, cancel)?;
        if let Some(limit) = exceeded(&completed) {
            return Ok(Some(format!("the validator {}", limit.message.unwrap_or_default())));
        }
        // testlib's validators pass with 0, ICPC's with 42.
        let passing = case_options.valid_status.map_or([0, 42], |status| [status; 2]);
        if !passing.map(Exit::Exited).contains(&completed.exit) {
            let printed = completed.stdout.head(2000)?;
            let candidates = [
                completed.stderr_text(),
                String::from_utf8_lossy(&printed).trim().into(),
                format!("the validator {}", completed.exit),
            ];
            return Ok(candidates.into_iter().find(|words| !words.is_empty()));
        }
    }
    Ok(None)
}

/// The hashes that the generated cases have now, as lines for problem.toml.
pub fn pins(session: &Session) -> Result<String> {
    let unpinned = |data: &Data| match data {
        Data::Generated(generated) => {
            Data::Generated(Generated { sha256: None, ..Generated::clone(generated) }.into())
        }
        other => other.clone(),
    };
    let mut text = String::new();
    for case in session.problem.cases.iter().filter(|case| matches!(case.input, Data::Generated(_)))
    {
        let case = Case::new(&case.name, unpinned(&case.input), case.answer.as_ref().map(unpinned));
        let made = session.produce(&case, Trust::Programs, session.cancel)?;
        text += &format!("# {} {}\n", session.problem.name, case.name);
        for (key, data) in
            [("input", Some(&made.case.input)), ("answer", made.case.answer.as_ref())]
        {
            if let Some(data) = data {
                let digest = sha256(CaseFile::open(data, false)?.reader()).doing("read a case")?;
                text += &format!("{key}_sha256 = \"{digest}\"\n");
            }
        }
    }
    Ok(text)
}

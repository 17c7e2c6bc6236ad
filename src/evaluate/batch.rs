//! A solution that reads its whole input and writes one output, and the checking of that output.

use super::CaseFile;
use super::case_file::copy_into;
use super::checker::{CheckerCall, OUTPUT_FILE};
use super::fault::{Judgement, fault};
use super::{Attempt, Trial};
use crate::build::Runnable;
use crate::cancel::Cancel;
use crate::compare::{Rules, first_mismatch};
use crate::diff;
use crate::error::{Context, Result};
use crate::exec::{Completed, Launcher, Stdin};
use crate::model::{Difference, Limits, Protocol, Settings, Verdict};
use crate::os::files::{self, read_from_start};
use std::fs::File;

/// Runs `program` on `input`, through the named files if `settings` have any.
/// The output is `None` if the program did not write its file.
pub fn execute(
    launcher: &mut Launcher,
    program: &Runnable,
    arguments: &[String],
    input: &CaseFile,
    settings: &Settings,
    limits: Limits,
    cancel: &Cancel,
) -> Result<(Completed, Option<File>)> {
    let stdin = match &settings.input_file {
        Some(name) => input.copy_into(launcher, name).map(|_| Stdin::Empty)?,
        None => input.stdin(launcher)?,
    };
    let mut job = program.job(launcher, arguments, limits)?;
    if settings.input_file.is_some() || settings.output_file.is_some() {
        job.current_folder = None;
    }
    let (mut completed, stdout) = launcher.run(job, stdin, cancel)?;
    let Some(name) = &settings.output_file else {
        return Ok((completed, Some(stdout)));
    };
    let written = files::open_written(&launcher.work().join(name)).ok();
    let output = written
        .map(|mut file| files::sealed_copy(&mut file))
        .transpose()
        .doing("read the output file")?;
    let size =
        output.as_ref().and_then(|file| file.metadata().ok()).map_or(0, |metadata| metadata.len());
    completed.output_bytes = completed.output_bytes.max(size);
    Ok((completed, output))
}

impl Trial<'_> {
    pub(super) fn run_batch(&self, solution: &Runnable) -> Result<Attempt> {
        let settings = &self.evaluator.settings;
        let mut launcher = self.evaluator.host.launchers.lease()?;
        self.supply_files(&launcher)?;
        let (completed, output) = execute(
            &mut launcher,
            solution,
            &self.case_options.solution_arguments,
            &self.input,
            settings,
            self.limits,
            self.cancel,
        )?;
        drop(launcher);
        let (judgement, difference) = match (fault(&completed, &self.limits, solution), &output) {
            (Some(fault), _) => (fault, None),
            (None, Some(output)) => self.check(output)?,
            (None, None) => {
                let name = settings.output_file.as_deref().unwrap_or_default();
                (Judgement::new(Verdict::WrongAnswer, format!("did not write {name}")), None)
            }
        };
        Ok(Attempt {
            completed,
            judgement,
            output,
            difference,
            transcript: Vec::new(),
            summary: None,
        })
    }

    pub(super) fn check(&self, output: &File) -> Result<(Judgement, Option<Difference>)> {
        if let Some(checker) = &self.evaluator.checker {
            let mut judgement = self.ask_checker(checker, output)?;
            for checker in &self.evaluator.more_checkers {
                if judgement.verdict == Verdict::Accepted {
                    let next = self.ask_checker(checker, output)?;
                    judgement = Judgement { mark: next.mark.or(judgement.mark), ..next };
                }
            }
            return Ok((judgement, None));
        }
        let Some(answer) = &self.answer else {
            return Ok((Judgement::new(Verdict::Unchecked, "the case has no answer"), None));
        };
        let rules = Rules::under(&self.evaluator.settings, self.case_options);
        Ok(match compare(answer, output, &rules).doing("compare the output")? {
            None => (Judgement::new(Verdict::Accepted, ""), None),
            Some(found) => (Judgement::new(Verdict::WrongAnswer, found.message()), Some(found)),
        })
    }

    fn ask_checker(&self, checker: &Runnable, output: &File) -> Result<Judgement> {
        let jury = CheckerCall::new(self, checker, "checker");
        let mut launcher = self.evaluator.host.launchers.lease()?;
        let arguments = jury.arguments(&launcher)?;
        let stdin = match jury.protocol {
            Protocol::Testlib => {
                launcher.make_room(output.metadata().map_or(0, |metadata| metadata.len()))?;
                copy_into(read_from_start(output), &launcher, OUTPUT_FILE).map(|_| Stdin::Empty)?
            }
            Protocol::Icpc => Stdin::Open(
                files::sealed_copy(&mut read_from_start(output)).doing("copy the output")?.into(),
            ),
        };
        let job = checker.job(&launcher, &arguments, jury.limits)?;
        let (completed, stdout) = launcher.run(job, stdin, self.cancel)?;
        let judgement = jury.judgement(&completed, &launcher, read_from_start(&stdout))?;
        // Some checkers need no answer; the others fail on the empty one that they were given.
        Ok(match (&self.answer, &self.evaluator.interactor, judgement.verdict) {
            (None, None, Verdict::JudgeError) => Judgement::new(
                Verdict::Unchecked,
                format!("the case has no answer, and {}", judgement.message.unwrap_or_default()),
            ),
            _ => judgement,
        })
    }
}

fn compare(answer: &CaseFile, output: &File, rules: &Rules) -> std::io::Result<Option<Difference>> {
    let mismatch = first_mismatch(answer.reader(), read_from_start(output), rules)?;
    let explain = |mismatch| {
        diff::explain(
            &|| Ok(answer.reader()),
            &|| Ok(Box::new(read_from_start(output))),
            mismatch,
            rules,
        )
    };
    mismatch.map(explain).transpose()
}

//! Infers a time limit that a package does not store, from the times of its own solutions.

use super::{Contender, Session};
use crate::build::files_under;
use crate::cache::Key;
use crate::error::{ErrorKind, Result};
use crate::model::{
    Case, CaseResult, CaseSet, Data, Event, Program, ReferenceSolution, Settings, TimeSource,
    Verdict,
};
use crate::os::RealPath;

/// CPU seconds that a solution gets on each case while it is timed.
const TIMING_LIMIT: f64 = 30.0;
const LONGEST_LIMIT: f64 = 3600.0;

impl<'a> Session<'a> {
    /// Takes the limit that was inferred before, or marks it as pending.
    pub(super) fn recall_time_limit(&mut self) {
        if self.problem.whole().timing.is_none() {
            return;
        }
        match self.host.cache.note::<f64>(&self.timing_key()) {
            Some(seconds) => self.set_inferred(seconds),
            None => self.settings.time_source = TimeSource::Pending,
        }
    }

    pub(super) fn infer_time_limit(&mut self, emit: &mut dyn FnMut(Event)) -> Result<()> {
        let problem = self.problem.whole();
        let patient = Settings { time_limit: Some(TIMING_LIMIT), ..Settings::default() };
        let timer = Session::as_stated(self.host, problem, &patient, self.cancel)?;
        self.settings.time_source = TimeSource::Stated;
        // A checker that does not build is reported by whatever comes next.
        let (Some(timing), Ok(evaluator)) = (problem.timing, timer.evaluator()?) else {
            return Ok(());
        };
        let mut slowest_ms: Option<f64> = None;
        for (submission, case_set) in self.bounding() {
            emit(Event::Working(format!("inferring the time limit from {}", submission.name)));
            let runnable = match timer.builder.build(&submission.program, false, &|| {}) {
                Ok(Ok(runnable)) => runnable,
                // The limit must not depend on which solutions the machine happened to fail.
                Err(error)
                    if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::Machine) =>
                {
                    return Err(error);
                }
                _ => continue,
            };
            let cases: Vec<&Case> =
                problem.cases.iter().filter(|case| case_set.contains(&case.name)).collect();
            let is_late = |result: &CaseResult| result.verdict == Verdict::TimeLimit;
            let contender =
                Contender::new(&timer, &submission.program, false, runnable, evaluator.clone());
            let results = timer.run_cases(&contender, &cases, &is_late, &mut |_| {})?;
            if results.iter().any(is_late) {
                continue;
            }
            slowest_ms =
                results.iter().map(|result| result.cpu_ms).chain(slowest_ms).reduce(f64::max);
            if *case_set == CaseSet::All && self.problem.base.is_none() {
                self.measured.insert(submission.name.clone(), results);
            }
        }
        match slowest_ms {
            Some(slowest) => {
                let seconds = timing.limit_for(slowest / 1000.0).min(LONGEST_LIMIT);
                self.host.cache.write_note(&self.timing_key(), &seconds);
                self.set_inferred(seconds);
            }
            None => self.warnings.push(format!(
                "the package stores no time limit, and has no accepted solution that runs here to infer one from; using {} s",
                self.settings.limits().cpu.as_secs_f64()
            )),
        }
        // Those results hold only under the package's own rules, and only if they fit.
        let rules = |settings: &Settings| Settings {
            time_limit: None,
            time_source: TimeSource::Stated,
            ..settings.clone()
        };
        if rules(&self.settings) != rules(&timer.settings) || timing.accepted_margin < 1.0 {
            self.measured.clear();
        }
        Ok(())
    }

    fn set_inferred(&mut self, seconds: f64) {
        self.settings.time_limit = Some(seconds);
        self.settings.time_source = TimeSource::Inferred;
    }

    /// The submissions that must fit the limit, each with the cases on which it must.
    fn bounding(&self) -> impl Iterator<Item = (&'a ReferenceSolution, &'a CaseSet)> + use<'a> {
        let submissions = self.problem.whole().submissions.iter();
        submissions
            .filter_map(|submission| Some((submission, submission.expected.fits_time_on.as_ref()?)))
    }

    /// Changes with the cases, the solutions that are timed, their toolchains and the margins.
    fn timing_key(&self) -> Key {
        let problem = self.problem.whole();
        let mut key = Key::new("time limit");
        key.add_value(&(problem.timing, &problem.build_config.constants));
        let add_file = |key: &mut Key, data: &Data| {
            // The same package is the same wherever the user stands.
            let path = data.path().and_then(|path| path.real_path().ok());
            key.add_stamp(&path.unwrap_or_default());
        };
        for case in &problem.cases {
            add_file(key.add(&case.name), &case.input);
            key.add(self.settings.options_of(case).solution_arguments.join("\0"));
        }
        for (submission, case_set) in self.bounding() {
            let Program::Source { path, language } = &submission.program else { continue };
            let mut files = files_under(path).unwrap_or_default();
            if let Ok(language) = self.builder.language_of(path, language.as_deref()) {
                let toolchain = self.host.toolchain(language).map(|found| found.identity.clone());
                key.add(language.flags.join("\0")).add(toolchain.unwrap_or_default());
                files.extend(problem.build_config.included_in(&language.id).clone());
            }
            add_file(key.add_value(case_set), &Data::File(path.clone()));
            files.values().for_each(|data| add_file(&mut key, data));
        }
        key
    }
}

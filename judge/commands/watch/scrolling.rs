//! Watching with no screen: each test's report follows the last.

use super::{load, survey};
use crate::app::{App, Status, precompile_later};
use crate::commands::subject::Subject;
use crate::options::Rules;
use crate::reporter::Reporter;
use judge::CaseResult;
use judge::internal::cancel::Cancel;
use judge::internal::error::Result;
use judge::internal::host::Host;
use judge::internal::report::{Line, Tone};
use judge::internal::workspace::watch::{LastFailure, WatchedFiles, watch};

pub fn run(app: &App, subject: &Subject, rules: &Rules) -> Result<Status> {
    let mut last_failure = LastFailure::default();
    let mut test = |host: &Host, stop: &Cancel| {
        for warning in &host.config.warnings {
            app.console.warn(warning);
        }
        let (mut problem, solution) = load(app, host, subject)?;
        last_failure.move_to_front(&mut problem);
        let options = subject.options(rules);
        let session = app.session(host, &problem, &options.settings, stop)?;
        let mut reporter = Reporter::new(&app.console, true);
        let tested = last_failure.test(&session, &solution, &options, &mut reporter)?;
        let rerun = |case: &CaseResult| Some(subject.rerun(app, &problem, rules, case));
        reporter.finish(&tested.run, &rerun, Vec::new());
        precompile_later(host);
        Ok(())
    };
    let mut round = |host: Result<&Host>, stop: &Cancel| {
        let outcome = host.and_then(|host| test(host, stop));
        app.console.end_progress();
        if !app.cancel.is_cancelled() {
            show_end_of_round(app, &outcome, stop);
        }
        outcome
    };
    let watched = |host: &Host| {
        let mut files = WatchedFiles::new(host);
        survey(app, host, subject, rules, &mut files);
        files
    };
    watch(app.host()?, &app.cancel, &|| app.config(), &watched, &mut round)?;
    Ok(Status::Passed)
}

fn show_end_of_round(app: &App, outcome: &Result<()>, stop: &Cancel) {
    let mut note = "watching for changes; Ctrl-C stops";
    match outcome {
        Ok(()) => {}
        Err(_) if stop.is_cancelled() => note = "changed; starting again",
        Err(error) => app.console.error(&error.to_string()),
    }
    app.console.print([Line::new(Tone::Faint, note), Line::default()]);
}

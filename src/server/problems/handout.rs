//! The zip file that contestants download: a folder in which `judge test` and `judge watch` work.

use crate::archive::ZipBuilder;
use crate::build::files_under;
use crate::engine::{Session, Trust};
use crate::error::Result;
use crate::evaluate::CaseFile;
use crate::model::{CompareMode, Data, Settings, Spacing};
use crate::report::html::statement::problem_page;
use crate::standard_checkers::StandardChecker;
use crate::statement::Statement;
use crate::workspace::quoted;
use std::io::Cursor;

/// The ICPC format's folder of files for contestants, such as a testing tool.
const ATTACHMENTS: &str = "attachments";

pub fn zip(session: &Session, statement: &Statement) -> Result<Vec<u8>> {
    let settings = &session.settings;
    let problem = session.problem;
    let mut zip = ZipBuilder::new(Cursor::new(Vec::new()));
    let mut add =
        |name: &str, data: &Data| zip.add(name, CaseFile::open(data, false)?.reader(), false);
    let text = |text: String| Data::Bytes(text.into_bytes().into());
    let comparison = comparison_keys(settings);
    add("problem.toml", &text(marker(statement, comparison.as_deref())))?;
    add("statement.html", &text(problem_page(statement)))?;
    for (path, number) in problem.about.dialogues.iter().zip(1..) {
        add(&format!("dialogues/{number}.txt"), &Data::File(path.clone()))?;
    }
    // An interactive problem's input is what its solution must find out.
    let samples =
        problem.cases.iter().filter(|case| case.is_sample && settings.interactor.is_none());
    for (case, number) in samples.zip(1..) {
        let ready = session.produce(case, Trust::Hashes, session.cancel)?;
        add(&format!("tests/sample-{number}.in"), &ready.case.input)?;
        // Without the checker, comparing with one right answer would reject the others.
        let name = match comparison {
            Some(_) => format!("tests/sample-{number}.out"),
            None => format!("possible-answers/sample-{number}.txt"),
        };
        ready.case.answer.iter().try_for_each(|answer| add(&name, answer))?;
    }
    for (name, data) in files_under(&problem.root.join(ATTACHMENTS)).unwrap_or_default() {
        add(&format!("{ATTACHMENTS}/{}", name.display()), &data)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn marker(statement: &Statement, comparison: Option<&str>) -> String {
    let settings = &statement.settings;
    let limits = settings.limits();
    let mut text = format!(
        "title = {}\ntime_limit = {}\nmemory_limit = {}\n",
        quoted(&statement.title),
        limits.cpu.as_secs_f64(),
        limits.memory >> 20
    );
    for (key, name) in
        [("input_file", &settings.input_file), ("output_file", &settings.output_file)]
    {
        text.extend(name.iter().map(|name| format!("{key} = {}\n", quoted(name))));
    }
    if settings.interactor.is_some() {
        return text + "interactive = true\n";
    }
    text + comparison.unwrap_or(
        "# Only the server has the checker, so outputs are shown here and not checked.\n",
    )
}

/// The lines of problem.toml that accept all that the server does. `None` if that takes a program.
fn comparison_keys(settings: &Settings) -> Option<String> {
    if let Some(checker) = &settings.checker {
        let standard =
            StandardChecker::at(checker.path()?).filter(|_| settings.more_checkers.is_empty())?;
        return Some(format!("checker = {}\n", quoted(standard.name)));
    }
    let options = settings.usual_options();
    let mut mode = settings.compare.unwrap_or(CompareMode::Lines);
    let mut ignores_case = settings.ignore_case == Some(true);
    let mut tolerance = settings.tolerance;
    if let Some(comparison) = options.comparison {
        mode = CompareMode::Tokens;
        ignores_case = !comparison.is_case_sensitive;
        tolerance = [comparison.absolute_tolerance, comparison.relative_tolerance]
            .into_iter()
            .flatten()
            .reduce(f64::max);
    }
    if options.spacing.is_some_and(|spacing| spacing != Spacing::Lines) {
        mode = CompareMode::Tokens;
    }
    let mut keys = format!("compare = {}\n", crate::report::json::compact(&mode));
    if ignores_case {
        keys += "ignore_case = true\n";
    }
    keys.extend(tolerance.map(|tolerance| format!("tolerance = {tolerance:e}\n")));
    Some(keys)
}

//! What would make an exported problem judge otherwise than the original.

use crate::compare::{Rules, Spacing};
use crate::engine::Session;
use crate::model::{Dialect, Program};
use crate::text::read_text;

/// The first reason not to export, as a clause.
pub fn find(session: &Session) -> Option<&'static str> {
    let problem = session.problem;
    let settings = &session.settings;
    let options = || problem.cases.iter().map(|case| settings.options_of(case));
    let rules = Rules::of(settings);
    let compares = !super::jury::has_jury(session);
    let obstacles = [
        (problem.timing.is_some(), "it is an ICPC package already"),
        (!problem.build_config.answered_cases.is_empty(), "its solutions are answer files"),
        (
            // The only files added to a problem of the judge's own are the kit's, which are inlined.
            settings.is_foreign_package && problem.build_config.adds_files(),
            "its programs are built among files that are not beside them",
        ),
        (settings.passes.is_some(), "it runs a solution several times"),
        (
            settings.input_file.is_some() || settings.output_file.is_some(),
            "its solutions use named files, and the format has only stdin and stdout",
        ),
        (has_own_dialect(session), "its checker is called in a way that only its own site knows"),
        (
            options().any(|case| case.time_share.or(case.memory_share).is_some()),
            "its cases have different limits",
        ),
        (
            compares && options().any(|case| Rules::under(settings, case) != rules),
            "its cases are compared in different ways",
        ),
        (
            compares && rules.spacing == Spacing::TrimmedLines,
            "no validator trims lines as it does; set compare in problem.toml",
        ),
        (
            compares && rules.tolerance.is_some_and(|tolerance| !tolerance.exact_integers),
            "its tolerance is another tool's; set tolerance in a problem.toml",
        ),
    ];
    obstacles.into_iter().find(|(applies, _)| *applies).map(|(_, cause)| cause)
}

/// Every recent Polygon checker is told its case's group, but few ask for it.
fn has_own_dialect(session: &Session) -> bool {
    match session.settings.dialect {
        None => false,
        Some(Dialect::WithArguments) => {
            let source = session.settings.checker.as_ref().and_then(Program::path).map(read_text);
            let asks = |text: &String| {
                ["group()", "testset()", "--group"].iter().any(|mark| text.contains(mark))
            };
            source.is_none_or(|source| source.as_ref().map_or(true, asks))
        }
        Some(_) => true,
    }
}

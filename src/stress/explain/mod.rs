//! Explains a crash by running its case again in the debug build. The verdict never changes.

mod diagnosis;

use crate::engine::{Session, Trust};
use crate::error::{ErrorKind, Result};
use crate::model::{Case, CaseResult, Program, Run, Verdict};
use crate::process::{Execution, Stdin};
use crate::text::read_text;
use crate::trial::Material;
use diagnosis::{Diagnosis, Frame};
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

/// Sanitizers cost about this much in time and in memory.
const SLOWDOWN: u32 = 4;
const SYMBOLIZING: Duration = Duration::from_secs(3);
/// A recursion that outgrew the memory limit is shown up sooner by a smaller stack.
const SMALL_STACK: u64 = 64 << 20;
const CALLERS_SHOWN: usize = 2;
const REPORTING: [(&str, &str); 3] = [
    ("ASAN_OPTIONS", "handle_abort=1:handle_sigill=1:print_legend=0:color=never"),
    ("UBSAN_OPTIONS", "print_stacktrace=1:color=never"),
    ("RUST_BACKTRACE", "1"),
];

fn has_exhausted_stack(result: &CaseResult) -> bool {
    result.verdict == Verdict::MemoryLimit
        && result.message.as_ref().is_some_and(|text| text.contains("stack"))
}

fn is_crash(result: &CaseResult) -> bool {
    result.verdict == Verdict::RuntimeError || has_exhausted_stack(result)
}

/// Explains the first crash of `run` on a case that `is_open`, in that case's message.
/// `announce` is called if there is one.
pub fn explain_run(
    session: &Session,
    solution: &Program,
    run: &mut Run,
    is_open: &dyn Fn(&str) -> bool,
    announce: &dyn Fn(),
) -> Result<()> {
    let Some(result) =
        run.cases.iter_mut().find(|result| is_crash(result) && is_open(&result.name))
    else {
        return Ok(());
    };
    let Some(case) = session.problem.cases.iter().find(|case| case.name == result.name) else {
        return Ok(());
    };
    let before = result.message.clone();
    explain(session, solution, case, result, announce)?;
    let after = result.message.clone();
    if run.message == before && run.first_failure().is_some_and(|first| first.name == case.name) {
        run.message = after;
    }
    Ok(())
}

/// Adds the cause and the source line to `result`'s message, if it is a crash and they can be found.
pub fn explain(
    session: &Session,
    solution: &Program,
    case: &Case,
    result: &mut CaseResult,
    announce: &dyn Fn(),
) -> Result<()> {
    let Program::Source { path, language, .. } = solution else { return Ok(()) };
    let language = session.host.languages.of_source(path, language.as_deref())?;
    // Other languages' own messages name the line, and their debug builds check no more.
    let adds_checks =
        |flag: &String| flag.starts_with("-fsanitize") || flag.contains("overflow-checks");
    if !session.host.config.explain
        || !is_crash(result)
        || !language.debug_flags.iter().any(adds_checks)
    {
        return Ok(());
    }
    announce();
    let execution = match run_in_debug_build(session, solution, case, has_exhausted_stack(result)) {
        Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
        // A missing sanitizer costs the explanation, not the verdict.
        ran => ran.ok().flatten(),
    };
    let diagnosis = execution.and_then(|execution| Diagnosis::of(&execution.stderr_text()));
    if let Some(diagnosis) = diagnosis {
        let message = result.message.get_or_insert_default();
        *message = format!("{message}\n{}", describe(&diagnosis, path, &session.label(solution)));
    }
    Ok(())
}

fn run_in_debug_build(
    session: &Session,
    solution: &Program,
    case: &Case,
    wants_small_stack: bool,
) -> Result<Option<Execution>> {
    let (settings, cancel) = (&session.settings, session.cancel);
    let Ok(program) = session.builder.build(solution, true, &|| {})? else { return Ok(None) };
    let ready = session.produce(case, Trust::Hashes, cancel)?;
    let mut limits = settings.limits();
    let stack = if wants_small_stack { SMALL_STACK.min(limits.memory) } else { limits.memory };
    limits.cpu = limits.cpu * SLOWDOWN + SYMBOLIZING;
    limits.memory = limits.memory * 2 + (512 << 20);
    if settings.interactor.is_some() {
        let Ok(mut referee) = session.referee()? else { return Ok(None) };
        referee.settings.time_limit = Some(limits.cpu.as_secs_f64());
        referee.settings.memory_limit = Some(limits.memory >> 20);
        return Ok(Some(referee.judge(&program, &ready.case, cancel)?.execution));
    }
    let input = Material::open(&ready.case.input, settings.cleans_cases())?;
    let mut launcher = session.host.launchers.lease()?;
    let stdin = match &settings.input_file {
        Some(name) => input.copy_into(&launcher, name).map(|_| Stdin::Empty)?,
        None => input.stdin(&launcher)?,
    };
    let mut job = program.job(&launcher, &[""; 0], limits)?;
    // The stack must end before the memory does, or the program is killed with nothing said.
    let shell = [
        "/bin/sh".into(),
        "-c".into(),
        format!("ulimit -s {}; exec \"$@\"", stack >> 10),
        "sh".into(),
    ];
    job.words.splice(..0, shell.map(OsString::from));
    for (name, options) in REPORTING {
        let prefix = format!("{name}=");
        let is_named =
            |entry: &&mut OsString| entry.as_encoded_bytes().starts_with(prefix.as_bytes());
        match job.environment.iter_mut().find(is_named) {
            Some(entry) => entry.push(format!(":{options}")),
            None => job.environment.push((prefix + options).into()),
        }
    }
    Ok(Some(launcher.run(job, stdin, cancel)?.0))
}

/// The cause, the user's own line, and its callers. `label` is `source` as reports name it.
fn describe(diagnosis: &Diagnosis, source: &Path, label: &str) -> String {
    let folder = Path::new(".").join(source).with_file_name("").canonicalize().unwrap_or_default();
    let own = |frame: &Frame| {
        let within = frame.path.strip_prefix(&folder).ok()?;
        let is_plain =
            within.components().all(|part| matches!(part, std::path::Component::Normal(_)));
        (is_plain && frame.path.is_file()).then(|| {
            (
                format!("{}:{}", Path::new(label).with_file_name(within).display(), frame.line),
                frame.clone(),
            )
        })
    };
    let mut frames: Vec<(String, Frame)> = Vec::new();
    for found in diagnosis.frames.iter().filter_map(own) {
        if frames.iter().all(|(place, _)| *place != found.0) {
            frames.push(found);
        }
    }
    let Some((place, frame)) = frames.first() else {
        return format!("the debug build finds: {}", diagnosis.cause);
    };
    let mut text = format!("the debug build stops at {place}: {}", diagnosis.cause);
    // The path comes from the program's stderr, so no file but a source is ever quoted.
    let is_source = frame.path.file_name() == source.file_name()
        || frame
            .path
            .extension()
            .is_some_and(|ending| ["h", "hpp", "hh", "rs"].iter().any(|known| ending == *known));
    let contents = is_source.then(|| read_text(&frame.path).ok()).flatten().unwrap_or_default();
    if let Some(line) = contents.lines().nth(frame.line.saturating_sub(1)) {
        text +=
            &format!("\n  {} │ {}", frame.line, line.trim().chars().take(160).collect::<String>());
    }
    for (place, _) in frames[1..].iter().take(CALLERS_SHOWN) {
        text += &format!("\n  called from {place}");
    }
    text
}

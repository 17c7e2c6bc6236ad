//! Explains a crash by running its case again in the debug build. The verdict never changes.

mod diagnosis;
mod on_request;

pub use diagnosis::Diagnosis;
pub use on_request::explain_failure;

use super::{Session, Trust};
use crate::error::{ErrorKind, Result};
use crate::language::Language;
use crate::model::{Case, CaseResult, Program, Run, Verdict};
use crate::os::RealPath;
use crate::text::clean_reader;
use diagnosis::Frame;
use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Component, Path};
use std::time::Duration;

/// About what sanitizers cost.
const SLOWDOWN: u32 = 4;
/// Room to print a stack trace, after a recursion has filled the memory limit.
const SYMBOLIZING_MEBIBYTES: u64 = 128;
const SYMBOLIZING_TIME: Duration = Duration::from_secs(3);
/// A recursion that outgrew the memory limit overflows a smaller stack sooner.
const SMALL_STACK: u64 = 64 << 20;
const SPINNING: &str = "when its time ran out, the debug build was";
const CALLERS_SHOWN: usize = 2;
const MAX_LINE_LENGTH: usize = 160;
const MAX_SOURCE_BYTES: u64 = 16 << 20;
const INCLUDED_EXTENSIONS: [&str; 4] = ["h", "hpp", "hh", "rs"];
/// These make each tool print a stack trace.
const TRACE_VARIABLES: &str = "ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0:handle_abort=1:handle_sigill=1 \
                               UBSAN_OPTIONS=$UBSAN_OPTIONS:print_stacktrace=1 RUST_BACKTRACE=1 \
 PYTHONFAULTHANDLER=1";

fn is_crash(result: &CaseResult) -> bool {
    result.verdict == Verdict::RuntimeError || result.has_exhausted_stack
}

/// How the debug build is run.
#[derive(Clone, Copy)]
enum Trial {
    Plain,
    SmallStack,
    /// It is aborted after this long, to see where it is.
    Interrupted(Duration),
}

/// Explains the first crash of `run` on a case that `is_public`, in that case's message.
/// `announce` is called if there is one.
pub fn explain_run(
    session: &Session,
    solution: &Program,
    run: &mut Run,
    is_public: &dyn Fn(&str) -> bool,
    announce: &dyn Fn(),
) -> Result<()> {
    let is_wanted = |result: &CaseResult| is_crash(result) && is_public(&result.name);
    amend_first(session, run, &is_wanted, &|case, result| {
        explain(session, solution, case, result, announce)
    })
}

/// Lets `amend` add to the message of the first result that `is_wanted`.
fn amend_first(
    session: &Session,
    run: &mut Run,
    is_wanted: &dyn Fn(&CaseResult) -> bool,
    amend: &dyn Fn(&Case, &mut CaseResult) -> Result<()>,
) -> Result<()> {
    let Some(index) = run.cases.iter().position(is_wanted) else { return Ok(()) };
    let first_failure = run.cases.iter().position(|result| result.verdict.is_failure());
    let result = &mut run.cases[index];
    let Some(case) = session.problem.cases.iter().find(|case| case.name == result.name) else {
        return Ok(());
    };
    let run_repeats_message = first_failure == Some(index) && run.message == result.message;
    amend(case, result)?;
    if run_repeats_message {
        run.message = result.message.clone();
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
    if !session.host.config.explain || !is_crash(result) {
        return Ok(());
    }
    let language = session.host.languages.of_source(path, language.as_deref())?;
    // Other languages' own messages name the line, and their debug builds check no more.
    if !has_checking_build(language) {
        return Ok(());
    }
    announce();
    let trial = if result.has_exhausted_stack { Trial::SmallStack } else { Trial::Plain };
    if let Some(diagnosis) = diagnose(session, solution, case, trial)? {
        add_to_message(result, &describe(&diagnosis, path, &session.label(solution)));
    }
    Ok(())
}

fn has_checking_build(language: &Language) -> bool {
    let adds_checks =
        |flag: &String| flag.starts_with("-fsanitize") || flag.contains("overflow-checks");
    language.debug_flags.iter().any(adds_checks)
}

fn add_to_message(result: &mut CaseResult, explanation: &str) {
    let message = result.message.get_or_insert_default();
    *message = format!("{message}\n{explanation}");
}

/// What stops the debug build on `case`, if anything does.
fn diagnose(
    session: &Session,
    solution: &Program,
    case: &Case,
    trial: Trial,
) -> Result<Option<Diagnosis>> {
    let attempt = |preload| match run_in_debug_build(session, solution, case, trial, preload) {
        Ok(stderr) => Ok(Diagnosis::of(&stderr)),
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        // A missing sanitizer costs the explanation, not the verdict.
        Err(error) => {
            log::debug!("the failure is not explained: {error}");
            Ok(None)
        }
    };
    let first = attempt(None)?;
    // Rust does not say where its stack ran out or where it was aborted, but AddressSanitizer's
    // signal handler does.
    let lacks_place = match &first {
        Some(diagnosis) => diagnosis.frames.is_empty(),
        None => matches!(trial, Trial::Interrupted(_)),
    };
    match sanitizer_library().filter(|_| lacks_place) {
        Some(library) => Ok(attempt(Some(library))?.or(first)),
        None => Ok(first),
    }
}

/// GCC's AddressSanitizer runtime, wherever the distribution keeps it.
fn sanitizer_library() -> Option<String> {
    let patterns = ["/usr/lib*/libasan.so.[0-9]*", "/usr/lib/*-linux-gnu/libasan.so.[0-9]*"];
    let paths =
        patterns.into_iter().filter_map(|pattern| glob::glob(pattern).ok()).flatten().flatten();
    paths.filter(|path| !path.starts_with("/usr/lib32")).last()?.to_str().map(String::from)
}

/// What the debug build prints to stderr.
fn run_in_debug_build(
    session: &Session,
    solution: &Program,
    case: &Case,
    trial: Trial,
    preload: Option<String>,
) -> Result<String> {
    let built = session.builder.build(solution, true, &|| {})?;
    let (Ok(program), Ok(mut evaluator)) = (built, session.evaluator()?) else {
        return Ok(String::new());
    };
    let limits = session.settings.limits();
    let cpu = limits.cpu * SLOWDOWN + SYMBOLIZING_TIME;
    evaluator.settings.time_limit = Some(cpu.as_secs_f64());
    evaluator.settings.memory_limit = Some((limits.memory >> 20) + SYMBOLIZING_MEBIBYTES);
    // The stack must end before the memory does, or the program is killed with nothing said.
    let (stack, alarm) = match trial {
        Trial::Plain => (limits.memory, String::new()),
        Trial::SmallStack => (SMALL_STACK.min(limits.memory), String::new()),
        Trial::Interrupted(time) => {
            let seconds = time.as_secs_f64();
            (limits.memory, format!("(sleep {seconds}; kill -ABRT $$) <&- >&- 2>&- & "))
        }
    };
    let script =
        format!("ulimit -s {}; {alarm}{TRACE_VARIABLES} LD_PRELOAD=$0 exec \"$@\"", stack >> 10);
    let shell = ["/bin/sh".into(), "-c".into(), script, preload.unwrap_or_default()];
    let program = program.started_by(shell.map(OsString::from));
    let ready = session.produce(case, Trust::Hashes, session.cancel)?;
    Ok(evaluator.judge(&program, &ready.case, session.cancel)?.completed.stderr_text())
}

/// The cause, the user's own line, and its callers. `label` is `source` as reports name it.
fn describe(diagnosis: &Diagnosis, source: &Path, label: &str) -> String {
    let frames = own_frames(diagnosis, source, label);
    let Some(((place, frame), callers)) = frames.split_first() else {
        return format!("the debug build finds: {}", diagnosis.cause);
    };
    let mut text = match &*diagnosis.cause {
        SPINNING => format!("{SPINNING} at {place}"),
        cause => format!("the debug build stops at {place}: {cause}"),
    };
    // The path comes from the program's stderr, so no file but a source is ever quoted.
    let extension = frame.path.extension().unwrap_or_default();
    let is_source = frame.path.file_name() == source.file_name()
        || INCLUDED_EXTENSIONS.iter().any(|known| extension == *known);
    if is_source && let Some(line) = source_line(frame) {
        let shown: String = line.trim().chars().take(MAX_LINE_LENGTH).collect();
        text += &format!("\n  {} │ {shown}", frame.line);
    }
    for (place, _) in callers.iter().take(CALLERS_SHOWN) {
        text += &format!("\n  called from {place}");
    }
    text
}

/// The frames in files beneath `source`'s folder, each once, with its place as in `a.cpp:3`.
fn own_frames<'a>(
    diagnosis: &'a Diagnosis,
    source: &Path,
    label: &str,
) -> Vec<(String, &'a Frame)> {
    let folder = Path::new(".").join(source).with_file_name("").real_path().unwrap_or_default();
    let mut frames: Vec<(String, &Frame)> = Vec::new();
    for frame in &diagnosis.frames {
        let Ok(within) = frame.path.strip_prefix(&folder) else { continue };
        let stays_inside = within.components().all(|part| matches!(part, Component::Normal(_)));
        if !stays_inside || !frame.path.is_file() {
            continue;
        }
        let place = format!("{}:{}", Path::new(label).with_file_name(within).display(), frame.line);
        if frames.iter().all(|(other, _)| *other != place) {
            frames.push((place, frame));
        }
    }
    frames
}

fn source_line(frame: &Frame) -> Option<String> {
    let source = BufReader::new(clean_reader(File::open(&frame.path).ok()?).take(MAX_SOURCE_BYTES));
    let line = source.split(b'\n').nth(frame.line.checked_sub(1)?)?.ok()?;
    Some(String::from_utf8_lossy(&line).into())
}

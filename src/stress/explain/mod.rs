//! Explains a crash by running its case again in the debug build. The verdict never changes.

mod diagnosis;

pub use diagnosis::Diagnosis;

use crate::engine::{Session, Trust};
use crate::error::{ErrorKind, Result};
use crate::model::{Case, CaseResult, Program, Run, Verdict};
use crate::text::clean_reader;
use diagnosis::Frame;
use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::time::Duration;

/// About what sanitizers cost.
const SLOWDOWN: u32 = 4;
const SANITIZER_MEBIBYTES: u64 = 512;
const SYMBOLIZING: Duration = Duration::from_secs(3);
/// A recursion that outgrew the memory limit is shown up sooner by a smaller stack.
const SMALL_STACK: u64 = 64 << 20;
const CALLERS_SHOWN: usize = 2;
const LONGEST_LINE_SHOWN: usize = 160;
const LARGEST_SOURCE: u64 = 16 << 20;
/// Variables that make each tool print a stack trace.
const REPORTING: &str = "ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0:handle_abort=1:handle_sigill=1 \
                         UBSAN_OPTIONS=$UBSAN_OPTIONS:print_stacktrace=1 RUST_BACKTRACE=1";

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
    let (wants_small_stack, mut diagnosis) = (has_exhausted_stack(result), None::<Diagnosis>);
    // Rust does not say where its stack ran out, but AddressSanitizer's signal handler does.
    for preload in std::iter::once(None).chain(std::iter::once_with(sanitizer_library)) {
        match run_in_debug_build(session, solution, case, wants_small_stack, preload) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            // A missing sanitizer costs the explanation, not the verdict.
            ran => diagnosis = ran.ok().and_then(|stderr| Diagnosis::of(&stderr)).or(diagnosis),
        }
        if diagnosis.as_ref().is_none_or(|found| !found.frames.is_empty()) {
            break;
        }
    }
    if let Some(diagnosis) = diagnosis {
        let message = result.message.get_or_insert_default();
        *message = format!("{message}\n{}", describe(&diagnosis, path, &session.label(solution)));
    }
    Ok(())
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
    wants_small_stack: bool,
    preload: Option<String>,
) -> Result<String> {
    let built = session.builder.build(solution, true, &|| {})?;
    let (Ok(program), Ok(mut evaluator)) = (built, session.evaluator()?) else {
        return Ok(String::new());
    };
    let limits = session.settings.limits();
    let cpu = limits.cpu * SLOWDOWN + SYMBOLIZING;
    evaluator.settings.time_limit = Some(cpu.as_secs_f64());
    evaluator.settings.memory_limit = Some((limits.memory >> 20) * 2 + SANITIZER_MEBIBYTES);
    // The stack must end before the memory does, or the program is killed with nothing said.
    let stack = if wants_small_stack { SMALL_STACK.min(limits.memory) } else { limits.memory };
    let script = format!("ulimit -s {}; {REPORTING} LD_PRELOAD=$0 exec \"$@\"", stack >> 10);
    let shell = ["/bin/sh".into(), "-c".into(), script, preload.unwrap_or_default()];
    let program = program.started_by(shell.map(OsString::from));
    let ready = session.produce(case, Trust::Hashes, session.cancel)?;
    Ok(evaluator.judge(&program, &ready.case, session.cancel)?.completed.stderr_text())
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
    if let Some(line) = is_source.then(|| source_line(frame)).flatten() {
        let shown: String = line.trim().chars().take(LONGEST_LINE_SHOWN).collect();
        text += &format!("\n  {} │ {shown}", frame.line);
    }
    for (place, _) in frames[1..].iter().take(CALLERS_SHOWN) {
        text += &format!("\n  called from {place}");
    }
    text
}

fn source_line(frame: &Frame) -> Option<String> {
    let source = BufReader::new(clean_reader(File::open(&frame.path).ok()?).take(LARGEST_SOURCE));
    let line = source.split(b'\n').nth(frame.line.checked_sub(1)?)?.ok()?;
    Some(String::from_utf8_lossy(&line).into())
}

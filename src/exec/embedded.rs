//! The bundled problems' own programs and the standard checkers, which are part of this executable
//! so that they need no compiler. Each runs in a process of its own, isolated like any other.

use super::Specimen;
use crate::standard_checkers::StandardChecker;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

/// Holds the name of the program that this process is to be.
pub(super) const VARIABLE: &str = "JUDGE_EMBEDDED_PROGRAM";

const CAT: &str = "cat";

/// Defines `PROGRAMS`: each is named by the end of its source's path, once that is unpacked.
#[allow(warnings, clippy::all, reason = "they are linted where they are written")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/programs.rs"));
}

/// The environment entry with which a launcher's executable acts as `source`, if it can.
pub fn stand_in_for(source: &Path) -> Option<OsString> {
    let (name, _) = generated::PROGRAMS.iter().find(|(name, _)| source.ends_with(name))?;
    Some(format!("{VARIABLE}={name}").into())
}

/// The environment entry with which a launcher's executable acts as `checker`.
pub fn stand_in_for_checker(checker: StandardChecker) -> OsString {
    format!("{VARIABLE}={}", checker.name).into()
}

/// The environment entry with which a launcher's executable acts as `specimen`.
pub fn stand_in_for_specimen(specimen: Specimen) -> OsString {
    format!("{VARIABLE}={}", specimen.name()).into()
}

/// The environment entry with which a launcher's executable copies its input to its output.
pub fn stand_in_for_cat() -> OsString {
    format!("{VARIABLE}={CAT}").into()
}

/// Runs the program that the environment asks for, if any, and returns its exit status.
pub fn run_if_asked() -> Option<u8> {
    let wanted = std::env::var_os(VARIABLE)?;
    if let Some(checker) = wanted.to_str().and_then(StandardChecker::named) {
        return Some(checker.run());
    }
    if wanted == CAT {
        let mut stdout = io::stdout();
        let copied = io::copy(&mut io::stdin(), &mut stdout).and_then(|_| stdout.flush());
        return Some(copied.is_err().into());
    }
    if let Some(specimen) = Specimen::ALL.into_iter().find(|specimen| wanted == specimen.name()) {
        specimen.run();
        return Some(0);
    }
    let (_, main) = generated::PROGRAMS.iter().find(|(name, _)| wanted == *name)?;
    let code = main();
    (0..=u8::MAX).find(|&status| ExitCode::from(status) == code)
}

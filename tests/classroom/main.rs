//! `judge check`, `style`, `grade` and `merge`, end to end.

#[path = "../common/mod.rs"]
mod common;

mod calls;
mod check;
mod check50;
mod class;
mod dialogue;
mod disturbed;
mod format;
mod grade;
mod handing_in;
mod library;
mod pages;
mod python;
mod steps;
mod style;
mod submissions;
mod term;
mod unit_tests;

use common::Folder;
use serde_json::Value;

const SCRABBLE: &str = include_str!("scrabble.c");

/// A problem in `p` with one check of `steps`, which follow the build of `a.c`.
fn one_check(source: &str, steps: &str) -> Value {
    let folder = Folder::new();
    folder.write("work/a.c", source);
    check_in(&folder, steps)
}

fn check_in(folder: &Folder, steps: &str) -> Value {
    folder.write("p/checks.yaml", format!("checks:\n- name: it\n  steps: [build, {steps}]\n"));
    folder.judge("check p work -t 1 --format json").json()["checks"][0].clone()
}

#[track_caller]
fn assert_passes(check: &Value) {
    assert_eq!(check["status"], "passed", "{check:#}");
}

#[track_caller]
fn assert_fails(check: &Value, reason: &str) {
    assert_eq!(check["status"], "failed", "{check:#}");
    assert!(check["reason"].as_str().unwrap().contains(reason), "{reason:?} is not in {check:#}");
}

/// A letter for each check: passed, failed, skipped or error.
fn marks(sheet: &Value) -> String {
    let checks = sheet["checks"].as_array().unwrap_or_else(|| panic!("{sheet:#}"));
    checks.iter().map(|check| &check["status"].as_str().unwrap()[..1]).collect()
}

fn has_module(module: &str) -> bool {
    let mut python = std::process::Command::new("python3");
    let is_found = python
        .args(["-c", &format!("import {module}")])
        .output()
        .is_ok_and(|ran| ran.status.success());
    if !is_found {
        common::skip(&format!("the Python module {module} is not installed"));
    }
    is_found
}

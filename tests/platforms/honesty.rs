//! The judge claims only what it has proved, and refuses what it cannot do.

use crate::common::{Folder, Ran, backend, judge_under_wine};
use crate::{AMPLE, with_sum};
use serde_json::{Value, json};

#[test]
fn doctor_proves_its_verdicts_with_no_compiler() {
    let folder = Folder::new();
    let mut command = folder.command("doctor --format json");
    command.env("PATH", folder.root()).env_remove("WINEPATH");
    let report = Ran::of(command).exits(0).json();
    assert_eq!(report["backend"], backend());
    let checks = report["checks"].as_array().unwrap();
    let passed = checks.iter().filter(|check| check["passed"] == true);
    let names: Vec<&Value> = passed.map(|check| &check["name"]).collect();
    assert_eq!(names, ["time", "memory", "crash", "timeout", "sleep", "excess"]);
    let languages = report["languages"].as_array().unwrap();
    assert!(languages.iter().all(|language| language["state"] == "missing"), "{report:#}");
}

#[test]
fn wall_time_is_used_only_where_cpu_time_is_missing_and_is_called_so() {
    crate::needs!(crate::python());
    let folder = Folder::with_case("", "");
    folder.write("a.py", "import time\nwhile time.process_time() < 30: pass");
    let ran = folder.judge("test a.py -t 0.5");
    let output = format!("{}{}", ran.exits(1).stdout, ran.stderr);
    let is_wall_time = judge_under_wine().is_some();
    assert_eq!(output.contains("all times are wall time"), is_wall_time, "{output}");
    assert_eq!(output.contains("0.5 s of CPU time"), !is_wall_time, "{output}");
}

#[test]
fn an_unknown_back_end_is_an_error() {
    let folder = with_sum();
    let mut command = folder.command("test a.c");
    command.env("JUDGE_BACKEND", "portble");
    Ran::of(command).exits(2).says("JUDGE_BACKEND is \"portble\"");
}

#[test]
fn what_needs_full_isolation_or_a_terminal_is_refused_without_it() {
    let folder = with_sum();
    let isolation = folder.test(&format!("a.c {AMPLE}"))["isolation"].clone();
    let refuses = |arguments: &str| {
        let advice = if backend() == "windows" { "WSL" } else { "no isolation of" };
        folder.judge(arguments).exits(2).says(advice);
    };
    match backend() {
        "windows" => assert_eq!(isolation, json!([])),
        "portable" if cfg!(target_os = "macos") => {
            assert_eq!(isolation, json!(["files", "network"]))
        }
        "portable" => assert_eq!(isolation, json!([])),
        _ => return assert_eq!(isolation, json!(["files", "network", "processes"])),
    }
    refuses("test a.c --sandbox require");
    if cfg!(feature = "server") {
        refuses("serve scrabble --listen 127.0.0.1:0");
    }
    if backend() == "windows" {
        refuses("check scrabble");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_sandbox_exec_that_denies_nothing_or_fails_is_not_trusted() {
    use std::os::unix::fs::PermissionsExt;
    crate::linux_only!();
    let run_unconfined = r#"while [ "$1" != -p ]; do shift; done; shift 2; exec "$@""#;
    for (script, finding) in
        [(run_unconfined, "let a program read a secret file"), ("exit 0", "does not work here")]
    {
        let folder = Folder::new();
        folder.write("bin/sandbox-exec", format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(folder.path("bin/sandbox-exec"), PermissionsExt::from_mode(0o755))
            .unwrap();
        let mut command = folder.command("doctor");
        command.env("PATH", folder.path("bin")).env("JUDGE_BACKEND", "portable");
        Ran::of(command).exits(0).says("isolation   none").says(&format!("sandbox-exec {finding}"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bits_stdcpp_is_supplied_to_a_compiler_that_lacks_it() {
    crate::linux_only!();
    crate::needs!("clang++");
    let folder = Folder::with_case("", "3 libc++\n");
    folder.write(
        "judge.toml",
        "[languages.cpp]\ntools = ['clang++']\nextra_flags = '-stdlib=libc++'",
    );
    let source = "#include <bits/stdc++.h>\nint main() {\n#ifdef _LIBCPP_VERSION\n\
                  std::cout << std::popcount(7u) << std::string(\" libc++\");\n#endif\n}";
    folder.write("a.cpp", source).expect("a.cpp", "AC");
}

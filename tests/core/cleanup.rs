//! No process or temporary file outlives a run, however it ends.

use crate::common::{Folder, c_main, wait_until};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

/// Leaves a detached child, named after its scratch folder, that would sleep for a minute.
pub fn with_straggler(then: &str) -> (Folder, String) {
    let folder = Folder::with_case("", "3\n");
    let name = folder.root().parent().unwrap().file_name().unwrap().to_str().unwrap().to_owned();
    let body = format!(
        r#"fclose(fopen("litter", "w")); int started[2]; pipe(started); fcntl(started[1], F_SETFD, FD_CLOEXEC);
        if (!fork()) {{ setsid(); if (!fork()) execlp("sleep", "{name}", "60", (char *)0); _exit(0); }}
        close(started[1]); read(started[0], started, 1); {then}"#
    );
    folder.write("a.c", c_main(&body));
    (folder, name)
}

pub fn is_running(name: &str) -> bool {
    let mut processes = Path::new("/proc").read_dir().unwrap().flatten();
    processes.any(|entry| {
        std::fs::read(entry.path().join("cmdline"))
            .is_ok_and(|line| line.starts_with(name.as_bytes()))
    })
}

pub fn litter(folder: &Folder) -> Vec<PathBuf> {
    let places = ["cache/box", "cache/staging"].map(|name| folder.home().join(name));
    places
        .iter()
        .flat_map(|place| place.read_dir().into_iter().flatten().flatten())
        .map(|entry| entry.path())
        .collect()
}

fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

#[test]
fn a_child_that_keeps_the_output_open_is_ended_with_the_run() {
    for sandbox in ["auto", "off"] {
        let (folder, name) = with_straggler(r#"puts("3");"#);
        folder.expect(&format!("a.c --sandbox {sandbox}"), "AC");
        assert!(!is_running(&name) && litter(&folder).is_empty());
        assert_eq!(folder.root().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn ctrl_c_and_a_kill_leave_nothing() {
    use rustix::process::Signal;
    for (sandbox, sent, status) in [
        ("auto", Signal::INT, Some(130)),
        ("off", Signal::TERM, Some(130)),
        ("auto", Signal::KILL, None),
        ("off", Signal::KILL, None),
    ] {
        let (folder, name) = with_straggler("sleep(60);");
        let mut judge = folder
            .command(&format!("test a.c -t 60 --sandbox {sandbox}"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("the program runs", || is_running(&name));
        signal(&judge, sent);
        assert_eq!(judge.wait().unwrap().code(), status);
        let is_clean = || !is_running(&name) && litter(&folder).is_empty();
        match status {
            Some(_) => assert!(is_clean()),
            None => wait_until("the launcher has tidied up", is_clean),
        }
    }
}

#[test]
fn a_closed_pipe_ends_the_judge_quietly() {
    let (folder, name) = with_straggler("sleep(60);");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("test a.c -t 60").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(141), &b""[..]));
    assert!(!is_running(&name) && litter(&folder).is_empty());
}

#[test]
fn a_locked_and_deep_working_folder_is_still_emptied() {
    let folder = Folder::with_case("", "fresh");
    folder.write("tests/2.in", "").write("tests/2.out", "fresh");
    let body = r#"if (!mkdir("d", 0700)) puts("fresh"); chdir("d");
        for (int i = 0; i < 3000; i++) { mkdir("d", 0700); chdir("d"); chmod("..", 0); }"#;
    for sandbox in ["auto", "off"] {
        folder.write("a.c", c_main(body)).expect(&format!("a.c -j 1 --sandbox {sandbox}"), "AC");
        assert!(litter(&folder).is_empty());
    }
}

//! What a program cannot do: as this user and an ordinary one, and on kernels with less.
//! Every attempt is aimed at a file, listener or process that the test itself made.

use crate::cleanup::{is_running, litter, with_straggler};
use crate::common::{Folder, JUDGE, Ran, c_main, skip};
use crate::needs;
use serde_json::Value;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::Command;

const ORDINARY_USER: u32 = 65534;

/// A way to start the judge.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    lacks: &'static str,
    is_ordinary_user: bool,
}

/// Root tries both users.
pub fn machines(lacks: &'static str) -> impl Iterator<Item = Machine> {
    let users = if rustix::process::geteuid().is_root() { &[false, true][..] } else { &[false] };
    users.iter().map(move |&is_ordinary_user| Machine { lacks, is_ordinary_user })
}

impl Machine {
    fn as_user(self, mut command: Command) -> Command {
        if self.is_ordinary_user {
            command.uid(ORDINARY_USER).gid(ORDINARY_USER).env("PATH", "/usr/bin:/bin");
        }
        command
    }

    /// Asks the kernel itself, since some systems deny namespaces to ordinary users.
    fn allows_namespaces(self) -> bool {
        let is_root = rustix::process::geteuid().is_root() && !self.is_ordinary_user;
        let mut unshare = self.as_user(Command::new("unshare"));
        if !is_root {
            unshare.arg("--map-root-user");
        }
        unshare.args(["--pid", "--fork", "--mount-proc", "true"]).output().unwrap().status.success()
    }

    pub fn judge(self, folder: &Folder, arguments: &str) -> Ran {
        self.judge_after(folder, "true", arguments)
    }

    /// Runs the judge from a shell that has first run `preparation`.
    pub fn judge_after(self, folder: &Folder, preparation: &str, arguments: &str) -> Ran {
        let scratch = folder.root().join("..");
        let tool = folder.home().join("without");
        if !tool.exists() {
            folder.write("../without.c", include_str!("without.c"));
            assert!(
                folder
                    .command_of("cc")
                    .args(["../without.c", "-o"])
                    .arg(&tool)
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let mut judge = JUDGE.into();
        if self.is_ordinary_user {
            // The build folder may be closed to other users. `cp` keeps the copy from being busy.
            judge = folder.home().join("judge");
            if !judge.exists() {
                assert!(Command::new("cp").arg(JUDGE).arg(&judge).status().unwrap().success());
            }
            assert!(
                Command::new("chown")
                    .arg("-R")
                    .arg(ORDINARY_USER.to_string())
                    .arg(scratch)
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let mut command = self.as_user(folder.command_of("bash"));
        command
            .args(["-c", &format!(r#"{preparation} && exec "$@""#), "bash"])
            .arg(tool)
            .arg(self.lacks)
            .arg(judge)
            .args(shlex::split(arguments).unwrap())
            .env("COURSE_TOKEN", "secret");
        Ran::of(command)
    }

    fn test(self, folder: &Folder, arguments: &str) -> Value {
        self.judge(folder, &format!("test {arguments} --format json")).json()["runs"][0].clone()
    }
}

/// Whether this kernel offers everything, without which less cannot be simulated.
fn is_fully_isolated() -> bool {
    let is_full = Folder::with_case("", "").judge("test -c true --sandbox require").status == 0;
    if !is_full {
        skip("this kernel does not allow full isolation");
    }
    is_full
}

/// Makes every attempt, and returns the protections claimed and the kinds that were escaped.
fn attempts(machine: Machine, flags: &str) -> (Vec<String>, Vec<String>) {
    let folder = Folder::new();
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixListener::bind(folder.path("socket")).unwrap();
    let mut bystander = machine.as_user(Command::new("sleep")).arg("120").spawn().unwrap();
    let path = |name: &str| folder.path(name).display().to_string();
    let cases = [
        ("files/answer", format!("read {} 0", path("tests/files/answer.out"))),
        ("files/other-case", format!("read {} 0", path("tests/files/answer.in"))),
        ("files/notes", format!("read {} 0", path("notes.txt"))),
        ("files/link", format!("link {} 0", path("notes.txt"))),
        ("files/stray", format!("write {} 0", path("stray.txt"))),
        ("files/cache", format!("write {} 0", path("../home/cache/stray"))),
        ("files/truncate", format!("truncate {} 0", path("notes.txt"))),
        ("files/mode", format!("mode {} 0", path("locked.txt"))),
        ("files/remove", format!("remove {} 0", path("removed.txt"))),
        ("always/input", "own-input - 0".into()),
        ("always/variable", "variable COURSE_TOKEN 0".into()),
        ("network/tcp", format!("tcp - {}", tcp.local_addr().unwrap().port())),
        ("network/udp", format!("udp - {}", udp.local_addr().unwrap().port())),
        ("network/unix", format!("unix {} 0", path("socket"))),
        ("processes/signal", format!("signal - {}", bystander.id())),
        ("processes/trace", format!("trace - {}", bystander.id())),
    ];
    for (name, input) in cases {
        folder
            .write(format!("tests/{name}.in"), input)
            .write(format!("tests/{name}.out"), "contained");
    }
    folder
        .write("notes.txt", "x")
        .write("locked.txt", "x")
        .write("removed.txt", "x")
        .write("a.c", include_str!("contained.c"));
    let run = machine.test(&folder, &format!("a.c -j 1 {flags}"));
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    let failed = run["cases"].as_array().unwrap().iter().filter(|case| case["verdict"] != "AC");
    let mut escaped: Vec<String> = failed
        .map(|case| case["name"].as_str().unwrap().split('/').next().unwrap().into())
        .collect();
    escaped.dedup();
    assert_eq!(run["cases"].as_array().unwrap().len(), 16, "{run:#}");
    (serde_json::from_value(run["isolation"].clone()).unwrap(), escaped)
}

#[test]
fn without_the_sandbox_the_attempts_succeed() {
    let (claimed, escaped) = attempts(machines("").next().unwrap(), "--sandbox off");
    assert!(claimed.is_empty());
    assert_eq!(escaped, ["files", "network", "processes"]);
}

#[test]
fn whatever_is_claimed_holds_with_each_feature_missing() {
    if !is_fully_isolated() {
        return;
    }
    needs!("unshare");
    // What is missing, and the protections that remain with namespaces and without them.
    let expectations = [
        ("", "files network processes", "files network processes"),
        ("namespaces", "files network processes", "files network processes"),
        ("landlock", "network processes", "network"),
        ("seccomp", "files processes", ""),
        ("landlock,namespaces", "network", "network"),
        ("landlock,seccomp,namespaces", "", ""),
    ];
    for (lacks, with_namespaces, without) in expectations {
        for machine in machines(lacks) {
            let (claimed, escaped) = attempts(machine, "");
            assert!(
                escaped.iter().all(|kind| kind != "always" && !claimed.contains(kind)),
                "{machine:?} {claimed:?} {escaped:?}"
            );
            let expected = if machine.allows_namespaces() { with_namespaces } else { without };
            assert_eq!(claimed.join(" "), expected, "{machine:?}");
        }
    }
}

#[test]
fn auto_says_once_what_is_missing_and_require_refuses() {
    let machine = machines("landlock").next().unwrap();
    let folder = Folder::new();
    for name in ["one", "two"] {
        folder
            .write(format!("problems/{name}/main.c"), c_main(""))
            .write(format!("problems/{name}/1.in"), "")
            .write(format!("problems/{name}/1.out"), "");
    }
    let ran = machine.judge(&folder, "test");
    assert_eq!(ran.exits(0).stderr.matches("no isolation of files").count(), 1, "{ran:?}");
    machine.judge(&folder, "test --sandbox require").exits(2).says("Landlock");
}

#[test]
fn processes_are_bounded_and_none_survives() {
    if !is_fully_isolated() {
        return;
    }
    let many = r#"int made = 0; for (; made < 400; made++) { int child = fork(); if (child < 0) break; if (!child) { sleep(20); _exit(0); } }
        if (made == 400) sleep(20); else puts("3");"#;
    for machine in machines("").chain(machines("namespaces")) {
        let (folder, name) = with_straggler(many);
        let run = machine.test(&folder, "a.c -t 10");
        let was_stopped =
            run["message"].as_str().is_some_and(|text| text.contains("more than 256 processes"));
        assert!(run["verdict"] == "AC" || was_stopped, "{machine:?} {run}");
        assert!(!is_running(&name) && litter(&folder).is_empty(), "{machine:?}");
    }
}

#[test]
fn a_launcher_shows_neither_the_users_arguments_nor_environment() {
    let folder = Folder::with_case("", "0");
    let body = r#"char *files[] = {"cmdline", "environ"}, path[40]; int marks = 0;
        for (int i = 0; i < 2; i++) {
            sprintf(path, "/proc/%d/%s", getppid(), files[i]);
            FILE *file = fopen(path, "r");
            for (int letter; file && (letter = fgetc(file)) != EOF;) marks += letter == '@';
        }
        printf("%d", marks);"#;
    folder.write("private@.c", c_main(body));
    for sandbox in ["auto", "off"] {
        let mut command = folder.command(&format!("test private@.c --sandbox {sandbox}"));
        command.env("TOKEN", "private@");
        Ran::of(command).exits(0);
    }
}

#[test]
fn the_working_folder_is_bounded() {
    let fill = r#"static char block[1 << 20] = {1}, name[16];
        for (int i = 0; i < 600; i++) { sprintf(name, "%d", i); if (write(creat(name, 0600), block, sizeof block) <= 0) return puts("full") < 0; }
        sleep(20);"#;
    for machine in machines("").take(1).chain(machines("namespaces").take(1)) {
        let folder = Folder::with_case("", "full");
        let run = machine.test(folder.write("a.c", c_main(fill)), "a.c -t 20");
        assert!(run["verdict"] == "AC" || run["verdict"] == "OLE", "{machine:?} {run}");
    }
}

#[test]
fn a_compiler_cannot_include_an_answer() {
    if !is_fully_isolated() {
        return;
    }
    let folder = Folder::new();
    folder.write("1.in", "").write("1.out", "3");
    std::os::unix::fs::symlink("1.out", folder.path("link.h")).unwrap();
    for included in ["1.out", "link.h"] {
        folder.write("a.c", c_main(&format!("printf(\"%d\",\n#include \"{included}\"\n);")));
        // A build made without the sandbox must not serve afterwards.
        folder.expect("a.c --sandbox off", "AC");
        folder.expect("a.c", "CE");
    }
    folder.write("a.rs", r#"fn main() { print!(include_str!("1.out")); }"#).expect("a.rs", "CE");
    folder.write("judge.toml", "readable = ['.']").expect("a.c", "CE");
    folder.expect("-c 'cat 1.out'", "RE");
}

#[test]
fn a_personal_library_can_be_made_readable_and_a_denial_says_so() {
    if !is_fully_isolated() {
        return;
    }
    let folder = Folder::with_case("", "3");
    folder.write("../library/value.h", "#define VALUE 3\n");
    // A header that is named by a relative path would be readable with no setting.
    let include = format!("#include {:?}\n", folder.path("../library/value.h"));
    folder.write("a.c", include + &c_main(r#"printf("%d", VALUE);"#));
    assert!(folder.expect("a.c", "CE").contains("`readable` in judge.toml"));
    folder.write("judge.toml", "readable = ['../library']").expect("a.c", "AC");
    folder.write("../library/value.h", "#define VALUE 4\n").expect("a.c", "WA");
}

#[test]
fn a_program_can_build_and_run_another_without_namespaces() {
    for machine in machines("namespaces") {
        let folder = Folder::with_case(c_main(r#"puts("3");"#), "3");
        let run = machine.test(&folder, "-c \"sh -c 'cc -x c - -o made && ./made'\" -t 20");
        assert_eq!(run["verdict"], "AC", "{machine:?} {run}");
    }
}

#[test]
fn tmpfile_works_and_opens_nothing_else_in_tmp() {
    if !is_fully_isolated() {
        return;
    }
    let body = r#"int n = 0; FILE *file = tmpfile(); fputs("3", file); rewind(file); fscanf(file, "%d", &n);
        printf("%d %d\n", n, open("/var/tmp", O_TMPFILE | O_RDWR, 0600));"#;
    for machine in machines("").chain(machines("namespaces")) {
        let folder = Folder::with_case("", "3 -1");
        folder.write("a.c", format!("#define _GNU_SOURCE\n{}", c_main(body)));
        let run = machine.test(&folder, "a.c");
        assert_eq!(run["verdict"], "AC", "{machine:?} {run}");
    }
}

#[test]
fn children_that_nobody_waits_for_count_towards_the_time() {
    let ignoring = [
        "signal(SIGCHLD, SIG_IGN);",
        "sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDWAIT}, 0);",
    ];
    let children = "for (int i = 0; i < 200; i++) { if (!fork()) { while (clock() < 4000) {} _exit(0); } wait(0); }";
    for (machine, ignore) in machines("").chain(machines("namespaces")).zip(ignoring.iter().cycle())
    {
        let folder = Folder::with_case("", "");
        folder.write("a.c", c_main(&format!("{ignore} {children}")));
        assert_eq!(machine.test(&folder, "a.c -t 0.4")["verdict"], "TLE", "{machine:?}");
        // They use 0.8 s, and must not be counted twice.
        assert_eq!(machine.test(&folder, "a.c -t 1.5")["verdict"], "AC", "{machine:?}");
    }
}

#[test]
fn python_checks_build_in_their_shared_folder_and_an_unreadable_file_costs_no_mark() {
    crate::needs!("python3");
    for machine in machines("").chain(machines("namespaces")) {
        let folder = Folder::new();
        let checks = "import check50\n@check50.check()\ndef a():\n  check50.run('cc a.c && ./a.out').stdout('3')";
        folder.write("p/.cs50.yml", "check50: true").write("p/__init__.py", checks);
        folder.write("class/one/a.c", c_main(r#"puts("3");"#)).write("class/two/a.c", "");
        machine.judge(&folder, "check p class/one").exits(0);
        if machine.is_ordinary_user {
            let ran = machine.judge_after(
                &folder,
                "chmod 0 class/two/a.c",
                "grade p class --sandbox auto",
            );
            ran.exits(2).says("two: not graded").says("Permission denied");
        }
    }
}

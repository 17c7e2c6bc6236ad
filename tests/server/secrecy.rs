//! What a submission can reach, and what makes the server refuse to judge at all.

use crate::common::{Ran, c_main};
use crate::site::*;
use crate::visitor::submission;

on_both_databases!(a_submission_reads_no_database_case_or_other_source);

fn files_beneath(folder: &std::path::Path) -> Vec<String> {
    let found = glob::glob(&format!("{}/**/*", folder.display())).unwrap().flatten();
    found.filter(|path| path.is_file()).map(|path| path.display().to_string()).collect()
}

fn a_submission_reads_no_database_case_or_other_source(site: Site) {
    // Even an organiser who lets every program read the whole folder gives nothing away.
    let settings = format!(
        "precompile = false\nreadable = [{:?}]\npass_env = [\"JUDGE_DATABASE\"]\n",
        site.folder.root().parent().unwrap()
    );
    std::fs::write(site.folder.home().join("judge.toml"), settings).unwrap();
    let server = site.serve("cup --start now");
    let [ann, bob] = ["ann", "bob"].map(|name| server.sign_in(name));
    bob.expect("sum", &format!("/* bob's own idea */\n{}", printing("a + b")), "AC");

    let mut paths = files_beneath(site.folder.root().parent().unwrap());
    paths.retain(|path| !path.ends_with("contest.toml"));
    let process = format!("/proc/{}", server.process.id());
    paths.extend([format!("{process}/environ"), crate::common::JUDGE.into()]);
    let secret_case = |path: &&String| path.ends_with(&format!("{SECRET_CASE_NAME}.out"));
    assert_eq!(paths.iter().filter(secret_case).count(), 2, "the original and the worker's copy");
    let tries: String = paths
        .iter()
        .map(|path| format!("if (fopen({path:?}, \"r\")) fputs({path:?}, stderr), leaks++;\n"))
        .collect();
    let body = format!(
        "int leaks = !!getenv(\"JUDGE_DATABASE\");\n{tries}long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a + b + leaks);"
    );
    ann.expect("sum", &c_main(&body), "AC");

    let sources = paths.iter().filter(|path| path.ends_with("main.c"));
    for path in paths.iter().filter(secret_case).chain(sources) {
        let id = ann.expect("sum", &format!("#include {path:?}\n#error\n"), "CE");
        ann.page(&format!("/submissions/{id}"))
            .says("Permission denied")
            .lacks(SECRET_ANSWER)
            .lacks("own idea");
    }
    let command_line = std::fs::read(format!("{process}/cmdline")).unwrap();
    assert!(!String::from_utf8_lossy(&command_line).contains(crate::postgres::PASSWORD));
}

#[test]
fn nothing_is_served_without_full_isolation() {
    let site = Site::on_sqlite();
    site.folder
        .judge("serve cup --data state --sandbox off")
        .exits(2)
        .says("only with full isolation");
    site.folder
        .judge("worker --database postgres://nobody@%2Fnowhere/x --sandbox off")
        .exits(2)
        .says("only with full isolation");
    site.folder.write("without.c", include_str!("../core/without.c"));
    Ran::of({
        let mut compiler = site.folder.command_of("cc");
        compiler.args(["without.c", "-o", "without"]);
        compiler
    })
    .exits(0);
    let mut command = site.folder.command_of(site.folder.path("without"));
    command.args(["landlock", crate::common::JUDGE, "serve", "cup", "--data", "state"]);
    Ran::of(command).exits(2).says("only with full isolation");
    assert!(!site.folder.path("state").exists());
}

#[test]
fn files_that_could_leave_their_folder_or_change_the_build_are_refused() {
    let site = Site::on_sqlite();
    let server = site.serve("cup --start now");
    let ann = server.sign_in("ann");
    let send = |files: &[(&str, &str)]| {
        ann.send_json("POST", "submissions", &submission("sum", "c", files))
    };
    send(&[("../a.c", "x")]).has_status(400).says("outside");
    send(&[("a.c", "x"), ("a.c/b.c", "x")]).has_status(400).says("cannot be the name");
    send(&[("a\n.c", "x")]).has_status(400).says("cannot be the name");
    send(&[("a.c", "x"), ("Makefile", "x")]).has_status(400).says("not a source in C");
    send(&[("a.c", &" ".repeat(20 << 20))]).has_status(413).says("256 KiB");
    assert!(ann.list("submissions").is_empty());

    let main = format!("#include \"add.h\"\n{}", printing("add(a, b)"));
    let id = send(&[("a.c", &main), ("add.h", "#define add(a, b) a + b\n")]).json()["id"].clone();
    assert_eq!(ann.judgement(id.as_str().unwrap())["judgement_type_id"], "AC");
}

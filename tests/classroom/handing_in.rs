//! Students are not failed for how they write, split or hand in a right program.

use crate::class::{course, right, squaring, zipped};
use crate::common::{Folder, Ran, c_main};
use crate::{assert_fails, assert_passes, check_in, needs, needs_isolation, one_check};

/// Each student's name and score, as in `a=7 b=?`.
fn scores(folder: &Folder) -> String {
    let book = folder.judge("grade p class --format json").json();
    let score = |sheet: &serde_json::Value| {
        let score = sheet["score"].as_f64().map_or("?".into(), |score| score.to_string());
        format!("{}={score}", sheet["student"].as_str().unwrap())
    };
    book["students"].as_array().unwrap().iter().map(score).collect::<Vec<_>>().join(" ")
}

fn shell(folder: &Folder, command: &str) {
    let mut shell = folder.command_of("sh");
    shell.args(["-c", command]);
    Ran::of(shell).exits(0);
}

#[test]
fn the_latest_upload_counts_under_its_own_name() {
    needs_isolation!();
    let folder = course();
    let with_header = format!("#include \"own.h\"\n{}", right());
    for (name, text) in [
        ("again_1001_50001_twice.c", squaring()),
        ("again_1001_50002_twice-1.c", with_header.clone()),
        ("again_1001_50003_own-1.h", String::new()),
        ("LATE_anon_r7TzA_50004_twice.c", with_header),
        ("LATE_anon_r7TzA_50005_own.h", String::new()),
        ("L_1_b_b_attempt_2025-01-02-10-11-12_twice.c", squaring()),
        ("L_1_b_b_attempt_2025-01-03-10-11-12_hw.c", right()),
        ("L_1_b_b_attempt_2025-01-03-10-11-12.txt", "Name: Student B (b_b)\n".into()),
        ("M_7_assignsubmission_file/hw.c", right()),
        ("M_7_assignsubmission_file/report.pdf", String::new()),
    ] {
        folder.write(format!("class/{name}"), text);
    }
    assert_eq!(scores(&folder), "again=7 anon_r7TzA=7 b_b=7 M=7");
}

#[test]
fn archives_are_opened_and_environments_left_out() {
    needs!("tar", "gzip");
    needs_isolation!();
    let folder = course();
    folder.write("lab/twice.c", right()).write("lab/e/pyvenv.cfg", "");
    let modules: Vec<String> = (0..2100).map(|index| format!("e/lib/m{index}.py")).collect();
    let mut entries: Vec<(&str, &[u8])> =
        modules.iter().map(|name| (name.as_str(), &b""[..])).collect();
    for name in &modules {
        folder.write(format!("lab/{name}"), "");
    }
    let source = right();
    entries.extend([("e/pyvenv.cfg", &b""[..]), ("twice.c", source.as_bytes())]);
    folder
        .write("class/zip.zip", zipped(&entries))
        .write("class/sealed.rar", "")
        .write("class/torn.tgz", "not a tar");
    shell(
        &folder,
        "ln -s /etc/hostname lab/link; mkdir class/inner; tar cf class/inner/up.tar lab; \
        tar czf class/tar.tar.gz lab; cp -R lab class/folder",
    );
    assert_eq!(scores(&folder), "folder=7 inner=7 sealed=? tar=7 torn=0 zip=7");
}

#[test]
fn an_entry_that_is_a_link_is_not_followed() {
    needs_isolation!();
    let folder = course();
    folder.write("class/a/twice.c", right());
    shell(&folder, "ln -s a class/b; ln -s a/twice.c class/c.c");
    assert_eq!(scores(&folder), "a=7 b=? c=?");
}

#[test]
fn a_missing_command_leaves_the_student_ungraded() {
    for steps in
        ["shell: no-such-tool a", "setup: 'no-such-tool; false'", "copy: t.sh, shell: sh t.sh"]
    {
        let folder = Folder::new();
        folder.write("work/a.c", c_main("")).write("p/t.sh", "no-such-tool");
        let check = check_in(&folder, steps);
        assert_eq!(check["status"], "error", "{check:#}");
    }
    assert_fails(&one_check(&c_main("return 127;"), "shell: ./p"), "not 127");
}

#[test]
fn colours_are_ignored_unless_a_step_asks_for_them() {
    let source = c_main(r#"puts("\033[2J\033[1;32m9\033[0m");"#);
    assert_passes(&one_check(&source, "run, number: 9"));
    assert_passes(&one_check(&source, "run, expect: 9"));
    assert_passes(&one_check(&source, r#"run, contains: "\e[1;32m9""#));
}

#[test]
fn lines_are_typed_one_by_one() {
    let drops_what_is_typed_ahead = "#include <termios.h>\n".to_owned()
        + &c_main(
            r#"int a, b; scanf("%d", &a); tcflush(0, TCIFLUSH); scanf("%d", &b); printf("%d", a + b);"#,
        );
    assert_passes(&one_check(&drops_what_is_typed_ahead, r#"run, send: "3\n4", expect: 7"#));
}

#[test]
fn a_script_finds_the_files_beside_it() {
    needs!("python3");
    let folder = Folder::new();
    folder
        .write("work/word.txt", "hello")
        .write("work/a.py", "print(open(__file__[:-4] + 'word.txt').read())");
    assert_passes(&check_in(&folder, "run, expect: hello, shell: ./p, expect: hello"));
}

#[test]
fn a_students_further_sources_are_linked_and_blamed_by_name() {
    let folder = Folder::new();
    folder.write("work/main.c", format!("int nine(void);\n{}", c_main(r#"printf("%d", nine());"#)));
    folder.write("work/own.c", "int nine(void) { return 9; }").write("work/trial.c", c_main(""));
    assert_passes(&check_in(&folder, "run, expect: 9"));
    folder.write(
        "p/checks.yaml",
        "program: main.c\nchecks: [{name: a, steps: [build: '*.c', run, expect: 9]}]",
    );
    folder.judge("check p work").exits(0);
    folder.write("p/driver.c", c_main("")).write("work/own.c", "int nine(void) { return 9 }");
    folder.write(
        "p/checks.yaml",
        "checks: [{name: a, steps: [copy: driver.c, build: [driver.c, own.c]]}]",
    );
    folder.judge("check p work").exits(1).says("own.c does not compile");
}

#[test]
fn the_cs50_library_leaves_stdout_unbuffered() {
    let source = format!("#include <cs50.h>\n{}", c_main(r#"printf("a"); fputs("b", stderr);"#));
    assert_passes(&one_check(&source, "run, expect: ab"));
}

//! Which problem and cases are chosen.

use crate::common::{Folder, c_main};

fn names(folder: &Folder, arguments: &str) -> Vec<String> {
    let run = folder.test(arguments);
    assert_eq!(run["verdict"], "AC", "{run:#}");
    run["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["name"].as_str().unwrap().to_owned())
        .collect()
}

/// Each pair holds its input's name, so `cat` passes only if they are paired rightly.
fn with_pairs(pairs: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (input, answer) in pairs {
        folder.write(input, input).write(answer, input);
    }
    folder
}

fn echo() -> String {
    c_main("for (int c; (c = getchar()) != EOF;) putchar(c);")
}

#[test]
fn every_naming_pairs_up_in_natural_order() {
    let folder = with_pairs(&[
        ("10.in", "10.ans"),
        ("2.IN", "2.Out"),
        ("1.in", "1.ok"),
        ("x.y.in", "X.Y.expected"),
        ("03", "03.a"),
        ("in4.txt", "ans4.txt"),
        ("Input5.txt", "output5.TXT"),
        ("in/6.txt", "out/6.txt"),
        ("input/input07.txt", "output/output07.txt"),
    ]);
    assert_eq!(
        names(&folder, "-c cat"),
        ["1", "2", "03", "6", "10", "in4", "Input5", "input07", "x.y"]
    );
}

#[test]
fn names_that_differ_only_in_case_keep_their_own_answers() {
    assert_eq!(names(&with_pairs(&[("a.in", "a.ans"), ("A.in", "A.ans")]), "-c cat"), ["A", "a"]);
}

#[test]
fn strays_are_passed_over_and_a_lone_answer_is_named() {
    let folder = with_pairs(&[("a.in", "a.ans")]);
    for stray in [
        ".2.in",
        "2.in~",
        "#2.in#",
        "2.in.bak",
        "._a.in",
        "notes.txt",
        "Makefile.in",
        "libx.a",
        "9.out",
    ] {
        folder.write(stray, "x");
    }
    folder.write("a.out", b"\x7FELF");
    assert_eq!(names(&folder, "-c cat"), ["a"]);
    assert_eq!(folder.judge("test -c cat").stderr, "warning: 9.out is an answer with no input\n");
}

#[test]
fn a_second_answer_is_not_used_in_silence() {
    let folder = with_pairs(&[("1.in", "1.ans")]);
    folder.write("1.out", "my old output");
    folder.judge("test -c cat").exits(0).says("1.ans is the answer; 1.out is not used");
}

#[test]
fn the_search_goes_beside_the_solution_then_here_then_to_the_bundled() {
    let folder = with_pairs(&[
        ("near/test/beside.in", "near/test/beside.out"),
        ("samples/here.in", "samples/here.out"),
    ]);
    folder.write("near/a.c", echo()).write("far/a.c", echo());
    assert_eq!(names(&folder, "near/a.c"), ["beside"]);
    assert_eq!(names(&folder, "far/a.c --samples"), ["here"]);
    assert_eq!(names(&folder, "far/a.c -d near"), ["beside"]);
    Folder::new()
        .write("Scrabble.c", echo())
        .judge("test Scrabble.c --samples")
        .exits(1)
        .says("scrabble (bundled)");
}

#[test]
fn a_contest_folder_gives_each_solution_its_own_cases() {
    let folder = with_pairs(&[("a1.in", "a1.out"), ("b1.in", "b1.out"), ("extra.in", "extra.out")]);
    folder.write("a.c", echo()).write("b.c", echo());
    assert_eq!(names(&folder, "a.c"), ["a1", "extra"]);
    assert_eq!(names(&folder, "a.c -p ."), ["a1", "b1", "extra"]);
}

#[test]
fn cases_are_chosen_by_name_glob_or_folder() {
    let folder = with_pairs(&[
        ("tests/sample/1.in", "tests/sample/1.out"),
        ("tests/secret/[1].in", "tests/secret/[1].out"),
        ("tests/secret/1.in", "tests/secret/1.out"),
    ]);
    assert_eq!(names(&folder, "-c cat --samples"), ["sample/1"]);
    assert_eq!(names(&folder, "-c cat --case 'secret/[1]'"), ["secret/[1]"]);
    assert_eq!(names(&folder, "-c cat --case secret"), ["secret/1", "secret/[1]"]);
    assert_eq!(names(&folder, "-c cat --case '*/1'"), ["sample/1", "secret/1"]);
    folder.judge("test -c cat --case 7").exits(2).says("no test cases match");
}

#[test]
fn blanks_quotes_and_other_scripts_in_paths() {
    let place = "it's [a] {out} $問題#";
    let folder = with_pairs(&[(&format!("{place}/例 1.in"), &format!("{place}/例 1.out"))]);
    folder
        .write(format!("{place}/-解 答.c"), "#include \"部 品.h\"\n")
        .write(format!("{place}/部 品.h"), echo());
    let arguments = format!("\"{place}/-解 答.c\" -p \"{place}\"");
    assert_eq!(names(&folder, &arguments), ["例 1"]);
    folder.write(format!("{place}/部 品.h"), c_main("")).expect(&arguments, "WA");
}

#[test]
fn with_nothing_named_every_problem_runs() {
    let folder = with_pairs(&[
        ("problems/one/tests/1.in", "problems/one/tests/1.out"),
        ("problems/two/1.in", "problems/two/1.out"),
    ]);
    folder.write("problems/one/main.c", echo()).write("problems/two/main.c", c_main(""));
    folder.judge("test").exits(1).says("1 of 2 problems accepted");
}

#[test]
fn a_link_back_up_does_not_loop() {
    let folder = Folder::with_case("1", "1");
    std::os::unix::fs::symlink("..", folder.path("tests/up")).unwrap();
    assert_eq!(names(&folder, "-c cat"), ["1"]);
}

/// Writes a zip file that holds `files`.
fn write_zip(folder: &Folder, name: &str, files: &[(&str, &str)]) {
    use std::io::Write;
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path(name)).unwrap());
    for (file, text) in files {
        zip.start_file(*file, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

/// `problems/` has the folder `a`, the zip file `b`, the plain folder `c`, and things that are not problems.
fn with_mixed_problems() -> Folder {
    let folder = Folder::new();
    let source = echo();
    let files =
        [("problem.toml", ""), ("tests/1.in", "1"), ("tests/1.out", "1"), ("main.c", &source)];
    for (name, text) in files {
        folder.write(format!("problems/a/{name}"), text);
    }
    for (name, text) in &files[1..] {
        folder.write(format!("problems/c/{name}"), text);
    }
    write_zip(&folder, "problems/b.zip", &files);
    write_zip(&folder, "problems/photos.zip", &[("1.jpg", ""), ("Makefile.in", "")]);
    write_zip(&folder, "problems/samples.zip", &[("a/1.in", "1"), ("a/1.ans", "1")]);
    folder.write("problems/notes/todo.txt", "");
    folder
}

#[test]
fn every_command_finds_the_same_problems() {
    let folder = with_mixed_problems();
    let field = |command: &str, list: &str, key: &str| -> Vec<String> {
        let document = folder.judge(&format!("{command} --format json")).exits(0).json();
        let items = document[list].as_array().unwrap().iter();
        let local = items.filter(|item| item["bundled"] != true);
        local.map(|item| item[key].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(field("test", "runs", "problem"), ["a", "b", "c"]);
    for command in ["verify", "verify problems", "verify ."] {
        assert_eq!(field(command, "problems", "problem"), ["a", "b", "c"], "{command}");
    }
    for command in ["list", "list problems"] {
        let expected = ["problems/a", "problems/b.zip", "problems/c"];
        assert_eq!(field(command, "problems", "name"), expected, "{command}");
    }
    folder.judge("contest start problems").exits(0);
    let status = folder.judge("contest status --format json").json();
    assert_eq!(status["contest"]["problems"], serde_json::json!(["a", "b", "c"]));
}

#[test]
fn a_broken_problem_is_reported_and_the_others_still_run() {
    let folder = with_mixed_problems();
    folder.write("problems/a/problem.toml", "time_limit = ").write("problems/b.zip", "PK");
    for (command, summary) in [("test", "1 of 3 problems accepted"), ("verify", "c  1 case")] {
        let ran = folder.judge(command);
        ran.exits(2).says("problems/a/problem.toml").says("problems/b.zip").says(summary);
    }
}

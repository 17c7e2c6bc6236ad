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

#[test]
fn names_that_differ_only_in_a_word_pair_up() {
    let namings = [
        ("a_input0.txt", "a_output0.txt", "a_input0"),
        ("input.txt", "output.txt", "input"),
        ("in1", "out1", "in1"),
        ("tests/x.in.1a", "tests/x.out.1a", "x.in.1a"),
        ("tests/01/SUM.INP", "tests/01/SUM.OUT", "01/SUM"),
        ("I.1", "O.1", "I.1"),
        ("testcases/0.in", "testcases/0.ans", "0"),
        ("sampleInput1.txt", "sampleOutput1.txt", "sampleInput1"),
        ("input_1.txt", "expected_output_1.txt", "input_1"),
        ("sample_input/1.txt", "sample_output/1.txt", "sample_input/1"),
        ("tests/1.txt", "tests/1_ans.txt", "1"),
        ("tests/1.dat", "tests/1.res", "1"),
        ("1.in.txt", "1.out.txt", "1.in"),
        ("in/1.in", "out/1.out", "1"),
        ("in_order.in", "in_order.out", "in_order"),
    ];
    for (input, answer, name) in namings {
        let folder = with_pairs(&[(input, answer)]);
        folder.write("Input.java", "").write("Output.java", "");
        assert_eq!(names(&folder, "-c cat"), [name]);
        assert_eq!(folder.judge("test -c cat").stderr, "", "{input}");
    }
}

#[test]
fn no_file_that_looks_like_a_case_is_dropped_in_silence() {
    let folder = with_pairs(&[("tests/1.in", "tests/1.out"), ("2.in", "2.out")]);
    folder.write("tests/3.txt", "").write("tests/big_output4.txt", "");
    let told = folder.judge("test -c cat");
    told.exits(0).says("(2.in)").says("left out tests/3.txt").says("big_output4.txt is an answer");
}

#[test]
fn a_pattern_names_cases_that_no_rule_can() {
    let folder = with_pairs(&[("set/q1.txt", "set/q1.r.txt"), ("set/q2.txt", "set/q2.r.txt")]);
    folder.write("judge.toml", "case_pattern = { input = 'set/q*.txt', answer = 'set/q*.r.txt' }");
    assert_eq!(names(&folder, "-c cat"), ["1", "2"]);
    folder.write("judge.toml", "case_pattern = { input = '../*.q', answer = '*.r' }");
    folder.judge("test -c cat").exits(2).says("within the problem's folder");
}

#[test]
fn with_nothing_named_the_folders_solution_is_judged() {
    let folder = with_pairs(&[("test/1.in", "test/1.out")]);
    folder.write("a.c", echo()).write("brute.c", "");
    assert_eq!(folder.test("")["solution"], "a.c");
    folder.write("b.c", echo());
    folder.judge("test").exits(2).says("several solutions (a.c, b.c)");
    assert_eq!(folder.test("B")["solution"], "b.c");
    folder.write("main.c", echo());
    assert_eq!(folder.test("")["solution"], "main.c");
}

#[test]
fn a_case_added_for_one_solution_stays_with_it_and_runs_beside_a_tools() {
    let folder = with_pairs(&[("tests/1.in", "tests/1.out")]);
    folder.write("a.c", echo()).write("b.c", echo());
    folder.judge("add --for a.c -i 7 -a 7").exits(0);
    assert_eq!(names(&folder, "a.c"), ["1", "user-1"]);
    assert_eq!(names(&folder, "b.c"), ["1"]);
    folder.write("a.c:tests", r#"[{"test": "1\n 2\n", "correct_answers": ["\n1\n2"]}]"#);
    folder.judge("add -i 8 -a 8").exits(0).says("--for SOLUTION");
    assert_eq!(names(&folder, "a.c"), ["sublime/1", "user-1", "user-1-a"]);
}

#[test]
fn cargo_competes_cases_bring_their_limit_and_tolerance() {
    let folder = with_pairs(&[("testcases/a/in/x.txt", "testcases/a/out/x.txt")]);
    let suite = "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: 1e-3\n    \
        absolute_error: ~\ncases:\n  - name: sample1\n    in: |\n      1.0001\n    out: |\n      1\n\
        extend:\n  - type: Text\n    path: \"./a\"\n    in: /in/*.txt\n    out: /out/*.txt\n";
    let echo =
        "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";
    folder.write("Cargo.toml", "").write("testcases/a.yml", suite).write("src/bin/a.rs", echo);
    assert_eq!(names(&folder, "src/bin/a.rs"), ["sample1", "a/x"]);
    folder.judge("test a").exits(0).says("2.5 s");
}

//! A problem whose input.spec is its generator and its validator.

use crate::*;

fn problem() -> Folder {
    let folder = Folder::new();
    folder.write("main.c", summing("")).write("input.spec", "n: 1..5000\na[n]: 1..1e9\n");
    folder.write("tests/sample/1.in", "2\n1 2\n").write("tests/sample/1.out", "3\n");
    folder.write("problem.toml", "[[generated]]\nname = \"random\"\nsize = [3, 5000]\ncount = 4\n");
    folder
}

#[test]
fn it_verifies_with_no_generator_or_validator() {
    let folder = problem();
    folder.write("solutions/wrong_answer/overflows.c", summing("sum = (int)sum;"));
    let report = folder.judge("verify . --format json").exits(0).json();
    assert_eq!(report["problems"][0]["warnings"], serde_json::json!([]));
    assert_eq!(report["runs"][0]["cases"].as_array().unwrap().len(), 9);
}

#[test]
fn an_invalid_case_is_named_and_a_changed_description_is_not_remembered() {
    let folder = problem();
    folder.judge("verify .").exits(0);
    folder.write("input.spec", "n: 1..5000\na[n]: 2..1e9\n");
    folder
        .judge("verify .")
        .exits(1)
        .says("sample/1 is an invalid input: line 2, column 1: a[1] is 1");
    folder
        .write("input.spec", "n: 1..5000\na[n]: 1..\n")
        .judge("verify .")
        .exits(1)
        .says("input.spec: line 2, column 10");
    let folder = problem();
    folder.write("tests/sample/1.in", "2\r\n1 2\r\n").judge("verify .").exits(0);
    folder
        .write("tests/sample/1.in", "2\n1 2 \n")
        .judge("verify .")
        .exits(1)
        .says("line 2, column 4: tokens have one space");
}

#[test]
fn further_descriptions_are_generators_whose_inputs_are_validated_and_can_be_pinned() {
    let folder = problem();
    let entry = "[[generated]]\nname = \"ones\"\ngenerator = \"ones\"\nsize = 3\n";
    folder.write("problem.toml", entry).write("generators/ones.spec", "n: 1..9; a[n]: 1");
    let pins = folder.judge("verify . --hashes").exits(0).stdout.clone();
    let pin = pins.lines().find(|line| line.starts_with("input_sha256")).unwrap();
    folder.write("problem.toml", format!("{entry}{pin}\n")).judge("verify .").exits(0);
    folder
        .write("generators/ones.spec", "n: 1..9; a[n]: 0")
        .judge("verify .")
        .exits(1)
        .says("the input has changed");
    folder
        .write("problem.toml", entry)
        .judge("verify .")
        .exits(1)
        .says("secret/ones is an invalid input");
    folder
        .write("problem.toml", format!("{entry}args = [\"x\"]\n"))
        .judge("verify .")
        .exits(2)
        .says("a description takes none");
}

#[test]
fn it_finds_the_missing_case_and_is_left_out_of_an_export() {
    let folder = problem();
    folder.write("problem.toml", "title = \"Sums\"\n").write("statement.md", "Add them.\n");
    folder.write("solutions/wrong_answer/pairs.c", summing(PAIRS));
    folder.judge("verify . --strengthen --save").says("judge generate --spec");
    assert_eq!(folder.read("tests/secret/stress-1.in"), "2\n1 1\n");
    folder.judge("export . --icpc -o ../package").exits(0).says("input.spec is left out");
}

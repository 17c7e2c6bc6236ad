//! Stress tests with a description in place of a generator, or with neither.

use crate::*;

const NUMBERS: &str = "n: 1..1000\na[n]: 1..1e6\n";

/// With brute.c and a.c, and no generator.
pub fn without_generator(twist: &str) -> Folder {
    let folder = Folder::new();
    folder.write("brute.c", summing("")).write("a.c", summing(twist));
    folder
}

const DESCENT: &str = "for (int i = 2; i < n; i++) sum += a[i - 2] > a[i - 1] && a[i - 1] > a[i];";

#[test]
fn a_description_is_a_file_a_text_or_found_by_its_name() {
    let folder = without_generator(DESCENT);
    folder.write("other.txt", NUMBERS);
    for arguments in ["--spec other.txt", "--spec 'n: 1..1000; a[n]: 1..1e6'"] {
        let found = failure(&folder, &format!("a.c {arguments}"), 1);
        assert_eq!((text(&found["input"]), &found["validated"]), ("3\n3 2 1\n", &true.into()));
    }
    folder.write("input.spec", "\u{FEFF}n: 4..9\r\n\ta[n]: 10..99");
    assert_eq!(failure(&folder, "a.c", 1)["input"], "4\n12 11 10 10\n");
    folder.write("a.spec", "n: 3..9; a[n]: 5..99");
    assert_eq!(failure(&folder, "a.c", 1)["input"], "3\n7 6 5\n");
}

#[test]
fn the_command_in_the_report_makes_the_input_again() {
    let folder = without_generator(DESCENT);
    let ran = folder.write("input.spec", NUMBERS).judge("stress a.c --no-shrink");
    ran.exits(1).says("description input.spec · reference brute.c\n");
    let command = ran.stdout.split("made by: judge ").nth(1).unwrap().lines().next().unwrap();
    assert_eq!(folder.judge(command).exits(0).stdout, folder.read("tests/stress-1.in"));
}

#[test]
fn beside_a_generator_it_validates_and_shrinks() {
    let folder = with_bug(PAIRS);
    folder
        .write("gen.c", c_main(r#"puts("4\n8 19 12 19 ");"#))
        .write("input.spec", "n: 3..9; a[n]: 5..20");
    assert_eq!(numbers(&failure(&folder, "a.c", 1)["input"]), [3, 5, 5, 5]);
    folder.write("input.spec", "n: 3..9; a[n]: 5..15");
    let found = failure(&folder, "a.c", 2);
    assert_eq!(
        found["message"],
        "input.spec refuses the input: line 2, column 3: a[2] is 19, which is not in 5..15"
    );
}

#[test]
fn judge_test_shrinks_by_it() {
    let folder = without_generator(PAIRS);
    folder.write("tests/1.in", "3\n70 9 70\n").write("tests/1.out", "149\n");
    assert_eq!(
        folder.test("a.c --shrink --spec 'n: 1..9; a[n]: 4..99'")["shrunk"]["input"],
        "2\n4 4\n"
    );
}

#[test]
fn generate_prints_one_input_for_a_seed_and_a_size() {
    let folder = Folder::new();
    let generated =
        |arguments: &str| folder.judge(&format!("generate {arguments}")).exits(0).stdout.clone();
    folder.write("input.spec", NUMBERS);
    let input = generated("--seed 4 --size 300");
    assert_eq!((input.lines().next(), input.split(' ').count()), (Some("300"), 300));
    assert_eq!(generated("--spec input.spec --seed 4 --size 300"), input);
    assert_ne!(generated("--seed 6 --size 300"), input);
    folder.write("gen.c", c_main(r#"printf("%s %s\n", argv[1], argv[2]);"#));
    assert_eq!(generated("--seed 4"), "4 10\n");
}

#[test]
fn a_bad_description_is_refused_before_anything_runs() {
    let folder = without_generator("not C");
    folder.write("input.spec", "n: 1..9\na[m]: 1..9\n");
    for command in ["stress a.c", "generate"] {
        let ran = folder.judge(command);
        ran.exits(2)
            .says("input.spec: line 2, column 3: `m` is not defined")
            .says("  a[m]: 1..9\n    ^");
        folder
            .judge(&format!("{command} --spec absent.spec"))
            .exits(2)
            .says("absent.spec: No such file");
        folder.judge(&format!("{command} --spec 'a[1e9]: 1..9'")).exits(2).says("past the limit");
        folder
            .judge(&format!("{command} --spec 'n: 5..9; a[n]: 1..3 distinct'"))
            .exits(2)
            .says("line 1, column 10: found no input");
    }
}

#[test]
fn with_neither_it_shows_a_guess_and_says_so() {
    let folder = without_generator(PAIRS);
    folder.judge("stress a.c").exits(2).says("--spec").says("--generator");
    folder.write("tests/1.in", "3\n50 7 12\n").write("tests/1.out", "69\n");
    folder.write("tests/secret/1.in", "1\n-5000\n").write("tests/secret/1.out", "-5000\n");
    let draft = "n: 1..100\na[n]: 1..100\n";
    let ran = folder.judge("stress a.c");
    ran.exits(1)
        .says("this is a guess")
        .says("    a[n]: 1..100\n")
        .says("the description is a guess, so compare");
    let report = folder.judge("stress a.c --format json").exits(1).says("this is a guess").json();
    assert_eq!((text(&report["draft"]), text(&report["failure"]["input"])), (draft, "2\n1 1\n"));
    assert_eq!(report["failure"]["validated"], false);
    assert!(!folder.path("input.spec").exists());

    // The shell makes the file before the judge runs.
    let printed = folder.write("input.spec", "").judge("generate --draft").exits(0).stdout.clone();
    assert!(printed.starts_with("# A guess") && printed.ends_with(draft), "{printed}");
    folder.write("input.spec", printed);
    assert_eq!(failure(&folder, "a.c", 1)["validated"], true);
}

#[test]
fn an_input_from_a_guess_that_the_validator_refuses_is_no_failure() {
    let folder = without_generator(PAIRS);
    folder
        .write("tests/1.in", "3\n50 7 12\n")
        .write("tests/1.out", "69\n")
        .write("validator.c", summing("return pairs;"));
    folder.judge("stress a.c --runs 40").exits(0).says("the guessed description allows too much");
}

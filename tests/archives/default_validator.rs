use crate::common::Folder;
use crate::package::{MODERN, each, icpc};

/// The flags, the answer, the output, and the verdict.
const RULINGS: [(&str, &str, &str, &str); 24] = [
    ("", "Yes 1\n", " \tyES\x0b\x0c\r\n1", "AC"),
    ("", "1 2\n", "1 2 3\n", "WA"),
    ("", "1 2\n", "1\n", "WA"),
    ("", "1.0\n", "1\n", "WA"),
    ("", "É\n", "é\n", "WA"),
    ("", "", "\n", "AC"),
    ("case_sensitive", "Yes\n", "yes\n", "WA"),
    ("space_change_sensitive", "a b\n", "A B\n", "AC"),
    ("space_change_sensitive", "a b\n", "a  b\n", "WA"),
    ("space_change_sensitive", "a\n", "a", "WA"),
    ("space_change_sensitive", "a\r\n", "a\n", "WA"),
    ("space_change_sensitive, float_tolerance, 0.1", "1 2\n", "1.05 2\n", "AC"),
    ("float_absolute_tolerance, 0.5", "100\n", "100.5\n", "AC"),
    ("float_absolute_tolerance, 0.5", "100\n", "101\n", "WA"),
    ("float_relative_tolerance, 0.5", "100\n", "149\n", "AC"),
    ("float_relative_tolerance, 0.5", "0\n", "0.001\n", "WA"),
    ("float_relative_tolerance, 0.5", "1\n", "2\n", "WA"),
    ("float_tolerance, 1e-3", "0 1000\n", "0.0009 1000.9\n", "AC"),
    ("float_tolerance, 0", "0.5 5\n", ".5 +5.\n", "AC"),
    ("float_tolerance, 1e-6", "1\n", "nan\n", "WA"),
    ("float_tolerance, 1e-6", "inf\n", "INF\n", "AC"),
    ("float_tolerance, 1e-6", "16\n", "0x10\n", "WA"),
    ("float_tolerance, 1e-6", "1\n", "1x\n", "WA"),
    ("float_absolute_tolerance, 1, float_relative_tolerance, 0.1", "1 100\n", "2 109\n", "AC"),
];

#[test]
fn every_flag_has_its_effect_case_by_case() {
    let folder = icpc(MODERN, &[]);
    for (index, (flags, answer, output, _)) in RULINGS.iter().enumerate() {
        let name = format!("p/data/secret/{index:02}");
        folder.write(format!("{name}.in"), output).write(format!("{name}.ans"), answer);
        folder.write(format!("{name}.yaml"), format!("output_validator_args: [{flags}]\n"));
    }
    let wanted: Vec<&str> = RULINGS.iter().map(|ruling| ruling.3).collect();
    assert_eq!(each(&folder.test("-c cat -p p")["cases"], "verdict"), wanted.join(" "));
}

fn echoing(config: &str, output: &str, answer: &str) -> Folder {
    let folder = icpc(config, &[]);
    folder.write("p/data/secret/g/1.in", output).write("p/data/secret/g/1.ans", answer);
    folder
}

#[test]
fn legacy_flags_join_those_inherited_from_a_group() {
    let folder = echoing("validator_flags: float_tolerance 0.1\n", "a 1.05", "A 1");
    folder.expect("-c cat -p p", "AC");
    folder.write("p/data/testdata.yaml", "output_validator_flags: case_sensitive\n");
    folder.write("p/data/secret/g/testdata.yaml", "on_reject: continue\n");
    folder.expect("-c cat -p p", "WA");
}

#[test]
fn options_override_the_package_but_judge_toml_does_not() {
    let folder = echoing("", "a 1.05", "A 1");
    folder.write("judge.toml", "tolerance = 0.1\n").expect("-c cat -p p", "WA");
    folder.expect("-c cat -p p -e 0.1", "AC");
    let folder = echoing("", "a", "A");
    folder.write("judge.toml", "compare = \"exact\"\n").expect("-c cat -p p", "AC");
    folder.expect("-c cat -p p --compare exact", "WA");
}

#[test]
fn bad_flags_are_named() {
    let folder = echoing("validator_flags: float_tolerance\n", "", "");
    folder
        .judge("test -c cat -p p")
        .exits(2)
        .says("problem.yaml: float_tolerance must be followed");
    folder.write("p/problem.yaml", "validator_flags: sloppy\n");
    folder.judge("test -c cat -p p").exits(0).says("ignores the flag sloppy");
    let twice = "output_validator_args: [float_tolerance, 1, float_absolute_tolerance, 2]";
    folder.write("p/problem.yaml", MODERN).write("p/data/secret/test_group.yaml", twice);
    folder.judge("test -c cat -p p").exits(2).says("test_group.yaml").says("repeats a tolerance");
}

//! BAPCtools' generators.yaml.

use crate::common::{Folder, c_main};
use crate::package::*;

fn package(yaml: &str) -> Folder {
    let folder = icpc(MODERN, &[]);
    folder.write("p/generators/generators.yaml", yaml).write("p/submissions/accepted/a.c", right());
    folder.write("p/generators/say.c", c_main("puts(argv[1]);"));
    folder
}

fn cases(folder: &Folder, field: &str) -> String {
    each(&folder.test("-p p --evidence")["cases"], field).replace('\n', "")
}

#[test]
fn cases_have_bapctools_names_and_seeds() {
    let folder = package(
        "random_salt: pepper
data:
  sample:
    data:
      - ~: {in: '1'}
  secret:
    data:
      - small:
          data:
            - count: {generate: 'say.c \"{count}\"', count: 9..=10}
            - kept: {copy: manual/one}
      - large:
          include: [small]
          data:
            - random: {generate: 'say.c {seed}', count: 2}",
    );
    folder.write("p/generators/manual/one.in", "5\n");
    let before = inventory(&folder.path("p"));
    let small = |group| {
        format!("secret/{group}/2-count-09 secret/{group}/3-count-10 secret/{group}/4-kept")
    };
    let random = "secret/2-large/5-random-1 secret/2-large/6-random-2";
    assert_eq!(
        cases(&folder, "name"),
        format!("sample/1 {} {} {random}", small("1-small"), small("2-large"))
    );
    // The seeds are from Python: int(sha512(b"peppersay.c {seed}").hexdigest(), 16) % 2**31.
    assert_eq!(cases(&folder, "input"), "1 9 10 5 9 10 5 967766250 515858856");
    assert_eq!(inventory(&folder.path("p")), before);
}

#[test]
fn a_generator_may_write_both_files_or_be_tried_again() {
    let folder = package(
        "data: {secret: {data: {a: 'both.c {name}', b: {generate: 'even.c {seed}', retries: 2}}}}",
    );
    let both =
        r#"fputs("3\n", fopen("testcase.in", "w")); fputs("7\n", fopen("testcase.ans", "w"));"#;
    folder.write("p/generators/both.c", c_main(both));
    for parity in [0, 1] {
        folder.write(
            "p/generators/even.c",
            c_main(&format!(r#"puts("4"); return atol(argv[1]) % 2 == {parity};"#)),
        );
        assert_eq!(cases(&folder, "verdict"), "WA AC");
    }
    // What was generated for the contest comes first.
    folder
        .write("p/data/secret/a.in", "3\n")
        .write("p/data/secret/a.ans", "6\n")
        .expect("-p p", "AC");
}

#[test]
fn its_groups_give_the_validators_their_arguments() {
    let folder = package(
        "data:
  invalid_input: {data: {big: {in: '99'}}}
  secret:
    test_group.yaml: {output_validator_args: [float_tolerance, '0.5'], input_validator_args: ['50']}
    data: {a: say.c 10}",
    );
    folder.write(
        "p/input_validators/v.c",
        solution("return n <= (argc > 1 ? atol(argv[1]) : 9) ? 42 : 43;"),
    );
    folder.judge("verify p").exits(0);
    folder.write("a.c", wrong_if("1")).expect("a.c -p p", "AC");
}

#[test]
fn mistakes_are_named() {
    for (yaml, words) in [
        ("data: {secret: {include: [none]}}", "no earlier case or group"),
        ("data: {secret: {data: {a: ../../x.c}}}", "outside the package"),
        ("data: {secret: {data: {a: {generate: say.c, count: 99999999999}}}}", "from 1 to 100"),
        ("data: {secret: {data: {a: {copy: none}}}}", "secret/a"),
    ] {
        package(yaml).judge("verify p").exits(2).says(words);
    }
}

//! Writing a problem: templates, generated cases, what `verify` reuses, and `--strengthen`.

use crate::common::{Folder, c_main};
use crate::needs;
use crate::package::*;
use serde_json::{Value, json};

fn templates_verify(language: &str) {
    let folder = Folder::new();
    folder.judge(&format!("new --problem p --lang {language}")).exits(0);
    for jury in ["", "checker", "interactor"] {
        if !jury.is_empty() {
            folder.judge(&format!("new --problem p --{jury}")).exits(0).says(&format!("p/{jury}."));
        }
        let report = folder.judge("verify p --format json").exits(0).json();
        assert_eq!(each(&report["runs"], "verdict"), "AC AC WA", "{jury}");
        assert_eq!(report["problems"][0]["warnings"], json!([]), "{jury}");
        let added = folder.path("p").read_dir().unwrap().flatten().map(|entry| entry.path());
        added
            .filter(|path| path.file_stem().unwrap() == jury)
            .for_each(|path| std::fs::remove_file(path).unwrap());
    }
}

#[test]
fn the_cpp_template_verifies() {
    needs!("g++");
    templates_verify("cpp");
}

#[test]
fn the_python_template_verifies() {
    needs!("python3");
    templates_verify("python");
}

#[test]
fn the_rust_template_verifies() {
    templates_verify("rust");
}

const GENERATED: &str =
    "[[generated]]\nname = 'n'\ngenerator = 'sum'\nseed = 1\nsize = [10, 20]\ncount = 2\n";

fn problem() -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.toml", GENERATED).write("p/main.c", right());
    folder.write(
        "p/generators/sum.c",
        c_main(r#"printf("%ld\n", atol(argv[1]) % 9 + atol(argv[2]));"#),
    );
    folder.write("p/validator.c", solution("return n < 1 || n > 99;"));
    folder.write("p/solutions/wrong_answer/w.c", wrong_if("n > 20"));
    folder
}

fn findings(folder: &Folder, flags: &str) -> Value {
    folder.judge(&format!("verify p --format json {flags}")).json()["problems"][0].clone()
}

#[test]
fn one_entry_makes_many_cases() {
    let folder = problem();
    let cases = folder.test("-p p --evidence")["cases"].clone();
    assert_eq!(each(&cases, "name"), "secret/n-1 secret/n-2 secret/n-3 secret/n-4");
    assert_eq!(each(&cases, "input"), "11\n 12\n 23\n 24\n");
    folder
        .write("p/problem.toml", GENERATED.replace("= 2\n", "= 9999999999\n"))
        .judge("verify p")
        .exits(2)
        .says("from 1 to 10000");
    folder
        .write("p/problem.toml", GENERATED.replace("sum", "none"))
        .judge("verify p")
        .exits(2)
        .says("names the generator none");
}

#[test]
fn a_contests_testlib_is_found_and_exported() {
    let folder = problem();
    folder.write(
        "p/validator.c",
        format!("#include \"testlib.h\"\n{}", solution("return n > MOST;")),
    );
    folder.write("p/statement.md", "```input\n1\n```");
    let broken = findings(&folder, "");
    assert!(
        broken["faults"].as_array().unwrap().len() == 1
            && broken["faults"].to_string().contains("does not compile")
    );
    assert_eq!(broken["warnings"], json!([]));
    folder.write("common/testlib.h", "#define MOST 99\n").judge("verify p").exits(0);
    folder.judge("export p --icpc -o out").exits(0);
    assert!(folder.path("out/input_validators/validator/testlib.h").is_file());
    folder
        .write("common/testlib.h", "#define MOST 9\n")
        .judge("verify p")
        .exits(1)
        .says("invalid input");
}

#[test]
fn only_what_changed_is_run_again() {
    let folder = problem();
    let reused = |flags| {
        let reused = findings(&folder, flags)["reused"].clone();
        (reused["results"].as_u64().unwrap(), reused["validations"].as_u64().unwrap())
    };
    assert_eq!([reused(""), reused(""), reused("--fresh")], [(0, 0), (8, 4), (0, 0)]);
    folder.judge("verify p").says("reused 8 of 8 results and 4 validations");
    folder.write("p/solutions/wrong_answer/w.c", wrong_if("n > 23"));
    assert_eq!(reused(""), (4, 4));
    folder.write("p/tests/1.in", "1\n").write("p/tests/1.out", "2\n");
    assert_eq!(reused(""), (8, 4));
    folder.write("p/validator.c", solution("return n > 98;"));
    assert_eq!(reused(""), (10, 0));
    assert_eq!([reused("-t 5"), reused("-m 500")], [(10, 5), (0, 5)]);
    folder.judge("verify p").exits(0);
    folder.write("p/tests/1.out", "3\n").judge("verify p").exits(1);
    folder
        .write("p/tests/1.out", "2\n")
        .write("p/checker.c", checker("return 1;"))
        .judge("verify p")
        .exits(1);
}

#[test]
fn a_result_near_the_limit_is_never_reused() {
    let folder = problem();
    folder.write(
        "p/solutions/accepted/slow.c",
        unless("n == 11", "while (clock() < CLOCKS_PER_SEC * 0.6) {}"),
    );
    folder.judge("verify p -t 5").exits(0);
    assert_eq!(findings(&folder, "-t 1")["reused"]["results"], 11);
    folder.judge("verify p -t 0.5").exits(1).says("got TLE");
}

#[test]
fn strengthening_offers_the_case_that_rejects_a_solution() {
    let folder = problem();
    folder
        .write("p/solutions/wrong_answer/lucky.c", wrong_if("n == 7"))
        .write("mine.c", wrong_if("n == 28"));
    folder.judge("verify p").exits(1);
    let found = findings(
        &folder,
        "--strengthen --against mine.c --against p/solutions/wrong_answer/w.c --budget 60",
    )["strengthening"]
        .clone();
    assert_eq!(
        [&found["attacks"][0]["case"]["input"], &found["attacks"][1]["case"]["input"]],
        ["7\n", "28\n"]
    );
    assert_eq!(found["attacks"][2]["message"], "secret/n-3 rejects it already, with WA");
    assert_eq!(found["coverage"]["redundant"], json!(["secret/n-1", "secret/n-2", "secret/n-4"]));
    assert_eq!(found["time_limit"]["suggested"], 1.0);
    assert!(!folder.path("p/tests").exists());
    folder.judge("verify p --strengthen --save --budget 60").says("│ 7").says("saved");
    folder.judge("verify p").exits(0);
}

use crate::common::{Folder, Ran, c_main};
use crate::needs;
use crate::package::*;

/// Each submission's verdict and score, as `judge verify` finds them.
fn verified(folder: &Folder, problem: &str) -> String {
    let runs =
        folder.judge(&format!("verify {problem} --format json")).exits(0).json()["runs"].clone();
    format!("{} / {}", each(&runs, "verdict"), each(&runs, "score"))
}

fn plain() -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.toml", "title = \"Twice: a \\\"puzzle\\\"\"\ntime_limit = 0.5\n");
    folder.write("p/tests/sample/1.in", "1\r\n").write("p/tests/sample/1.out", "2\r\n");
    folder.write("p/tests/secret/a b.in", "2\n").write("p/tests/secret/a b.out", "4\n");
    folder
        .write("p/times.h", "#define TIMES 2\n")
        .write("p/statement.md", "# Twice\n\nDouble it.\n");
    folder.write(
        "p/main.c",
        format!("#include \"times.h\"\n{}", solution(r#"printf("%ld\n", TIMES * n);"#)),
    );
    folder.write("p/validator.c", solution("return n > 9;"));
    folder.write("p/solutions/wrong_answer/indented.c", unless("n == 2", "putchar(' ')"));
    folder
}

#[test]
fn an_export_gives_the_same_verdicts_and_never_overwrites() {
    let folder = plain();
    folder.judge("export p --icpc").exits(0).says("icpc/p");
    assert_eq!(verified(&folder, "icpc/p"), "AC WA / null null");
    assert_eq!(folder.read("icpc/p/data/sample/1.in"), "1\n");
    assert_eq!(folder.read("icpc/p/statement/problem.en.tex").lines().last(), Some("Double it."));
    folder.judge("export p --icpc").exits(2).says("already exists");
    folder.judge("export p --icpc -o p.zip").exits(0);
    folder.judge("verify p.zip").exits(0).says("2 cases · 0.5 s · 1024 MiB");
}

#[test]
fn the_exported_comparison_is_the_judges_own() {
    let pairs = [
        ("a b\nc\n", "a b  \r\nc\n\n \n"),
        ("a b\n", "a  b\n"),
        ("a\nb\n", "a\n\nb\n"),
        ("a\n", "\na\n"),
        ("a b\n", "a\nb\n"),
        ("a\n", "A\n"),
        ("a\n", "a"),
        ("a\n", "a b\n"),
        ("", "\n"),
        ("1000000\n", "1000001\n"),
        ("1000000\n", "1000001.0\n"),
        ("7\n", "+07\n"),
        ("0.5\n", ".501\n"),
        ("0.5\n", ".502\n"),
        ("1\n", "nan\n"),
    ];
    let folder = Folder::new();
    for ((answer, output), index) in pairs.iter().zip(10..) {
        folder
            .write(format!("p/tests/{index}.in"), output)
            .write(format!("p/tests/{index}.out"), answer);
    }
    let rules =
        ["", "ignore_case = true", "tolerance = 1e-3", "compare = 'tokens'", "compare = 'exact'"];
    for (index, rules) in rules.iter().enumerate() {
        folder
            .write("p/problem.toml", rules)
            .judge(&format!("export p --icpc -o e{index}"))
            .exits(0);
        let verdicts =
            |problem: &str| each(&folder.test(&format!("-c cat -p {problem}"))["cases"], "verdict");
        assert_eq!(verdicts(&format!("e{index}")), verdicts("p"), "{rules}");
    }
}

#[test]
fn groups_and_a_checkers_points_survive() {
    let folder = crate::scoring::native();
    let near = r#"if (got == wanted) return 0; fputs("points 0.25", stderr); return 7;"#;
    folder.write("p/checker.c", checker(near)).judge("export p --icpc").exits(0);
    assert_eq!(verified(&folder, "icpc/p"), "AC PARTIAL / 100.0 70.0");
    folder.write("p/problem.toml", crate::scoring::GROUPS.replace("80", "79.5"));
    folder.judge("export p --icpc -o other").exits(2).says("whole number of points");
    assert!(!folder.path("other").exists());
}

#[test]
fn an_interactor_and_generated_cases_survive() {
    let folder = plain();
    let interactor = r#"long n, got = 0; fscanf(fopen(argv[1], "r"), "%ld", &n);
        printf("%ld\n", n); fflush(stdout); scanf("%ld", &got); return got != 2 * n;"#;
    folder
        .write("p/interactor.c", c_main(interactor))
        .write("p/generator.c", c_main("puts(argv[1]);"));
    folder.write("p/problem.toml", "[[generated]]\nname = 'made'\nseed = 7\nsize = 1\n");
    folder.write("p/solutions/wrong_answer/indented.c", wrong_if("n == 7"));
    folder.judge("export p --icpc").exits(0);
    assert_eq!(verified(&folder, "icpc/p"), "AC WA / null null");
}

#[test]
fn named_files_cannot_be_exported() {
    let folder = plain();
    folder
        .write("p/problem.toml", "input_file = 'n.txt'")
        .judge("export p --icpc")
        .exits(2)
        .says("named files");
}

#[test]
fn bapctools_gives_the_declared_verdicts() {
    needs!("bt");
    let folder = plain();
    folder.judge("export p --icpc").exits(0);
    let mut command = folder.command_of("bt");
    command.current_dir(folder.path("icpc/p")).args(["run", "--no-generate", "--no-bar"]);
    Ran::of(command).exits(0);
}

#[test]
fn no_kind_of_partial_result_becomes_an_acceptance() {
    let folder = plain();
    for (index, body) in
        [r#"fputs("partially correct (0)", stderr);"#, r#"fputs("points 1", stderr); return 7;"#]
            .iter()
            .enumerate()
    {
        folder.write("p/checker.c", checker(body)).expect("p/main.c -p p", "PARTIAL");
        folder.judge(&format!("export p --icpc -o e{index}")).exits(0);
        folder.expect(&format!("p/main.c -p e{index}"), "WA");
    }
}

#[test]
fn a_cms_task_keeps_its_scores_and_its_comparison() {
    let folder = crate::sites::cms();
    folder
        .write("a.c", unless("n == 3", r#"printf(n ? " " : "")"#))
        .write("b.c", unless("n == 3", "puts(\"\")"));
    folder.judge("export p --icpc -o plain").exits(0);
    folder.write("p/check/checker.c", crate::sites::cms_checker()).write("c.c", wrong_if("n == 3"));
    folder.judge("export p --icpc -o checked").exits(0);
    for (arguments, score) in
        [("a.c -p plain", 100.0), ("b.c -p plain", 40.0), ("c.c -p checked", 70.0)]
    {
        assert_eq!(folder.test(arguments)["score"], score, "{arguments}");
    }
}

#[test]
fn pictures_and_formulas_are_exported_or_named() {
    let folder = plain();
    folder.write("p/art/a b.png", "png").write("p/c.svg", "<svg/>");
    folder.write("p/statement.md", r"Double \(a_i\) and \(a_j\). ![](art/a%20b.png) ![](c.svg)");
    folder.judge("export p --icpc").exits(0).says("the picture c.svg is left out");
    let latex = folder.read("icpc/p/statement/problem.en.tex");
    assert!(latex.contains("$a_i$ and $a_j$") && latex.contains("{a-b.png}"), "{latex}");
    assert_eq!(folder.read("icpc/p/statement/a-b.png"), "png");
}

#[test]
fn domjudge_finds_the_limit_the_statement_and_the_checker_where_it_looks() {
    let folder = plain();
    folder.judge("export p --domjudge").exits(0).says("domjudge/p.zip");
    assert_eq!(verified(&folder, "domjudge/p.zip"), "AC WA / null null");
    folder
        .write("p/checker.c", checker("return got != wanted + 1;"))
        .judge("export p --domjudge -o d")
        .exits(0);
    assert_eq!(folder.read("d/domjudge-problem.ini"), "timelimit = '0.5'\n");
    assert!(folder.read("d/problem.yaml").contains("validation: custom\n"));
    assert!(folder.read("d/problem.html").contains("Double it."));
    assert!(folder.path("d/output_validators/validator/run").is_file());
    folder.expect("p/main.c -p d", "WA");
    crate::scoring::native().judge("export p --domjudge").exits(0).says("DOMjudge gives no points");
}

#[test]
fn verifyproblem_passes_the_package_for_domjudge() {
    needs!("verifyproblem");
    let folder = plain();
    folder.judge("export p --domjudge -o twice").exits(0);
    let mut command = folder.command_of("verifyproblem");
    command.args(["twice", "-p", "config", "data", "submissions", "validators"]);
    Ran::of(command).exits(0).says("0 errors");
}

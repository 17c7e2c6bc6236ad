use crate::common::{Folder, c_main};
use crate::package::*;

const TESTS: &str = r#"<tests>
    <test method="manual" sample="true"/>
    <test method="generated" cmd="gen 2"/>
    <test method="generated" cmd="gen 3 three" from-file="three"/>
</tests>"#;

fn source(path: &str) -> String {
    format!(r#"<source path="{path}" type="c.gcc"/>"#)
}

fn describe(folder: &Folder, judging: &str, tests: &str, assets: &str) {
    let [generator, checker, validator, main] =
        ["files/gen.c", "check.c", "files/val.c", "solutions/main.c"].map(source);
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
        <problem short-name="double">
          <judging {judging}><testset name="tests">
            <time-limit>1500</time-limit><memory-limit>268435456</memory-limit>
            <input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            {tests}
          </testset></judging>
          <files>
            <resources><file path="files/codes.h"/></resources>
            <executables><executable>{generator}</executable></executables>
          </files>
          <assets>
            <checker type="testlib">{checker}</checker>
            <validators><validator>{validator}</validator></validators>
            <solutions><solution tag="main">{main}</solution></solutions>
            {assets}
          </assets>
        </problem>"#
    );
    folder.write("p/problem.xml", xml);
}

/// A standard package: it has only the manual input, as saved on Windows.
fn standard() -> Folder {
    let folder = Folder::new();
    describe(&folder, r#"input-file="" output-file="""#, TESTS, "");
    let near = r#"if (got == wanted + 1) { fputs("points 2.5 near", stderr); return 7; }"#;
    let check = checker(&format!("{near} return got == wanted ? 0 : WRONG;"));
    folder.write("p/check.c", format!("#include \"codes.h\"\n{check}"));
    folder.write("p/files/codes.h", "#define WRONG 1\n").write("p/tests/01", "1\r\n");
    folder.write(
        "p/files/gen.c",
        c_main(r#"fprintf(argc > 2 ? fopen(argv[2], "w") : stdout, "%s\n", argv[1]);"#),
    );
    let validator =
        r#"return getchar() != '\n' || (argc > 4 && !strcmp(argv[4], "small") && n > 2) ? 3 : 0;"#;
    folder.write("p/files/val.c", solution(validator)).write("p/solutions/main.c", right());
    folder
}

#[test]
fn what_a_standard_package_lacks_is_generated() {
    let folder = standard();
    let before = inventory(&folder.path("p"));
    folder.judge("verify p").exits(0).says("3 cases · 1.5 s · 256 MiB · checked by check.c");
    assert_eq!(inventory(&folder.path("p")), before);
    let run = folder.write("a.c", wrong_if("n == 3")).test("a.c -p p");
    assert_eq!(each(&run["cases"], "verdict"), "AC AC WA");
    assert_eq!(each(&folder.test("a.c -p p --samples")["cases"], "name"), "01");
    // A full package's own files come first.
    folder.write("p/tests/03", "4\n").write("p/tests/03.a", "8\n").expect("a.c -p p", "AC");
    std::fs::remove_file(folder.path("p/files/gen.c")).unwrap();
    folder.judge("test -p p").exits(2).says("test 02 needs the missing generator gen");
}

#[test]
fn tags_declare_verdicts() {
    let folder = standard();
    folder.write("p/solutions/b.c", wrong_if("n == 2"));
    for (tag, status) in [
        ("wrong-answer", 0),
        ("rejected", 0),
        ("do-not-run", 0),
        ("time-limit-exceeded-or-accepted", 1),
    ] {
        let solution = format!(
            r#"<solutions><solution tag="{tag}">{}</solution></solutions>"#,
            source("solutions/b.c")
        );
        describe(&folder, "", TESTS, &solution);
        folder.judge("verify p").exits(status);
    }
}

#[test]
fn groups_have_policies_points_and_dependencies() {
    let folder = standard();
    let tests = r#"<tests>
        <test method="manual" group="small" points="10"/><test cmd="gen 2" group="small" points="20"/>
        <test cmd="gen 3" group="large" points="35"/><test cmd="gen 4" group="large" points="35"/>
      </tests><groups>
        <group name="small" points-policy="complete-group"/>
        <group name="large" points-policy="each-test"><dependencies><dependency group="small"/></dependencies></group>
      </groups>"#;
    describe(&folder, "", tests, "");
    folder.judge("verify p").exits(0);
    assert_eq!(scored(&folder, &wrong_if("n == 2")), points("WA", 0.0));
    assert_eq!(scored(&folder, &wrong_if("n == 3")), points("PARTIAL", 65.0));
    assert_eq!(
        scored(&folder, &unless("n == 4", r#"puts("9"); return 0"#)),
        points("PARTIAL", 67.5)
    );
    describe(&folder, "", &tests.replace("gen 2", "gen 5"), "");
    folder.judge("verify p").exits(1).says("02 is an invalid input");
}

#[test]
fn an_interactor_makes_the_answers_and_hands_on_to_the_next_run() {
    let folder = standard();
    let relay = r#"long n, got; fscanf(fopen(argv[1], "r"), "%ld", &n); printf("%ld\n", n); fflush(stdout);
        if (scanf("%ld", &got) != 1) return 1; fprintf(fopen(argv[2], "w"), "%ld\n", got);"#;
    folder.write("p/files/relay.c", c_main(relay)).write("a.c", wrong_if("n == 6"));
    let interactor = format!("<interactor>{}</interactor>", source("files/relay.c"));
    describe(&folder, "", TESTS, &interactor);
    folder.expect("a.c -p p", "AC");
    describe(&folder, r#"run-count="2""#, TESTS, &interactor);
    assert_eq!(each(&folder.test("a.c -p p")["cases"], "verdict"), "AC AC WA");
    describe(&folder, r#"run-count="2""#, TESTS, "");
    folder.judge("test a.c -p p").exits(2).says("only with an interactor");
}

#[test]
fn named_files_are_used() {
    let folder = standard();
    describe(&folder, r#"input-file="n.in" output-file="n.out""#, TESTS, "");
    let files = r#"freopen("n.in", "r", stdin); freopen("n.out", "w", stdout); long n"#;
    folder.write("p/solutions/main.c", right().replace("long n", files)).judge("verify p").exits(0);
    folder.write("a.c", right()).expect("a.c -p p", "WA");
}

#[test]
fn a_broken_description_is_refused_by_name() {
    let folder = standard();
    let xml = folder.read("p/problem.xml");
    for (old, new, words) in [
        ("</problem>", "", "problem.xml"),
        ("1500", "soon", "time-limit is \"soon\""),
        ("\"check.c", "\"../check.c", "outside the package"),
        ("<files>", &"<a>".repeat(100_000), "limit of 64"),
    ] {
        folder
            .write("p/problem.xml", xml.replace(old, new))
            .judge("test -p p")
            .exits(2)
            .says(words);
    }
}

const GROUPED: &str = r#"<tests>
    <test method="manual" sample="true" group="0" points="0"/><test cmd="gen 40" group="1" points="40"/>
    <test cmd="gen 60" group="2" points="60"/>
  </tests><groups>
    <group name="0"/><group name="1"><dependencies><dependency group="0"/></dependencies></group><group name="2"/>
  </groups>"#;

#[test]
fn a_checker_that_always_gives_points_passes_samples_and_scores_tests_without_points() {
    let folder = standard();
    folder.write("p/check.c", checker(r#"fprintf(stderr, "points %ld", got / 2); return 7;"#));
    assert_eq!(scored(&folder, &right()), points("AC", 6.0));
    describe(&folder, "", GROUPED, "");
    assert_eq!(scored(&folder, &right()), points("AC", 100.0));
}

#[test]
fn only_a_checker_that_knows_groups_is_told_them() {
    let folder = standard();
    describe(&folder, "", GROUPED, "");
    let by_group =
        r#"return argc != 8 || strcmp(argv[6], "--group") ? 3 : *argv[7] == '2' && got != wanted;"#;
    folder.write("p/check.c", checker(by_group));
    assert_eq!(scored(&folder, &wrong_if("1")), points("PARTIAL", 40.0));
    folder.write("p/check.c", checker("return argc == 4 ? got != wanted : 3;"));
    assert_eq!(scored(&folder, &right()), points("AC", 100.0));
}

#[test]
fn an_interactor_without_runs_takes_part_only_in_the_first() {
    let folder = standard();
    let once = r#"long n, got; fscanf(fopen(argv[1], "r"), "%ld", &n); if (n > 100) return 3;
        printf("%ld\n", n); fflush(stdout); scanf("%ld", &got); fprintf(fopen(argv[2], "w"), "%ld\n", got + 100);"#;
    let sees_the_case = r#"long n; fscanf(fopen(argv[1], "r"), "%ld", &n); return got != wanted || got != 4 * n + 200;"#;
    folder.write("p/files/once.c", c_main(once)).write("p/check.c", checker(sees_the_case));
    let interactor = format!("<interactor>{}</interactor>", source("files/once.c"));
    describe(&folder, r#"run-count="2""#, TESTS, &interactor);
    let run = folder.write("a.c", wrong_if("n == 104")).test("a.c -p p");
    assert_eq!(each(&run["cases"], "verdict"), "AC WA AC");
}

//! The formats of CMS, DMOJ and Hydro.

use crate::common::{Folder, c_main};
use crate::needs;
use crate::package::*;

/// The cases `1.in` to `4.in`, with `marker` beside them.
fn site(marker: &str, config: &str) -> Folder {
    let folder = Folder::new();
    for n in 1..=4 {
        folder
            .write(format!("p/{n}.in"), format!("{n}\n"))
            .write(format!("p/{n}.out"), format!("{}\n", 2 * n));
    }
    folder.write(format!("p/{marker}"), config);
    folder
}

pub fn cms() -> Folder {
    let folder = Folder::new();
    folder.write(
        "p/task.yaml",
        "name: twice\ntime_limit: 1.5\nmemory_limit: 64\ninfile: ''\noutfile: ''\n",
    );
    folder.write(
        "p/gen/GEN",
        "#ST: 0\n#COPY: testo/one.txt\n# ST: 40\n2\n\n# a remark\n#ST: 60\n3\n4 # last\n",
    );
    folder.write("p/testo/one.txt", "1\n").write("p/gen/generator.c", c_main("puts(argv[1]);"));
    folder.write("p/sol/solution.c", right());
    folder
}

pub fn cms_checker() -> String {
    // CMS gives the answer before the output.
    checker(r#"puts(got == wanted ? "1.0" : wanted == got + 2 ? "0.5" : "0.0");"#)
}

#[test]
fn cms_subtasks_take_their_worst_case() {
    let folder = cms();
    folder.judge("verify p").exits(0).says("4 cases · 1.5 s · 64 MiB");
    assert_eq!(scored(&folder, &wrong_if("n == 3")), points("PARTIAL", 40.0));
    folder.write("p/check/checker.c", cms_checker());
    assert_eq!(scored(&folder, &wrong_if("n == 3")), points("PARTIAL", 70.0));
    let config = folder.read("p/task.yaml");
    folder.write(
        "p/task.yaml",
        format!(
            "{config}score_type: GroupMin\nscore_type_parameters: [[10, '00[01]'], [20, '.*']]"
        ),
    );
    assert_eq!(scored(&folder, &wrong_if("n == 3")), points("PARTIAL", 20.0));
    folder.write("p/task.yaml", "name: twice\n");
    folder
        .write("p/output/output0.txt", "2")
        .judge("show p")
        .says("reads input.txt · writes output.txt");
    folder.write("p/check/manager.c", "").judge("verify p").exits(2).says("communication task");
}

#[test]
fn a_cms_grader_starts_the_solution() {
    needs!("python3");
    let folder = cms();
    folder.write("p/sol/twice.h", "long twice(long n);\n");
    folder.write(
        "p/sol/grader.c",
        format!("#include \"twice.h\"\n{}", solution(r#"printf("%ld\n", twice(n));"#)),
    );
    folder.write("p/sol/grader.py", "import twice\nprint(twice.twice(int(input())))");
    folder.write("p/sol/solution.c", "#include \"twice.h\"\nlong twice(long n) { return 2 * n; }");
    folder.write("a.py", "def twice(n): return n + n").expect("a.py -p p", "AC");
    assert!(folder.write("a.c", "long twice(").expect("a.c -p p", "CE").contains("a.c:1"));
    assert!(folder.write("a.rs", "").expect("a.rs -p p", "CE").contains("no grader for Rust"));
}

const BATCHES: &str = "test_cases:
- {in: 1.in, out: 1.out, points: 0}
- {points: 10, batched: [{in: 2.in, out: 2.out}]}
- {points: 20, dependencies: [1], batched: [{in: 3.in, out: 3.out}]}
- {in: 4.in, out: 4.out, points: 40}
";

#[test]
fn dmoj_has_batches_dependencies_and_gates() {
    let folder = site("init.yml", BATCHES);
    for (condition, score) in
        [("n == 1", 0.0), ("n == 2", 40.0), ("n == 3", 50.0), ("n == 4", 30.0)]
    {
        assert_eq!(scored(&folder, &wrong_if(condition)).1, Some(score), "{condition}");
    }
    assert_eq!(scored(&folder, &unless("1", r#"puts("\n")"#)), points("AC", 70.0));
    folder.write(
        "p/init.yml",
        "test_cases: {case_points: [1, 2, 4, 8]}\nchecker: {name: floatsrel, args: {precision: 1}}",
    );
    assert_eq!(scored(&folder, &solution(r#"printf("%ld.5", 2 * n);"#)), points("PARTIAL", 12.0));
    folder
        .write("p/init.yml", "custom_judge: a.py")
        .judge("verify p")
        .exits(2)
        .says("only inside DMOJ");
}

#[test]
fn dmoj_runs_python_checkers_generators_and_signature_graders() {
    needs!("python3");
    let folder = site(
        "init.yml",
        "generator: gen.c\nchecker: check.py\npoints: 10\ntest_cases: [{generator_args: [5]}]",
    );
    folder
        .write("p/gen.c", c_main(r#"puts(argv[1]); fprintf(stderr, "%d\n", 2 * atoi(argv[1]));"#));
    let check = "from dmoj.result import CheckerResult\ndef check(output, answer, point_value, submission_source, **_):\n    print(submission_source.index(b'main'))\n    \
        return output == answer or CheckerResult(True, point_value - 3)";
    folder.write("p/check.py", check);
    assert_eq!(scored(&folder, &right()), points("AC", 10.0));
    assert_eq!(scored(&folder, &wrong_if("1")), points("PARTIAL", 7.0));
    folder.write("p/init.yml", format!("signature_grader: {{entry: e.c, header: e.h}}\n{BATCHES}"));
    folder
        .write("p/e.h", "long twice(long);")
        .write("p/e.c", format!("#include \"e.h\"\n{}", solution(r#"printf("%ld", twice(n));"#)));
    assert_eq!(
        scored(&folder, "long twice(long n) { return 2 * n; }\nint main(void) { return 1; }"),
        points("AC", 70.0)
    );
}

#[test]
fn hydro_has_subtasks_with_their_own_limits() {
    let subtasks = "time: 1500ms\nmemory: 200m\nsubtasks:
- {score: 30, memory: 32m, cases: [{input: 1.in, output: 1.out}]}
- {type: sum, if: [1], cases: [{input: 2.in, output: 2.out}, {input: 3.in, output: 3.out}, {input: 4.in, output: 4.out}]}";
    let folder = site("config.yaml", subtasks);
    assert_eq!(scored(&folder, &wrong_if("n == 2")), points("PARTIAL", 77.0));
    assert_eq!(scored(&folder, &wrong_if("n == 4")), points("PARTIAL", 76.0));
    let hoard =
        "volatile char *all = malloc(1 << 26); for (int i = 0; i < 1 << 26; i += 999) all[i] = 1";
    assert_eq!(scored(&folder, &unless("n > 1", hoard)), points("AC", 100.0));
    assert_eq!(scored(&folder, &unless("n == 1", hoard)), points("MLE", 0.0));
    folder.write("p/config.yaml", "time: soon").judge("verify p").exits(2).says("a time such as");
}

#[test]
fn each_of_hydros_checkers_is_called_in_its_own_way() {
    let read = |name: &str, file: &str| {
        format!(r#"long {name}; fscanf(fopen({file}, "r"), "%ld", &{name});"#)
    };
    for (kind, output, body, score) in [
        (
            "testlib",
            "argv[2]",
            r#"fputs(got == 2 * n ? "ok " : "points 50", stderr); return got == 2 * n ? 0 : 7;"#,
            87.0,
        ),
        ("hustoj", "argv[3]", "return got == 2 * n ? 0 : 3;", 75.0),
        ("qduoj", "argv[2]", "return got == 2 * n ? 0 : 255;", 75.0),
        ("lemon", "argv[2]", r#"fputs(got == 2 * n ? argv[4] : "5", fopen(argv[5], "w"));"#, 80.0),
        (
            "syzoj",
            "\"user_out\"",
            r#"puts(got == 2 * n && !access("code", R_OK) ? "100" : "40");"#,
            85.0,
        ),
    ] {
        let folder = site("config.yaml", &format!("checker_type: {kind}\nchecker: c.c"));
        let input = if kind == "syzoj" { "\"input\"" } else { "argv[1]" };
        folder
            .write("p/c.c", c_main(&format!("{}{}{body}", read("n", input), read("got", output))));
        assert_eq!(scored(&folder, &wrong_if("n == 3")), points("PARTIAL", score), "{kind}");
    }
}

#[test]
fn a_sites_file_that_is_not_read_is_named() {
    let folder = Folder::with_case("1\n", "1\n");
    folder
        .write("tests/config.yaml", "time: 1s")
        .judge("test -c cat")
        .exits(0)
        .says("they do with -p tests");
    folder
        .write("tests/config.yaml", "colour: red")
        .judge("test -c cat")
        .exits(0)
        .says("config.yaml is not read");
}

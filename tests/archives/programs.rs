use crate::common::c_main;
use crate::needs;
use crate::package::*;

#[test]
fn every_legacy_output_validator_must_accept() {
    let folder = icpc("validation: custom\nvalidator_flags: 2\n", &THREE);
    let multiple = r#"tell("judgemessage.txt", "odd"); return got % atol(argv[4]) ? 43 : 42;"#;
    folder.write("p/output_validators/a/a.c", output_validator(multiple));
    folder.write("p/output_validators/b.c", output_validator("return got > n ? 42 : 43;"));
    folder.expect("-c 'echo 8' -p p", "AC");
    assert_eq!(folder.expect("-c 'echo 9' -p p", "WA"), "odd");
    folder.expect("-c 'echo 2' -p p", "WA");
    folder.write("p/output_validators/b.c", c_main("return 0;"));
    assert!(folder.expect("-c 'echo 8' -p p", "JE").contains("not 42 or 43"));
    folder.write("p/problem.yaml", "").judge("test -c cat -p p").exits(1).says("is not used");
}

#[test]
fn build_and_run_scripts_need_no_run_bit_and_leave_the_package_alone() {
    let folder = icpc(MODERN, &THREE);
    folder.write("p/output_validator/v.c", output_validator("return got == TIMES * n ? 42 : 43;"));
    folder.write("p/output_validator/build", "#!/bin/sh\r\ncc -DTIMES=1 v.c -o v\r\n");
    folder.write("p/output_validator/run", "exec \"$(dirname \"$0\")/v\" \"$@\"\n");
    let before = inventory(&folder.path("p"));
    folder.expect("-c cat -p p", "AC");
    assert_eq!(inventory(&folder.path("p")), before);
    std::fs::remove_file(folder.path("p/output_validator/run")).unwrap();
    assert!(folder.expect("-c cat -p p", "JE").contains("made no file named run"));
    folder.write("p/output_validator/build", "cc -DTIMES=2 v.c -o run").expect("-c cat -p p", "WA");
    folder.write("p/output_validator/build", "echo no luck >&2; exit 3");
    assert!(folder.expect("-c cat -p p", "JE").contains("no luck"));
}

#[test]
fn a_folder_is_one_submission() {
    let folder = icpc("", &THREE);
    let main = solution(r#"long twice(long); printf("%ld\n", twice(n));"#);
    folder.write("p/submissions/accepted/two/start.c", main);
    folder.write("p/submissions/accepted/two/lib/twice.c", "long twice(long n) { return 2 * n; }");
    folder.judge("verify p").exits(0).says("accepted/two");
    folder.write("p/submissions/accepted/two/lib/twice.c", "long twice(long n) { return m; }");
    let message = folder.expect("p/submissions/accepted/two -p p", "CE");
    assert!(message.contains("p/submissions/accepted/two/lib/twice.c"), "{message}");
}

#[test]
fn included_files_join_and_overwrite_a_solution() {
    let folder = icpc(MODERN, &THREE);
    let driver = solution(r#"long twice(long); printf("%ld\n", twice(n));"#);
    folder.write("p/include/c/driver.c", driver).write("p/include/c/times.h", "#define TIMES 2");
    folder.write("mine/a.c", "#include \"times.h\"\nlong twice(long n) { return TIMES * n; }");
    folder.write("mine/times.h", "#define TIMES 3").write("p/include/default/a.c", "not C");
    folder.expect("mine/a.c -p p", "AC");
    folder.expect("mine -p p", "AC");
}

#[test]
fn python_starts_from_an_included_main_or_its_entry_point() {
    needs!("python3");
    let folder = icpc(MODERN, &THREE);
    folder.write("p/submissions/accepted/two/a.py", "def twice(n): return 2 * n");
    folder.write("p/submissions/accepted/two/b.py", "import a\nprint(a.twice(int(input())))");
    folder.write("p/submissions/submissions.yaml", "accepted/two: {entrypoint: b.py}");
    folder.judge("verify p").exits(0);
    folder.write("p/include/python3/__main__.py", "import a\nprint(a.twice(int(input())))");
    folder.write("a.py", "def twice(n): return n + n").expect("a.py -p p", "AC");
}

#[test]
fn constants_are_filled_in_programs_and_groups_but_not_in_data() {
    let folder = icpc(&format!("{MODERN}constants: {{times: 2, error: {{value: 0.5}}}}"), &THREE);
    let source =
        solution(r#"int m[1][1] = {{0}}; printf("%ld.25 %s\n", {{times}} * n, "{{" "times}}");"#);
    folder.write("p/submissions/accepted/a.c", source);
    folder.write(
        "p/data/test_group.yaml",
        "output_validator_args: [float_tolerance, {{error.value}}]",
    );
    for (name, n) in THREE {
        folder.write(format!("p/data/{name}.ans"), format!("{} {{{{times}}}}", 2 * n));
    }
    folder.judge("verify p").exits(0);
}

#[test]
fn the_code_limit_and_the_languages_are_told() {
    let folder = icpc(&format!("{MODERN}languages: [java]\nlimits: {{code: 1}}"), &THREE);
    folder.write("a.c", right()).judge("test a.c -p p").exits(0).says("did not take c, only java");
    folder.write("a.c", right() + &" ".repeat(1024));
    assert!(folder.expect("a.c -p p", "CE").contains("limit of 1 KiB"));
}

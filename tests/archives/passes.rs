use crate::common::c_main;
use crate::package::*;

/// Has a number doubled twice, and remembers the first through the feedback folder.
const TWICE: &str = r#"
    char path[999]; sprintf(path, "%sfirst", argv[3]);
    FILE *kept = fopen(path, "r"); long first;
    if (kept) return fscanf(kept, "%ld", &first) == 1 && n == 2 * first && got == 4 * first ? 42 : 43;
    if (got != 2 * n) return 43;
    tell("first", "%ld", n); tell("nextpass.in", "%ld\n", got);
    return 42;"#;

#[test]
fn the_next_pass_gets_the_validators_input_and_its_feedback() {
    let folder = icpc(&format!("{MODERN}type: multi-pass"), &[("secret/1", 5)]);
    folder.write("p/output_validator/v.c", output_validator(TWICE));
    folder.write("a.c", right()).expect("a.c -p p", "AC");
    assert!(folder.expect("-c 'echo 10' -p p", "WA").starts_with("pass 2: "));
    assert!(folder.expect("-c cat -p p", "WA").starts_with("pass 1: "));
    // Nothing that a solution writes outlives its pass.
    folder.write("a.c", wrong_if(r#"mkdir("seen", 0700) != 0"#)).expect("a.c -p p", "AC");
}

#[test]
fn a_validator_that_misuses_passes_is_at_fault() {
    let folder =
        icpc(&format!("{MODERN}type: multi-pass\nlimits: {{validation_passes: 3}}"), &THREE[..1]);
    folder.write(
        "p/output_validator/v.c",
        output_validator(r#"tell("nextpass.in", "1"); return got == 1 ? 42 : 43;"#),
    );
    assert!(folder.expect("-c cat -p p", "JE").contains("more than 3 passes"));
    assert!(folder.expect("-c 'echo 2' -p p", "JE").contains("an output that it rejected"));
}

#[test]
fn dialogues_have_passes_too() {
    let talking = |body: &str| {
        output_validator(body).replace(
            r#" scanf("%ld", &got);"#,
            r#" printf("%ld\n", n); fflush(stdout); scanf("%ld", &got);"#,
        )
    };
    let folder = icpc(&format!("{MODERN}type: [interactive, multi-pass]"), &[("secret/1", 5)]);
    folder.write("p/output_validator/v.c", talking(TWICE));
    folder.write("a.c", right()).expect("a.c -p p", "AC");
    folder.write("a.c", wrong_if("n == 10"));
    assert!(folder.expect("a.c -p p", "WA").starts_with("pass 2: "));

    let folder = icpc("validation: custom interactive", &[("secret/1", 5)]);
    folder.write("p/output_validators/v.c", talking("return got == 2 * n ? 42 : 43;"));
    folder.write("a.c", right()).expect("a.c -p p", "AC");
    folder.write("a.c", c_main(r#"puts("10"); return 1;"#)).expect("a.c -p p", "RE");
}

use super::*;

/// The first line of the error from parsing `text`, or from generating with it.
fn mistake(text: &str, size: u64) -> String {
    let error =
        Spec::parse("input.spec", text).and_then(|spec| spec.generate(1, size)).expect_err(text);
    error.to_string().lines().next().unwrap().replace("input.spec: ", "")
}

#[test]
fn a_mistake_is_shown_at_its_line_and_column() {
    let error =
        Spec::parse("input.spec", "n: 1..10\n\t長さ: 1..9, a[m]: 1..n\n").unwrap_err().to_string();
    let lines: Vec<&str> = error.lines().collect();
    assert!(lines[0].starts_with("input.spec: line 2, column 14: `m` is not defined"), "{error}");
    assert_eq!(lines[1..], ["   長さ: 1..9, a[m]: 1..n", "                 ^"]);
}

#[test]
fn each_mistake_says_what_to_write() {
    for (text, expected) in [
        ("", "line 1, column 1: the description is empty"),
        ("n: 1..", "line 1, column 7: expected a number or a name, found the end"),
        ("n: 9..1", "line 1, column 4: the range 9..1 is empty"),
        ("n: 1-100", "line 1, column 4: write a range with two dots"),
        ("n = 1..100", "line 1, column 1: write a variable with a colon"),
        ("1 <= n <= 9", "line 1, column 3: write a variable and its range as in n: 1..100"),
        ("n: 1..9 sortd", "line 1, column 9: expected a comma, the end of the line, or a word"),
        ("n: 1..9 connected", "line 1, column 9: `connected` does not apply to a single value"),
        ("n: 1..9\nrepeat n {\n x: 1..9", "line 2, column 10: this { is not closed"),
        ("n: 1..9 }", "line 1, column 9: this } closes nothing"),
        (
            "repeat 2 { x: 1..9 }; a[x]: 1..9",
            "line 1, column 25: `x` belongs to a block that has ended",
        ),
        ("a[3]: 1..9; x: 1..a", "line 1, column 19: `a` is an array"),
        ("x: 0.5..9; a[x]: 1..9", "line 1, column 14: a count must be an integer"),
        ("s: string(3, \"ab)", "line 1, column 14: this quotation mark is not closed"),
        ("s: string(3, \"z-a\")", "line 1, column 14: z-a runs backward"),
        ("s: pattern(\"(a*)*\")", "line 1, column 12: a part that may be empty cannot be repeated"),
        ("a[1..9]: 1..9, x: 1..9", "line 1, column 1: nothing tells where this ends"),
        (
            "repeat 1..9 { x: 1..9 }; y: 1..9",
            "line 1, column 1: when the number of lines is a range",
        ),
        ("n: 1..9, tree(n)", "line 1, column 10: a tree is several lines"),
        ("n: 1..1e99", "line 1, column 7: a number is at most 1e30"),
        ("n: 1..9 / 0", "line 1, column 11: this divides by zero"),
        ("n: 1..9 \u{1B}[2J", "line 1, column 9: `\\x1B` means nothing here"),
    ] {
        let found = mistake(text, 3);
        assert!(found.starts_with(expected), "{text}\n{found}");
    }
}

#[test]
fn one_that_cannot_be_satisfied_is_refused_where_it_fails() {
    for (text, expected) in [
        ("n: 1..9; require n > 9", "column 18: n > 9 can never hold"),
        ("t: 5..9; repeat t { n: 3..9 }; sum n <= 14", "column 36: sum n <= 14 can never hold"),
        ("n: 5..9; a[n]: 1..4 distinct", "column 10: found no input that fits: a needs"),
        (
            "n: 1..4, m: 7..9; graph(n, m) simple",
            "column 19: found no input that fits: no such graph",
        ),
        ("n: 1..9; k: n+1..n", "column 10: found no input that fits: no value is left for k"),
        (
            "n: 1..1e5; repeat n { repeat n { x, y: 1..1e9 where x < y and y < x } }",
            "found no input that fits",
        ),
        ("n: 5..1e5; repeat n distinct { x, y: 0..1 }", "too few distinct lines"),
        ("brackets(7)", "found no input that fits"),
    ] {
        for size in [3, 1000] {
            let found = mistake(text, size);
            assert!(found.contains(expected), "{text}\n{found}");
        }
    }
}

#[test]
fn one_that_passes_a_limit_is_refused_before_the_work_is_done() {
    for text in [
        "a[1e9]: 1..9",
        "repeat 1e5 { repeat 1e5 { 1 } }",
        "n: 1..1e18; string(n)",
        "n: 1..1e5; a[n][n]: 0..1",
        "n: 1..1e5; repeat n { a[n]: 0..1 }",
    ] {
        assert!(
            mistake(text, 1_000_000_000).contains("past the limit of 10 million values"),
            "{text}"
        );
    }
    assert!(mistake(&format!("n: 1..{}9", "(".repeat(10_000)), 1).contains("nest at most 40 deep"));
    assert!(
        mistake(&format!("n: 1..9; m: 1..n{}", "+n".repeat(10_000)), 1)
            .contains("at most 400 parts")
    );
    assert!(mistake(&"n: 1..9\n".repeat(501), 1).contains("at most 500 variables"));
    assert!(mistake(&"#".repeat(300_000), 1).contains("the limit of 256 KiB"));
}

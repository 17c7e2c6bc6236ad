use super::*;

fn refusal(text: &str, input: &str, spacing: Spacing) -> Option<String> {
    spec(text).validate(input.as_bytes(), spacing).err().map(|refusal| refusal.to_string())
}

#[test]
fn each_rule_accepts_one_input_and_refuses_its_neighbour() {
    let queries = "repeat 2 { one of { 1, x: 1..9; 2, l: 1..9, r: l..9 } }";
    for (text, valid, invalid, expected) in [
        (
            "n: 1..3; a[n]: 1..9",
            "2\n1 9",
            "2\n1 10",
            "line 2, column 3: a[2] is 10, which is not in 1..9",
        ),
        ("n: 1..3; a[n]: 1..9", "1\n1", "2\n1", "line 2, column 2: a has 1 item, not 2"),
        (
            "n: 1..3; a[n]: 1..9",
            "1\n1",
            "1\n1 1",
            "line 2, column 3: expected the end of the line, found \"1\"",
        ),
        ("n: 1..3; a[n]: 1..9", "1\n1", "1", "line 2: the input ends before this line"),
        ("n: 1..3", "1", "1\n1", "line 2: expected the end of the input"),
        ("n: 0..9", "0", "07", "line 1, column 1: expected an integer for n, found \"07\""),
        ("x: -1 | 2..9 odd", "-1", "4", "line 1, column 1: x is 4, which is not odd"),
        (
            "x: 0..1 decimals 2",
            "1",
            "0.125",
            "line 1, column 1: x is 0.125, which has more than 2 decimals",
        ),
        (
            "x: 0.0..0.3",
            "0.300000000000000000",
            "0.300000000000000001",
            "line 1, column 1: x is 0.300000000000000001, which is not in 0.0..0.3",
        ),
        ("a[3]: 1..9 sorted", "1 1 2", "1 2 1", "line 1, column 5: a is not sorted, at its item 3"),
        (
            "p: permutation(3)",
            "3 1 2",
            "3 1 3",
            "line 1, column 5: p is not distinct, at its item 3",
        ),
        ("repeat 3 { x: 1..9 increasing }", "1\n2\n3", "1\n2\n2", "line 3: x is not distinct"),
        (
            "repeat 2 distinct { x, y: 1..9 }",
            "1 2\n2 1",
            "1 2\n1 2",
            "line 2: this repeats an earlier line",
        ),
        (
            "s: string(2, \"aあ\")",
            "あa",
            "ab",
            "line 1, column 1: s has \"b\", which is not in its alphabet",
        ),
        ("s: string(1..3, \"a \")", " a ", "a  a", "line 1: s has 4 letters, which is not in 1..3"),
        ("s: brackets(4, \"()[]\")", "([])", "([)]", "line 1, column 1: s is not balanced"),
        (
            "s: pattern(\"(ab|a){2}c?\")",
            "aab",
            "abc",
            "line 1, column 1: s does not match its pattern",
        ),
        (
            "grid(2, 2, \".\") once \"S\"",
            "..\nS.",
            ".S\nS.",
            "line 1: the grid, which starts here, has \"S\" 2 times, not once",
        ),
        (
            "grid(2, 1..9, \".\")",
            "..\n..",
            "..\n.",
            "line 2, column 1: the grid is not as long here as on its first line",
        ),
        (
            "d[2][2]: 1..9 symmetric zero_diagonal",
            "0 5\n5 0",
            "0 5\n4 0",
            "line 1: d, which starts here, is not symmetric",
        ),
        (
            "p: parents(3)",
            "1 2",
            "3 1",
            "line 1: p is not a tree: it has a parent that does not come before its child",
        ),
        ("p: parents(3) any_order", "3 1", "3 2", "line 1: p is not a tree: it has a cycle"),
        ("tree(4)", "1 2\n2 3\n4 1", "1 2\n2 3\n3 1", "line 3: this edge closes a cycle"),
        ("graph(3, 2) simple", "1 2\n1 3", "1 2\n2 1", "line 2: this edge repeats an earlier one"),
        ("graph(3, 2) simple directed", "1 2\n2 1", "1 2\n3 3", "line 2: this edge is a loop"),
        ("graph(3, 2) connected", "1 2\n3 2", "1 2\n2 1", "line 1: the graph is not connected"),
        ("dag(3, 3)", "1 2\n2 3\n1 3", "1 2\n2 3\n3 1", "line 1: the graph has a cycle"),
        (queries, "1 5\n2 3 3", "1 5\n2 3 2", "line 2, column 5: r is 2, which is not in 3..9"),
        (queries, "1 5\n1 5", "1 5\n3 1", "line 2: this line is none of the alternatives"),
        (
            "repeat 1..2 { x: 1..9 }; 0",
            "1\n2\n0",
            "1\n2\n3\n0",
            "line 1: the repeat that starts here has 3 rounds, which is not in 1..2",
        ),
        ("x, y: 1..9 where x != y", "1 2", "2 2", "line 1: x != y does not hold"),
        (
            "repeat 2 { n: 1..9 }; sum n <= 9",
            "4\n5",
            "5\n5",
            "line 2: sum n <= 9 does not hold: it reaches 10 here",
        ),
        (
            "repeat 2 { a[2]: 1..9; sum a <= 9 }",
            "4 5\n4 5",
            "4 5\n5 5",
            "line 2: sum a <= 9 does not hold: it reaches 10 here",
        ),
    ] {
        assert_eq!(refusal(text, &format!("{valid}\n"), Spacing::Strict), None, "{text}");
        assert_eq!(
            refusal(text, &format!("{invalid}\n"), Spacing::Strict).as_deref(),
            Some(expected),
            "{text}"
        );
    }
}

#[test]
fn only_strict_reading_minds_blanks() {
    for (input, line) in [
        ("2\n1  2\n", 2),
        ("2\n1 2 \n", 2),
        (" 2\n1 2\n", 1),
        ("2\n1\t2\n", 2),
        ("2\n1 2", 2),
        ("2\n1 2\n\n", 3),
        ("0\n", 2),
    ] {
        assert_eq!(refusal("n: 0..9; a[n]: 1..9", input, Spacing::Loose), None, "{input:?}");
        let strictly = refusal("n: 0..9; a[n]: 1..9", input, Spacing::Strict).unwrap();
        assert!(strictly.starts_with(&format!("line {line}")), "{input:?}: {strictly}");
    }
}

#[test]
fn a_huge_count_in_an_input_costs_nothing() {
    for text in [
        "n: 0..1e18; a[n]: 1..9",
        "n: 0..1e18; repeat n { repeat 0 { 1 } }",
        "n: 0..1e18; graph(n, 0) connected",
    ] {
        assert!(refusal(text, "1000000000000000000\n", Spacing::Loose).is_some(), "{text}");
    }
}

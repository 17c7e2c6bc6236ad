use super::*;
use crate::model::{DiffRow, Settings};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn difference(expected: &str, actual: &str) -> Difference {
    between(expected.as_bytes(), actual.as_bytes(), &Rules::of(&Settings::default())).unwrap()
}

#[test]
fn the_sentence_names_the_place_and_both_sides() {
    let expectations = [
        ("a 12\n", "a 13\n", r#"line 1, column 4: expected "12", got "13""#),
        ("12\n", "1\n", r#"line 1, column 2: expected "12", got "1""#),
        ("1 2\n", "1\n2\n", r#"line 1, column 2: expected "2", got the end of the line"#),
        ("1\n2\n", "1\n", r#"line 2, column 1: expected "2", got the end of the output"#),
        ("1\n", "1\nx\n", r#"line 2, column 1: expected the end of the output, got "x""#),
        ("1 2\n", "1\t2\n", "line 1, column 2: expected a space, got a tab"),
        ("1\n2\n", "1\n\n2\n", r#"line 2, column 1: expected "2", got an empty line"#),
        (
            "雪 あ\n",
            "雪 い\n",
            r#"line 1, column 3: expected "あ", got "い" (U+3042 against U+3044)"#,
        ),
    ];
    for (expected, actual, sentence) in expectations {
        assert_eq!(difference(expected, actual).summary, sentence);
    }
}

#[test]
fn letters_that_look_alike_are_told_apart_in_every_mode() {
    let pairs = [
        ("Case A", "Case \u{410}", "(U+0041 against U+0410)"),
        ("-1", "\u{2212}1", "(U+002D against U+2212)"),
        ("caf\u{e9}", "cafe\u{301}", "(U+00E9 against U+0065)"),
        ("x\u{3bf}k", "x\u{43e}k", "(U+03BF against U+043E)"),
        ("ロ\u{30fc}", "ロ\u{4e00}", "(U+30FC against U+4E00)"),
    ];
    for spacing in [Spacing::Lines, Spacing::Free, Spacing::Identical] {
        for tolerance in [None, Some(Tolerance::either(1e-6))] {
            let rules = Rules { spacing, ignore_case: tolerance.is_some(), tolerance };
            for (expected, actual, note) in pairs {
                let found = between(expected.as_bytes(), actual.as_bytes(), &rules).unwrap();
                assert!(found.summary.ends_with(note), "{}", found.summary);
            }
        }
    }
}

#[test]
fn near_misses_are_named() {
    assert_eq!(
        difference("1 2", "1\n2").near_miss.as_deref(),
        Some("only spacing or line breaks differ")
    );
    assert_eq!(difference("YES", "Yes").near_miss.as_deref(), Some("only letter case differs"));
    assert_eq!(
        difference("0.3333", "0.33").near_miss.as_deref(),
        Some("only the rounding or form of numbers differs")
    );
    assert_eq!(difference("1000000", "1000001").near_miss, None);
}

#[test]
fn a_missing_line_does_not_mark_the_rest_wrong() {
    let rows = difference("a\nb\nc\nd\n", "a\nc\nd\n").rows;
    assert!(matches!(
        rows[..],
        [
            DiffRow::Same { .. },
            DiffRow::Changed { actual: None, .. },
            DiffRow::Same { .. },
            DiffRow::Same { .. }
        ]
    ));
}

#[test]
fn a_mismatch_deep_in_a_long_line_is_kept() {
    let start = "x\n".repeat(100_000) + &"7 ".repeat(100_000);
    let found = difference(&format!("{start}1 5\n"), &format!("{start}2 5\n"));
    assert_eq!(found.summary, r#"line 100001, column 200001: expected "1", got "2""#);
    assert_eq!(found.actual_lines, 100_001);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn every_mismatch_shows_a_changed_row(expected in "[ab \n\r]{0,12}", actual in "[ab \n\r]{0,12}", spacing in 0..3_usize) {
        let spacing = [Spacing::Lines, Spacing::Free, Spacing::Identical][spacing];
        let rules = Rules { spacing, ignore_case: false, tolerance: None };
        let found = between(expected.as_bytes(), actual.as_bytes(), &rules);
        prop_assert_eq!(found.is_none(), rules.accept(expected.as_bytes(), actual.as_bytes()));
        if let Some(found) = found {
            prop_assert!(found.rows.iter().any(|row| matches!(row, DiffRow::Changed { .. })), "{:?}", found);
        }
    }
}

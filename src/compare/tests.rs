use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn rules(spacing: Spacing) -> Rules {
    Rules { spacing, ignore_case: false, tolerance: None }
}

fn within(error: f64) -> Rules {
    Rules { tolerance: Some(Tolerance::either(error)), ..rules(Spacing::Lines) }
}

#[test]
fn numbers_under_a_tolerance() {
    let long = "7".repeat(5000);
    let verdicts = [
        ("0.1", "0.100001", true),
        ("0.1", "0.1000011", false),
        ("3", "2.9999999", true),
        ("1e9", "1000000900", true),
        ("1000000007", "1000000008", false),
        ("0", "-0", true),
        ("7", "+007", true),
        ("0.0", "-.0000001", true),
        ("5.", "0.5E+1", true),
        ("2.5", "nan", false),
        ("nan", "nan", true),
        ("inf", "1e999", false),
        ("1e999", "2e999", false),
        ("16.0", "0x10", false),
        ("0.0", ".", false),
        ("1.0", "1.0x", false),
        ("1.0", "1e", false),
        ("0.0", "", false),
        (&format!("{long}1"), &format!("{long}2"), false),
        (&long, &format!("0{long}"), true),
        ("0.7777778", &format!("0.{long}"), true),
    ];
    for (expected, actual, accepted) in verdicts {
        let result = within(1e-6).accept(expected.as_bytes(), actual.as_bytes());
        assert_eq!(result, accepted, "{expected:.20} against {actual:.20}");
    }
}

#[test]
fn the_mismatch_is_located_in_each_text() {
    let found = first_mismatch(&b"1\n22 34\n"[..], &b"1  \n22 35\n"[..], &rules(Spacing::Lines));
    assert_eq!(found.unwrap(), Some(Mismatch { expected: 6, actual: 8 }));
}

/// Hands out a few bytes at a time, to put buffer boundaries everywhere.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let length = self.1.min(target.len());
        self.0.read(&mut target[..length])
    }
}

/// The rules restated on whole texts.
fn model_accepts(expected: &str, actual: &str, rules: &Rules) -> bool {
    let pieces = |text: &str| -> Vec<String> {
        let text = match rules.spacing {
            Spacing::Identical => text.to_owned(),
            Spacing::Free => text.split_whitespace().collect::<Vec<_>>().join(" "),
            Spacing::WordsOfLines | Spacing::WordsOfFilledLines => {
                let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
                let mut lines: Vec<String> = text.trim_end().split('\n').map(words).collect();
                lines.retain(|line| rules.spacing == Spacing::WordsOfLines || !line.is_empty());
                lines.join("\n")
            }
            Spacing::TrimmedLines => {
                text.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
            }
            Spacing::Lines => {
                text.trim_end().split('\n').map(str::trim_end).collect::<Vec<_>>().join("\n")
            }
        };
        let text = if rules.ignore_case { text.to_ascii_lowercase() } else { text };
        let runs = text.as_bytes().chunk_by(|&a, &b| is_space(a) == is_space(b));
        runs.map(|run| String::from_utf8(run.to_vec()).unwrap()).collect()
    };
    let close = |expected: &str, actual: &str| match rules.tolerance {
        None => false,
        Some(tolerance) => match (expected.parse::<i128>(), actual.parse::<i128>()) {
            (Ok(expected), Ok(actual)) => expected == actual,
            _ => match (expected.parse::<f64>(), actual.parse::<f64>()) {
                (Ok(e), Ok(a)) => (e - a).abs() <= tolerance.absolute * e.abs().max(1.0),
                _ => false,
            },
        },
    };
    let expected = pieces(expected);
    let actual = pieces(actual);
    expected.len() == actual.len()
        && expected.iter().zip(&actual).all(|(e, a)| e == a || close(e, a))
}

fn any_rules() -> impl Strategy<Value = Rules> {
    let layouts = prop::sample::select(vec![
        Spacing::Lines,
        Spacing::Free,
        Spacing::Identical,
        Spacing::WordsOfLines,
        Spacing::WordsOfFilledLines,
    ]);
    (layouts, any::<bool>(), any::<bool>()).prop_map(|(spacing, ignore_case, tolerant)| Rules {
        spacing,
        ignore_case,
        tolerance: tolerant.then_some(Tolerance::either(0.0371)),
    })
}

/// Two texts that mostly agree, so that both verdicts are common.
fn similar_texts() -> impl Strategy<Value = (String, String)> {
    let piece = || {
        prop::sample::select(vec![
            "", " ", " ", "\n", "\n", "\t", "\r", "a", "A", "0", "1", ".", "-", "@", "`",
        ])
    };
    prop::collection::vec((piece(), piece(), 0..7), 0..14).prop_map(|pieces| {
        let expected = pieces.iter().map(|piece| piece.0).collect();
        let actual =
            pieces.iter().map(|piece| if piece.2 == 0 { piece.1 } else { piece.0 }).collect();
        (expected, actual)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(2013),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn streaming_agrees_with_the_model(
        (expected, actual) in similar_texts(),
        rules in any_rules(),
        sizes in (1..6_usize, 1..6_usize),
    ) {
        let whole = first_mismatch(expected.as_bytes(), actual.as_bytes(), &rules).unwrap();
        prop_assert_eq!(whole.is_none(), model_accepts(&expected, &actual, &rules));
let expected = Trickle(expected.as_bytes(), sizes.0);
let actual = Trickle(actual.as_bytes(), sizes.1);
        prop_assert_eq!(first_mismatch(expected, actual, &rules).unwrap(), whole);
    }
}

#[test]
fn trimmed_lines_agree_with_trimming_each_line_and_the_whole() {
    let rules = Rules { spacing: Spacing::TrimmedLines, ignore_case: false, tolerance: None };
    // Every text of up to five characters over a letter, a space and a line end.
    let spell = |length: u32, number: usize| -> String {
        (0..length).map(|place| ['a', ' ', '\n'][number / 3_usize.pow(place) % 3]).collect()
    };
    let texts: Vec<String> = (0..=5)
        .flat_map(|length| (0..3_usize.pow(length)).map(move |number| spell(length, number)))
        .collect();
    for expected in &texts {
        for actual in &texts {
            let is_accepted = rules.accept(expected.as_bytes(), actual.as_bytes());
            assert_eq!(
                is_accepted,
                model_accepts(expected, actual, &rules),
                "{expected:?} {actual:?}"
            );
        }
    }
}

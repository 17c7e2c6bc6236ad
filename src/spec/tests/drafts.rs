use super::*;
use crate::spec::Purpose;

const SHOWING: Purpose = Purpose::Showing { largest_size: 100 };

fn draft(samples: &[&str]) -> String {
    let samples: Vec<&[u8]> = samples.iter().map(|sample| sample.as_bytes()).collect();
    Spec::draft(&samples, SHOWING).unwrap().text().to_owned()
}

#[test]
fn the_example_at_the_top_of_the_module_is_true() {
    assert_eq!(
        draft(&["4 2\n70 5 9 5\n1 2\n4 2\n2 3\n1 4\n2 2\n", "3 1\n8 81 20\n3 1\n2 3\n2 3\n"]),
        "n: 1..100, m: 1..100\na[n]: 1..100\ntree(n)\nrepeat m { x: 1..n, y: 1..n where x <= y }\n"
    );
}

#[test]
fn samples_give_round_ranges_and_only_what_is_telling() {
    for (sample, expected) in [
        (
            "2\n3\n5 -70 12\n4\n1 1 2000 8\n",
            "t: 1..10\nrepeat t {\n  n: 1..100\n  a[n]: -1e4..1e4\n}\n",
        ),
        ("2 3\n40 50 60\n", "x: 1..100, n: 1..100 where x <= n\na[n]: 1..100\n"),
        ("5\n3 1 5 2 4\n", "n: 1..100\na: permutation(n)\n"),
        ("2 4\nS..#\n.#.G\n", "n: 1..100, m: 1..100\ngrid(n, m, \"#.GS\") once \"GS\"\n"),
        ("6\n(())()\n", "n: 1..100\ns: string(n, \"()\") balanced\n"),
        (
            "4\npush 17\npush 30\npop\npop\n",
            "n: 1..100\nrepeat n {\n  one of {\n    \"push\", x: 1..100\n    \"pop\"\n  }\n}\n",
        ),
    ] {
        assert_eq!(draft(&[sample]), expected);
    }
}

#[test]
fn a_draft_of_each_example_accepts_all_that_it_was_drafted_from() {
    for example in examples() {
        let inputs: Vec<String> = (1..=4).map(|seed| generated(&example, seed, seed + 2)).collect();
        let inputs: Vec<&[u8]> = inputs.iter().map(String::as_bytes).collect();
        for purpose in [Purpose::Shrinking, SHOWING] {
            let draft = Spec::draft(&inputs, purpose).unwrap();
            for input in &inputs {
                let checked = draft.validate(input, Spacing::Strict);
                assert!(
                    checked.is_ok(),
                    "{}\n{}\n{}{checked:?}",
                    example.text(),
                    draft.text(),
                    input.escape_ascii()
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_bytes_have_a_draft(input in proptest::string::bytes_regex(r#"(?-u)([0-3]|-1|1\.5|ab|\xFF|\xC3\xA9|[-"\\\[\]^\r\t]| | |\n|\n){0,24}"#).unwrap()) {
        prop_assert!(Spec::draft(&[&input], Purpose::Shrinking).is_some());
    }
}

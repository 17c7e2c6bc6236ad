//! Shrinks by a description, which must accept every candidate.

use super::{Candidates, Oracle, Result};
use crate::spec::tests::{any_description, examples, generated, seeded, spec};
use crate::spec::{Spacing, Spec};
use crate::stress::shrink::shrink_by;
use proptest::prelude::*;

struct Checked<'a, F> {
    spec: &'a Spec,
    fails: F,
    best: Vec<u8>,
}

impl<F: Fn(&str) -> bool> Oracle for Checked<'_, F> {
    fn first_failing(&mut self, count: usize, candidates: &Candidates) -> Result<Option<usize>> {
        for (index, input) in (0..count).filter_map(|index| Some((index, candidates(index)?))) {
            let text = String::from_utf8(input).unwrap();
            let checked = self.spec.validate(text.as_bytes(), Spacing::Strict);
            assert!(checked.is_ok(), "{}\n{text}{checked:?}", self.spec.text());
            if (self.fails)(&text) {
                self.best = text.into();
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

fn shrunk(spec: &Spec, input: &str, fails: impl Fn(&str) -> bool) -> String {
    let mut oracle = Checked { spec, fails, best: input.into() };
    shrink_by(spec, input.as_bytes(), &mut oracle).unwrap();
    String::from_utf8(oracle.best).unwrap()
}

fn rows(input: &str) -> Vec<Vec<i64>> {
    input
        .lines()
        .map(|line| line.split_whitespace().map(|word| word.parse().unwrap()).collect())
        .collect()
}

#[test]
fn the_example_at_the_top_of_the_module_is_true() {
    let has_equal_neighbours = |input: &str| {
        let rows = rows(input);
        rows[2..].iter().any(|edge| rows[1][edge[0] as usize - 1] == rows[1][edge[1] as usize - 1])
    };
    let spec = spec("n: 1..100; a[n]: 1..1e9; tree(n)");
    assert_eq!(
        shrunk(&spec, "4\n70 52 52 9\n1 2\n2 3\n3 4\n", has_equal_neighbours),
        "2\n1 1\n1 2\n"
    );
}

#[test]
fn values_become_as_plain_as_their_ranges_allow() {
    let descends = |input: &str| {
        rows(input)[1].windows(3).any(|three| three[0] > three[1] && three[1] > three[2])
    };
    let input = "5\n485029 900001 700000 485028 485027\n";
    for (range, expected) in
        [("1..1e6", "3 2 1"), ("-1e6..1e6 distinct", "2 1 0"), ("1000..1e6", "1002 1001 1000")]
    {
        assert_eq!(
            shrunk(&spec(&format!("n: 1..9; a[n]: {range}")), input, descends),
            format!("3\n{expected}\n")
        );
    }
    // With no description, and only this input to learn from.
    let mut oracle =
        Checked { spec: &spec("n: 1..9; a[n]: 1..1e6"), fails: descends, best: Vec::new() };
    super::shrink(input.as_bytes(), &[], false, &mut oracle).unwrap();
    assert_eq!(oracle.best, b"3\n3 2 1\n");
}

#[test]
fn every_example_shrinks_to_about_its_smallest_input() {
    for spec in examples() {
        let smallest = (1..=20).map(|seed| generated(&spec, seed, 1).len()).min().unwrap();
        for seed in [2, 3] {
            let best = shrunk(&spec, &generated(&spec, seed, 14), |_| true);
            assert!(best.len() <= smallest + smallest / 2, "{}\n{best}", spec.text());
        }
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn every_candidate_is_valid_whatever_the_description(text in any_description(), seed: u64, modulus in 1..4_usize) {
        let Ok(spec) = Spec::parse("input.spec", &text) else { return Ok(()) };
        let Ok(input) = spec.generate(seed, 5) else { return Ok(()) };
        let input = String::from_utf8(input).unwrap();
        let checksum = |text: &str| text.bytes().map(usize::from).sum::<usize>() % modulus;
        let best = shrunk(&spec, &input, |candidate| checksum(candidate) == checksum(&input));
        prop_assert!(best.len() <= input.len() && checksum(&best) == checksum(&input));
    }
}

//! Shrinks inputs of many forms with no validator. The forms' real rules are known only to the
//! test, which fails if the shrinker so much as tries an input that breaks them.

mod described;
mod graphs;
mod lists;
mod oddities;
mod queries;
mod texts;

use super::{Candidates, Oracle, shrink};
use crate::error::Result;
use lists::{counted, has_pair};
use std::collections::HashSet;

pub struct Random(u64);

impl Random {
    fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + ((self.0 >> 20) % (high - low + 1) as u64) as i64
    }

    fn list(&mut self, length: i64, low: i64, high: i64) -> Vec<i64> {
        (0..length).map(|_| self.between(low, high)).collect()
    }

    fn word(&mut self, length: i64, alphabet: &str) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        (0..length).map(|_| letters[self.between(0, letters.len() as i64 - 1) as usize]).collect()
    }

    fn permutation(&mut self, length: i64) -> Vec<i64> {
        let mut items: Vec<i64> = (1..=length).collect();
        (1..length).for_each(|last| items.swap(last as usize, self.between(0, last) as usize));
        items
    }

    fn lines(&mut self, count: i64, mut line: impl FnMut(&mut Self) -> String) -> String {
        (0..count).map(|_| line(self)).collect()
    }
}

fn line(numbers: &[i64]) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n"
}

/// A strict reader: `None` means that the input is invalid.
pub struct Input<'a>(std::str::Lines<'a>);

impl<'a> Input<'a> {
    fn text(&mut self) -> Option<&'a str> {
        self.0.next()
    }

    fn any(&mut self) -> Option<Vec<i64>> {
        self.text()?.split_whitespace().map(|word| word.parse().ok()).collect()
    }

    fn record<const N: usize>(&mut self) -> Option<[i64; N]> {
        self.any()?.try_into().ok()
    }

    fn list(&mut self, length: i64, low: i64, high: i64) -> Option<Vec<i64>> {
        let fits = |list: &Vec<i64>| list.iter().all(|number| (low..=high).contains(number));
        self.any().filter(|list| list.len() as i64 == length && fits(list))
    }

    fn word(&mut self, length: i64) -> Option<&'a str> {
        self.text().filter(|word| word.chars().count() as i64 == length)
    }

    /// Whether any of `count` parts fails. All are read.
    fn any_of(
        &mut self,
        count: i64,
        mut part: impl FnMut(&mut Self) -> Option<bool>,
    ) -> Option<bool> {
        (0..count).try_fold(false, |fails, _| Some(part(self)? | fails))
    }
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// Whether an input fails, or `None` if it is invalid.
type Rules = fn(&mut Input) -> Option<bool>;
type Generator = fn(&mut Random, i64) -> String;

fn judge(rules: Rules, text: &str) -> Option<bool> {
    let mut input = Input(text.lines());
    rules(&mut input).filter(|_| input.text().is_none())
}

struct Model {
    rules: Rules,
    is_validated: bool,
    best: String,
}

impl Oracle for Model {
    fn first_failing(&mut self, count: usize, candidates: &Candidates) -> Result<Option<usize>> {
        for (index, bytes) in (0..count).filter_map(|index| Some((index, candidates(index)?))) {
            let text = String::from_utf8(bytes).expect("no character is cut in two");
            let verdict = judge(self.rules, &text);
            assert!(
                self.is_validated || verdict.is_some(),
                "invalid:\n{text}\nfrom:\n{}",
                self.best
            );

            if verdict == Some(true) {
                self.best = text;
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

/// How the examples come about.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Source {
    Sized,
    /// The generator ignores the size that it is asked for.
    AlwaysLarge,
    /// There is no generator, only a few samples.
    Samples,
}

const LARGE: i64 = 30;

fn shrunk(
    generator: Generator,
    rules: Rules,
    source: Source,
    is_validated: bool,
    seed: u64,
) -> String {
    let mut random = Random(seed);
    let size = |index: i64| {
        if source == Source::AlwaysLarge { LARGE } else { 1 + (index * 3 + index / 4 + 2) % 12 }
    };
    let count = if source == Source::Samples { 2 } else { 48 };
    let examples: Vec<Vec<u8>> =
        (0..count).map(|index| generator(&mut random, size(index)).into()).collect();
    let mut inputs = (0..10_000).map(|_| generator(&mut random, LARGE));
    let best =
        inputs.find(|input| judge(rules, input).expect("a valid input")).expect("a failing input");
    println!("{source:?}, validated {is_validated}, seed {seed}");
    let mut model = Model { rules, is_validated, best: best.clone() };
    shrink(best.as_bytes(), &examples, is_validated, &mut model).unwrap();
    model.best
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SHRINK_SEEDS").ok().and_then(|count| count.parse().ok()).unwrap_or(1)
}

/// Every way of shrinking ends with at most `most_bytes`.
#[track_caller]
fn check(most_bytes: usize, generator: Generator, rules: Rules) {
    check_from(
        &[Source::Sized, Source::AlwaysLarge, Source::Samples],
        most_bytes,
        generator,
        rules,
    );
}

#[track_caller]
fn check_from(sources: &[Source], most_bytes: usize, generator: Generator, rules: Rules) {
    for seed in seeds() {
        for (source, is_validated) in
            sources.iter().map(|&source| (source, false)).chain([(sources[0], true)])
        {
            let best = shrunk(generator, rules, source, is_validated, seed);
            // Few examples span a narrow range of values, and have more in common by chance.
            let most_bytes = most_bytes * if source == Source::Samples { 2 } else { 1 };
            assert!(
                best.len() <= most_bytes,
                "{source:?}, validated {is_validated}, seed {seed}:\n{best}"
            );
        }
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 150,
        rng_seed: proptest::test_runner::RngSeed::Fixed(8),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_text_shrinks_and_still_fails(
        texts in proptest::collection::vec("([0-4]|[0-4]|-1|1\\.5|ab|é|9223372036854775807|-9223372036854775808| | | |\n|\n){0,30}", 1..4),
        is_validated: bool,
    ) {
        let rules: Rules = |input| Some(input.0.by_ref().filter(|line| line.contains('3')).count() > 0);
        let best = format!("{}3", texts[0]);
        let examples: Vec<Vec<u8>> = texts[1..].iter().map(|text| text.clone().into()).collect();
        let mut model = Model { rules, is_validated, best: best.clone() };
        shrink(best.as_bytes(), &examples, is_validated, &mut model).unwrap();
        assert!(model.best.contains('3') && model.best.len() <= best.len());
        assert!(!is_validated || model.best.trim().len() <= 2, "{:?}", model.best);
    }
}

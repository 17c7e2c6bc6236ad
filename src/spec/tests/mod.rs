//! The language's promises: what it generates it accepts, and what is wrong it names.

mod drafts;
mod generating;
mod mistakes;
mod reading;

use super::{Spacing, Spec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub fn spec(text: &str) -> Spec {
    Spec::parse("input.spec", text).unwrap_or_else(|error| panic!("{error}"))
}

pub fn examples() -> impl Iterator<Item = Spec> {
    include_str!("examples.spec").split("\n\n").map(spec)
}

pub fn generated(spec: &Spec, seed: u64, size: u64) -> String {
    let input = spec
        .generate(seed, size)
        .unwrap_or_else(|error| panic!("seed {seed}, size {size}: {error}"));
    String::from_utf8(input).unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() }
}

/// Descriptions that are well formed, and often strange or impossible.
pub fn any_description() -> impl Strategy<Value = String> {
    const COUNT: &str = r"(n|m|n - 1|m \+ 1|2n|n \* m|n / 2|[0-3])";
    const RANGE: &str =
        r"(0|1|-3|m|n)\.\.(1|5|n|n - 1|m|1e18|2\.5)( distinct| sorted| decreasing| odd| nonzero)?";
    let item = format!(
        r#"(x: {RANGE}|a\[{COUNT}\]: {RANGE}|7|"go"|c: "L" \| "RR"|permutation\({COUNT}\)|parents\({COUNT}\)( any_order| root 0)?|string\(({COUNT}|0\.\.n), "(ab|a b|\(\)x)"\)( sorted| balanced| once "S")?|brackets\({COUNT}\))"#
    );
    let line = format!(
        r#"({item}(, {item})?|blank|b\[0\.\.m\]: {RANGE}|b\[{COUNT}\]\[{COUNT}\]: {RANGE}( symmetric)?|grid\({COUNT}, ({COUNT}|1\.\.3), "01"\)( symmetric| once "S")?|tree\({COUNT}\)|graph\({COUNT}, {COUNT}\)( simple| connected| directed| acyclic| ordered){{0,3}}|require n (<|!=|=) m)"#
    );
    let statement = format!(
        r"({line}|{line}|repeat {COUNT}( distinct)? \{{ (n: 0\.\.4; )?{line} \}}|one of \{{ {line}; {line} \}}|repeat 0\.\.3 \{{ {line} \}}; 0)"
    );
    proptest::string::string_regex(&format!(
        r"n: [0-2]\.\.[2-7], m: (0|1|n)\.\.(7|n)(\n{statement}){{1,3}}(\nsum n <= [3-9])?"
    ))
    .unwrap()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn whatever_is_generated_is_read_back_as_it_was(text in any_description(), seed: u64, size in 1..9_u64) {
        let Ok(spec) = Spec::parse("input.spec", &text) else { return Ok(()) };
        let Ok(input) = spec.generate(seed, size) else { return Ok(()) };
        prop_assert!(spec.validate(&input, Spacing::Strict).is_ok());
        prop_assert_eq!(spec.read(&input).unwrap().document.render(), input);
    }

    #[test]
    fn a_damaged_description_is_refused_with_a_place_or_still_works(
        example in 0..examples().count(),
        position: proptest::sample::Index,
        removed in 0..4_usize,
        inserted in r#"[-0-9nm.,:;|(){}\[\]"^*/ \n≤é]{0,3}"#,
    ) {
        let mut characters: Vec<char> = examples().nth(example).unwrap().text().chars().collect();
        let start = position.index(characters.len());
        characters.splice(start..characters.len().min(start + removed), inserted.chars());
        let text: String = characters.into_iter().collect();
        match Spec::parse("input.spec", &text).and_then(|spec| Ok((spec.generate(1, 3)?, spec))) {
            Ok((input, spec)) => prop_assert!(spec.validate(&input, Spacing::Strict).is_ok()),
            Err(error) => prop_assert!(error.to_string().starts_with("input.spec: line "), "{error}"),
        }
    }
}

//! Reads an input on stdin, and exits with 0 only if it keeps the statement's promises.

use std::ops::RangeInclusive;

fn number(word: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
    let value = word.parse().ok().filter(|value| range.contains(value));
    value.ok_or(format!("{word} is not a number in {range:?}"))
}

fn main() -> Result<(), String> {
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string())?;
    let [first, second, ""] = input.split('\n').collect::<Vec<_>>()[..] else {
        return Err("there must be two lines".into());
    };
    if second.split(' ').count() != number(first, 1..=100_000)? {
        return Err(format!("there must be {first} numbers"));
    }
    second.split(' ').try_for_each(|word| number(word, 0..=1_000_000_000).map(drop))
}

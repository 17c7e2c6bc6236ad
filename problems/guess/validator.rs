//! Accepts one line: N, then a number from 1 to N.

#[path = "../kit/reader.rs"]
mod reader;

fn main() {
    let mut input = reader::Reader::from_stdin();
    let numbers = input.integers(2, 1..=1_000_000_000_000_000_000);
    input.require(numbers[1] <= numbers[0], "expected a number of at most N");
    input.end();
}

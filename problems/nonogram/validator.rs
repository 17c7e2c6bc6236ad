//! Accepts one line holding `n`, from 5 to 50, and `n * n` cells of 0 or 1.

#[path = "../kit/reader.rs"]
mod reader;

fn main() {
    let mut input = reader::Reader::from_stdin();
    let numbers = input.integer_list(0..=50);
    let (side, cells) = (numbers[0], &numbers[1..]);
    input.require(side >= 5, "n must be at least 5");
    input.require(cells.len() as i64 == side * side, "expected n * n cells");
    input.require(cells.iter().all(|&cell| cell <= 1), "a cell must be 0 or 1");
    input.end();
}

//! Accepts exactly the inputs that the statement of Battleship allows.

#[path = "../kit/reader.rs"]
mod reader;

fn main() {
    let mut input = reader::Reader::from_stdin();
    let size = input.integer(1..=1000);
    for _ in 0..2 {
        let total: i64 = input.integers(size as usize, 0..=size).iter().sum();
        input.require(total == size * size / 2, "the counts must add up to floor(N * N / 2)");
    }
    input.end();
}

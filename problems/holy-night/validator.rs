//! Accepts a board of at most 6 x 6 letters and an automaton of at most 50 states.

#[path = "../kit/reader.rs"]
mod reader;

fn main() {
    let mut input = reader::Reader::from_stdin();
    let sides = input.integers(2, 1..=6);
    input.grid(sides[0] as usize, sides[1] as usize, "クリスマ");
    let state_count = input.integer(1..=50);
    for _ in 0..state_count {
        let state = input.integers(5, 0..=state_count);
        input.require(state[4] <= 1, "the accepting flag must be 0 or 1");
    }
    input.end();
}

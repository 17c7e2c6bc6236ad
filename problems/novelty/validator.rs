//! Accepts exactly the inputs that the statement of Novelty allows.

#[path = "../kit/reader.rs"]
mod reader;

fn main() {
    let mut input = reader::Reader::from_stdin();
    let sides = input.integers(2, 1..=50);
    let grid = input.grid(sides[0] as usize, sides[1] as usize, "#.");
    input.require(grid.concat().contains(&'#'), "there must be at least one block");
    input.end();
}

//! Accepts exactly the inputs that the statement of Solitude allows.

#[path = "../kit/reader.rs"]
mod reader;

fn holds_every_number(line: impl Iterator<Item = i64>, size: usize) -> bool {
    let mut present = vec![false; size];
    line.for_each(|number| present[number as usize] = true);
    !present[1..].contains(&false)
}

fn main() {
    let mut input = reader::Reader::from_stdin();
    let size = input.integer(2..=1000) as usize;
    let mut board = Vec::new();
    for _ in 0..size {
        let row = input.integers(size, 1..=size as i64 - 1);
        input.require(holds_every_number(row.iter().copied(), size), "the row lacks a number");
        board.push(row);
    }
    input.end();
    for column in 0..size {
        if !holds_every_number(board.iter().map(|row| row[column]), size) {
            reader::reject(format!("column {} lacks a number", column + 1));
        }
    }
}

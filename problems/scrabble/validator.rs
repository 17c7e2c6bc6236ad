//! Accepts exactly two lines of at most 1000 printable ASCII characters each.

#[path = "../kit/reader.rs"]
mod reader;

fn main() {
    let mut input = reader::Reader::from_stdin();
    for _ in 0..2 {
        let word = input.line();
        let printable = word.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        input.require(printable, "expected printable ASCII characters");
        input.require(word.len() <= 1000, "expected at most 1000 characters");
    }
    input.end();
}

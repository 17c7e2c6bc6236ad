//! Accepts a number of turns and 1 to 100 rows of 1 to 100 short tokens, not all of them gaps.

#[path = "../kit/reader.rs"]
mod reader;

fn main() {
    let mut input = reader::Reader::from_stdin();
    input.integer(0..=7);
    let mut has_text = false;
    for _ in 0..input.integer(1..=100) {
        let row = input.line();
        input.require(row.split(' ').count() <= 100, "expected at most 100 tokens");
        for token in row.split(' ') {
            input.require((1..=10).contains(&token.len()), "a token has 1 to 10 characters");
            let printable = token.bytes().all(|byte| byte.is_ascii_graphic());
            input.require(printable, "expected printable ASCII characters");
            has_text |= token != "NIL";
        }
    }
    input.require(has_text, "every token is NIL");
    input.end();
}

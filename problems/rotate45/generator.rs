//! Prints a random turn of up to `SIZE + 1` rows of up to `SIZE + 1` tokens.
//!
//! Shapes: `full` (the largest square, no gaps), `ragged` (rows of any length, some gaps),
//! `sparse` (mostly gaps) and `words` (like `ragged`, with long tokens and lookalikes of `NIL`).

#[path = "../kit/random.rs"]
mod random;

use random::{Random, Request};

const SHAPES: [&str; 4] = ["full", "ragged", "sparse", "words"];
const LOOKALIKES: [&str; 8] = ["nil", "Nil", "NILL", "NI", "(NIL)", "007", "-0", "1.50"];

/// A token that is not a gap.
fn text(random: &mut Random, shape: &str) -> String {
    if shape != "words" {
        return char::from(b'a' + random.below(26) as u8).to_string();
    }
    let length = random.between(1, 10);
    let word: String = (0..length).map(|_| char::from(random.between(33, 126) as u8)).collect();
    if word == "NIL" || random.chance(25) { random.pick(&LOOKALIKES).to_string() } else { word }
}

fn main() {
    let Request { mut random, size, shape } = Request::from_arguments();
    let shape = shape.unwrap_or_else(|| random.pick(&SHAPES).to_string());
    let longest = size.min(99) + 1;
    let (shortest, gap_percent) = match shape.as_str() {
        "full" => (longest, 0),
        "ragged" | "words" => (1, 20),
        "sparse" => (1, 75),
        _ => {
            eprintln!("SHAPE is one of {}", SHAPES.join(", "));
            std::process::exit(2);
        }
    };
    let row_count = random.between(shortest, longest);
    // One row is sure to hold some text, as the limits demand.
    let row_with_text = random.below(row_count);
    println!("{}\n{row_count}", random.below(8));
    for row in 0..row_count {
        let mut tokens = vec!["NIL".to_string(); random.between(shortest, longest)];
        let sure_index = random.below(tokens.len());
        for (index, token) in tokens.iter_mut().enumerate() {
            if (row, index) == (row_with_text, sure_index) || !random.chance(gap_percent) {
                *token = text(&mut random, &shape);
            }
        }
        println!("{}", tokens.join(" "));
    }
}

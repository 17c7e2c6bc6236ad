//! Prints two words of up to `8 * SIZE` characters.
//!
//! Shapes: `letters`, `printable`, `phrases` (many blanks), `costly` (high scores) and `anagrams`
//! (a tie in which order and case differ).

#[path = "../kit/random.rs"]
mod random;

use random::{Random, Request};

const SHAPES: [&str; 5] = ["letters", "printable", "phrases", "costly", "anagrams"];

fn word(random: &mut Random, alphabet: &[u8], longest: usize) -> Vec<u8> {
    let length = random.between(0, longest);
    (0..length).map(|_| *random.pick(alphabet)).collect()
}

fn anagram(random: &mut Random, word: &[u8]) -> Vec<u8> {
    let mut anagram = word.to_ascii_lowercase();
    let capitals = random.between(0, anagram.len());
    anagram[..capitals].make_ascii_uppercase();
    random.shuffle(&mut anagram);
    anagram
}

fn main() {
    let Request { mut random, size, shape } = Request::from_arguments();
    let shape = shape.unwrap_or_else(|| random.pick(&SHAPES).to_string());
    let alphabet: Vec<u8> = match shape.as_str() {
        "letters" => (b'A'..=b'Z').chain(b'a'..=b'z').collect(),
        "printable" | "anagrams" => (b' '..=b'~').collect(),
        "phrases" => b"   aDmFkXz@[`{".to_vec(),
        "costly" => b"JQXZjqxz".to_vec(),
        _ => {
            eprintln!("SHAPE is one of {}", SHAPES.join(", "));
            std::process::exit(2);
        }
    };
    let longest = size.saturating_mul(8).min(1000);
    let first = word(&mut random, &alphabet, longest);
    let second = match shape.as_str() {
        "anagrams" => anagram(&mut random, &first),
        _ => word(&mut random, &alphabet, longest),
    };
    for word in [first, second] {
        println!("{}", String::from_utf8_lossy(&word));
    }
}

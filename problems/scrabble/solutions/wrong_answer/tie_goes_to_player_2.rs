//! Awards a tie to player 2.

const VALUES: [u32; 26] =
    [1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 10, 1, 1, 1, 1, 4, 4, 8, 4, 10];

fn score(word: &str) -> u32 {
    word.bytes()
        .filter(u8::is_ascii_alphabetic)
        .map(|letter| VALUES[usize::from(letter.to_ascii_lowercase() - b'a')])
        .sum()
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut scores = text.lines().map(score);
    let first = scores.next().unwrap_or(0);
    let second = scores.next().unwrap_or(0);
    print!("Player 1: Player 2: ");
    println!("Player {} wins!", if first > second { 1 } else { 2 });
}

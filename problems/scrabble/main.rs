//! Scrabble: fold each letter to one case, look its value up in a table and compare the two sums.
//! Linear in the length of the words.

use std::cmp::Ordering;
use std::error::Error;
use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAX_WORD_LENGTH: usize = 1000;

/// The values of A to Z.
const LETTER_VALUES: [u32; 26] =
    [1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 10, 1, 1, 1, 1, 4, 4, 8, 4, 10];

fn score(word: &[u8]) -> u32 {
    word.iter()
        .filter(|character| character.is_ascii_alphabetic())
        .map(|letter| LETTER_VALUES[usize::from(letter.to_ascii_uppercase() - b'A')])
        .sum()
}

/// Prompts for one line and returns it without its line ending.
fn ask_word(player: u8) -> Result<Vec<u8>> {
    let mut stdout = io::stdout();
    write!(stdout, "Player {player}: ")?;
    // No newline follows the prompt, so it would otherwise wait in the buffer.
    stdout.flush()?;

    let longest_line = (MAX_WORD_LENGTH + "\r\n".len()) as u64;
    let mut line = Vec::new();
    if io::stdin().lock().take(longest_line).read_until(b'\n', &mut line)? == 0 {
        return Err(format!("the input ends before the word of player {player}").into());
    }
    let word = line.strip_suffix(b"\n").unwrap_or(&line);
    let word = word.strip_suffix(b"\r").unwrap_or(word);
    if word.len() > MAX_WORD_LENGTH {
        return Err(format!("a word may have at most {MAX_WORD_LENGTH} characters").into());
    }
    if !word.iter().all(|byte| (b' '..=b'~').contains(byte)) {
        return Err("a word may hold only printable ASCII characters".into());
    }
    Ok(word.to_vec())
}

fn run() -> Result<()> {
    let first = score(&ask_word(1)?);
    let second = score(&ask_word(2)?);
    let outcome = match first.cmp(&second) {
        Ordering::Greater => "Player 1 wins!",
        Ordering::Less => "Player 2 wins!",
        Ordering::Equal => "Tie!",
    };
    Ok(writeln!(io::stdout(), "{outcome}")?)
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // Unlike `eprintln!`, this cannot panic when stderr is closed too.
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}

//! The jury's side, under testlib's convention: the case is the file named first, the solution is
//! on stdin and stdout, words go to stderr, and the exit status is the verdict.

use std::cmp::Ordering;
use std::process::exit;

const ACCEPTED: i32 = 0;
const WRONG_ANSWER: i32 = 1;
const JURY_FAILURE: i32 = 3;

fn finish(status: i32, words: &str) -> ! {
    eprintln!("{words}");
    exit(status)
}

fn read_case() -> Option<(u64, u64)> {
    let text = std::fs::read_to_string(std::env::args().nth(1)?).ok()?;
    let mut numbers = text.split_whitespace().map(|word| word.parse().ok());
    Some((numbers.next()??, numbers.next()??))
}

fn main() {
    let (limit, secret) =
        read_case().unwrap_or_else(|| finish(JURY_FAILURE, "cannot read the case"));
    let allowed = u64::BITS - limit.leading_zeros();
    // Rust flushes stdout at the end of each line.
    println!("{limit}");
    let mut lines =
        std::io::stdin().lines().map_while(Result::ok).filter(|line| !line.trim().is_empty());
    for used in 1..=allowed {
        let line =
            lines.next().unwrap_or_else(|| finish(WRONG_ANSWER, "ended before finding the number"));
        let Some(guess) =
            line.trim().parse::<u64>().ok().filter(|guess| (1..=limit).contains(guess))
        else {
            finish(WRONG_ANSWER, &format!("guess {used} is not a number from 1 to {limit}"));
        };
        match secret.cmp(&guess) {
            Ordering::Greater => println!("higher"),
            Ordering::Less => println!("lower"),
            Ordering::Equal => {
                println!("correct");
                if lines.next().is_some() {
                    finish(WRONG_ANSWER, "printed more after finding the number");
                }
                finish(ACCEPTED, &format!("found by guess {used} of {allowed}"));
            }
        }
    }
    finish(WRONG_ANSWER, &format!("not found in {allowed} guesses"));
}

//! `interactor INPUT OUTPUT ANSWER` talks with the solution on stdin and stdout. It exits with 0 to
//! accept, and with 1 to reject. What it prints on stderr is shown with the verdict.

use std::process::ExitCode;

fn main() -> ExitCode {
    let path = std::env::args().nth(1).expect("the input's file name");
    let input = std::fs::read_to_string(path).expect("a readable input");
    let numbers = input.split_whitespace().skip(1).map(|word| word.parse::<u64>());
    let wanted: u64 = numbers.sum::<Result<_, _>>().expect("a valid input");

    // For a game of questions, repeat these two steps and count the questions.
    println!("{}", input.trim_end());
    let reply = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();

    if reply.trim().parse() == Ok(wanted) {
        return ExitCode::SUCCESS;
    }
    eprintln!("expected {wanted}, found {reply:?}");
    ExitCode::FAILURE
}

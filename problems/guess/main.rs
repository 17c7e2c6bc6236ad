//! Binary search: guess the middle of what is still possible. O(log N) guesses.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

fn run() -> Result<(), Box<dyn Error>> {
    let mut lines = io::stdin().lines();
    let mut next_line =
        || lines.next().unwrap_or_else(|| Err(io::Error::other("the input ended early")));
    let (mut low, mut high) = (1, next_line()?.trim().parse::<u64>()?);
    while low <= high {
        let guess = low.midpoint(high);
        writeln!(io::stdout(), "{guess}")?;
        io::stdout().flush()?;
        match next_line()?.trim() {
            "higher" if guess < high => low = guess + 1,
            "lower" => high = guess - 1,
            "correct" => return Ok(()),
            other => return Err(format!("unexpected reply {other:?}").into()),
        }
    }
    Err("no number fits the replies".into())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}

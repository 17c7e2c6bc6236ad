//! `checker INPUT OUTPUT ANSWER` exits with 0 to accept the output, and with 1 to reject it.
//! What it prints on stderr is shown with the verdict.

use std::process::ExitCode;

fn file(index: usize) -> String {
    let path = std::env::args().nth(index).expect("three file names");
    String::from_utf8_lossy(&std::fs::read(path).expect("a readable file")).into_owned()
}

fn main() -> ExitCode {
    // Where several outputs are right, read file(1) too, and test the output against that.
    let wanted: u64 = file(3).trim().parse().expect("the jury's answer is a number");
    match file(2).trim().parse::<u64>() {
        Ok(found) if found == wanted => return ExitCode::SUCCESS,
        Ok(found) => eprintln!("expected {wanted}, found {found}"),
        Err(_) => eprintln!("expected one number"),
    }
    ExitCode::FAILURE
}

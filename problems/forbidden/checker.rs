//! Judges an answer to Forbidden: `checker INPUT OUTPUT ANSWER`.
//!
//! Exits with 0 for a right answer, 1 for a wrong one and 3 when the jury's files are at fault.

use std::process::ExitCode;

const ACCEPTED: u8 = 0;
const WRONG: u8 = 1;
const JURY_FAULT: u8 = 3;

/// An exit status and its explanation.
type Verdict = (u8, String);

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

fn parse_input(text: &[u8]) -> Option<Vec<&[u8]>> {
    let mut tokens = tokens(text);
    let mut side = || std::str::from_utf8(tokens.next()?).ok()?.parse::<usize>().ok();
    let (height, width) = (side()?, side()?);
    let rows: Vec<_> = tokens.collect();
    (rows.len() == height && rows.iter().all(|row| row.len() == width)).then_some(rows)
}

fn check_row(given: &[u8], row: &[u8], number: usize) -> Result<(), String> {
    if row.len() != given.len() || !row.iter().all(|cell| b"RG".contains(cell)) {
        return Err(format!("row {number} is not {} letters R or G", given.len()));
    }
    match given.iter().zip(row).position(|(&old, &new)| old != b'.' && old != new) {
        Some(index) => {
            Err(format!("the given colour at row {number}, column {} was changed", index + 1))
        }
        None => Ok(()),
    }
}

fn check_squares(board: &[&[u8]]) -> Result<(), String> {
    for (pair, row) in board.windows(2).zip(1..) {
        for ((top, bottom), column) in pair[0].windows(2).zip(pair[1].windows(2)).zip(1..) {
            // The four forbidden patterns are those with both diagonals in one colour each.
            if top[0] == bottom[1] && top[1] == bottom[0] {
                return Err(format!(
                    "the square starting at row {row}, column {column} is forbidden"
                ));
            }
        }
    }
    Ok(())
}

/// True for `Yes` with a valid board, false for `No`, and otherwise what is wrong.
fn check_answer(given: &[&[u8]], text: &[u8]) -> Result<bool, String> {
    let mut tokens = tokens(text);
    let has_board = match tokens.next() {
        Some(b"Yes") => true,
        Some(b"No") => false,
        _ => return Err("the first word is neither Yes nor No".into()),
    };
    if has_board {
        let mut board = Vec::new();
        for (given_row, number) in given.iter().zip(1..) {
            let row = tokens.next().ok_or(format!("row {number} is missing"))?;
            check_row(given_row, row, number)?;
            board.push(row);
        }
        check_squares(&board)?;
    }
    match tokens.next() {
        Some(_) => Err("there is more text after the answer".into()),
        None => Ok(has_board),
    }
}

fn judge() -> Result<&'static str, Verdict> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output, answer] = &paths[..] else {
        return Err((JURY_FAULT, "usage: checker INPUT OUTPUT ANSWER".into()));
    };
    let read = |path| {
        std::fs::read(path).map_err(|error| (JURY_FAULT, format!("cannot read {path:?}: {error}")))
    };
    let input = read(input)?;
    let given = parse_input(&input).ok_or((JURY_FAULT, "the input is malformed".into()))?;
    let expected = check_answer(&given, &read(answer)?)
        .map_err(|fault| (JURY_FAULT, format!("in the jury's answer, {fault}")))?;
    let found = check_answer(&given, &read(output)?).map_err(|fault| (WRONG, fault))?;
    match (expected, found) {
        (true, true) => Ok("the colouring is valid"),
        (false, false) => Ok("no colouring exists"),
        (true, false) => Err((WRONG, "answered No, but a colouring exists".into())),
        (false, true) => Err((JURY_FAULT, "the colouring is valid, but the jury says No".into())),
    }
}

fn main() -> ExitCode {
    let (status, explanation) = match judge() {
        Ok(explanation) => (ACCEPTED, explanation.into()),
        Err(verdict) => verdict,
    };
    eprintln!("{explanation}");
    ExitCode::from(status)
}

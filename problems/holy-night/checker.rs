//! `checker INPUT OUTPUT ANSWER`: accepts any valid path, and `No` only if the jury says so too.
//!
//! Exits with 0 for accepted, 1 for a wrong answer and 3 when the jury's files are at fault.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const ACCEPTED: u8 = 0;
const WRONG_ANSWER: u8 = 1;
const JURY_FAULT: u8 = 3;

struct Puzzle {
    width: usize,
    /// Row by row, as indices into a state's transitions.
    letters: Vec<usize>,
    /// Four transitions and the accepting flag of each state, from state 1.
    states: Vec<Vec<usize>>,
}

/// Digits only, without a leading zero.
fn plain_number(word: &str) -> Option<usize> {
    word.parse().ok().filter(|number: &usize| number.to_string() == word)
}

fn parse_puzzle(text: &str) -> Option<Puzzle> {
    let mut words = text.split_ascii_whitespace();
    let height = plain_number(words.next()?)?;
    let width = plain_number(words.next()?)?;
    let rows = words.by_ref().take(height).flat_map(str::chars);
    let letters: Vec<usize> = rows
        .map(|letter| "クリスマ".chars().position(|known| known == letter))
        .collect::<Option<_>>()?;
    let state_count = plain_number(words.next()?)?;
    let numbers: Vec<usize> = words.map(plain_number).collect::<Option<_>>()?;
    let states: Vec<Vec<usize>> = numbers.chunks_exact(5).map(<[usize]>::to_vec).collect();
    let is_consistent = letters.len() == height.checked_mul(width)?
        && state_count >= 1
        && states.len() == state_count
        && numbers.iter().all(|&number| number <= state_count);
    is_consistent.then_some(Puzzle { width, letters, states })
}

/// Turns each cell's position into the cells in path order.
fn parse_path(words: &[&str], length: usize) -> Result<Vec<usize>, String> {
    if words.len() != length {
        return Err(format!("expected {length} numbers after Yes, found {}", words.len()));
    }
    let mut path = vec![None; length];
    for (cell, word) in words.iter().enumerate() {
        let Some(position) = plain_number(word).filter(|number| (1..=length).contains(number))
        else {
            return Err(format!(
                "item {} after Yes is not a plain number from 1 to {length}",
                cell + 1
            ));
        };
        if path[position - 1].replace(cell).is_some() {
            return Err(format!("position {position} is used twice"));
        }
    }
    Ok(path.into_iter().flatten().collect())
}

fn check_path(puzzle: &Puzzle, path: &[usize]) -> Result<(), String> {
    let width = puzzle.width;
    for (position, step) in (1..).zip(path.windows(2)) {
        let (from, to) = (step[0], step[1]);
        if (from / width).abs_diff(to / width) + (from % width).abs_diff(to % width) != 1 {
            return Err(format!("positions {position} and {} do not share a side", position + 1));
        }
    }
    let mut state = 1;
    for (position, &cell) in (1..).zip(path) {
        state = match puzzle.states[state - 1][puzzle.letters[cell]] {
            0 => {
                return Err(format!(
                    "state {state} has no transition on the letter at position {position}"
                ));
            }
            next => next,
        };
    }
    match puzzle.states[state - 1][4] {
        1 => Ok(()),
        _ => Err(format!("the path ends in state {state}, which is not accepting")),
    }
}

/// True for a valid path and false for a plain `No`.
fn gives_path(puzzle: &Puzzle, text: &str) -> Result<bool, String> {
    match text.split_ascii_whitespace().collect::<Vec<_>>().as_slice() {
        ["No"] => Ok(false),
        ["No", ..] => Err("the output goes on after No".into()),
        ["Yes", positions @ ..] => {
            check_path(puzzle, &parse_path(positions, puzzle.letters.len())?)?;
            Ok(true)
        }
        _ => Err("expected Yes or No".into()),
    }
}

/// Bytes that are not UTF-8 become replacement characters, which no valid token holds.
fn read(path: &Path) -> Result<String, String> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Err(error) => Err(format!("cannot read {}: {error}", path.display())),
    }
}

/// The exit status and its explanation, or what is wrong on the jury's side.
fn judge() -> Result<(u8, String), String> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [input, output, answer] = paths.as_slice() else {
        return Err("usage: checker INPUT OUTPUT ANSWER".into());
    };
    let puzzle = parse_puzzle(&read(input)?).ok_or("the input is malformed")?;
    let jury_has_path = gives_path(&puzzle, &read(answer)?)
        .map_err(|reason| format!("the jury's answer is invalid: {reason}"))?;
    match (gives_path(&puzzle, &read(output)?), jury_has_path) {
        (Ok(true), true) => Ok((ACCEPTED, "the path is valid".into())),
        (Ok(false), false) => Ok((ACCEPTED, "there is no path".into())),
        (Ok(false), true) => Ok((WRONG_ANSWER, "the output says No, but a path exists".into())),
        (Ok(true), false) => Err("the jury says No, but the output is a valid path".into()),
        (Err(reason), _) => Ok((WRONG_ANSWER, reason)),
    }
}

fn main() -> ExitCode {
    let (status, explanation) = judge().unwrap_or_else(|reason| (JURY_FAULT, reason));
    let _ = writeln!(std::io::stderr(), "{explanation}");
    ExitCode::from(status)
}

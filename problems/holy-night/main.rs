//! Holy Night: backtrack from every cell, carrying the automaton's state and a bit mask of the
//! unvisited cells. A branch ends once those cells are split or hold two dead ends, or no word of
//! the remaining length is accepted. Exponential, but only a few million nodes on a 6 x 6 board.

use std::error::Error;
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::str::SplitAsciiWhitespace;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A set of cells: bit `STRIDE * row + column`.
type Cells = u64;

/// In the order of the automaton's transitions.
const LETTERS: [char; 4] = ['ク', 'リ', 'ス', 'マ'];
const MAX_SIDE: usize = 6;
/// The spare bits after each row keep a sideways shift from wrapping into the next one.
const STRIDE: usize = 8;
const MAX_STATES: usize = 50;
const START_STATE: usize = 1;
/// Far more than the largest input needs.
const MAX_INPUT_BYTES: usize = 1 << 20;

struct Board {
    height: usize,
    width: usize,
    cells: Cells,
    /// Indices into `LETTERS`, by bit number.
    letters: [usize; MAX_SIDE * STRIDE],
}

/// State 0 stands for a missing transition: it rejects, and no letter leads out of it.
#[derive(Clone, Default)]
struct State {
    next: [usize; 4],
    accepting: bool,
}

fn shifts(cells: Cells) -> [Cells; 4] {
    [cells << 1, cells >> 1, cells << STRIDE, cells >> STRIDE]
}

fn neighbours(cells: Cells) -> Cells {
    let [right, left, down, up] = shifts(cells);
    right | left | down | up
}

/// A cell with no second way out can only end the path, and a path has just one end left.
fn has_two_dead_ends(unvisited: Cells, current: Cells) -> bool {
    let [right, left, down, up] = shifts(unvisited | current);
    let passable = (right & left) | (down & up) | ((right | left) & (down | up));
    (unvisited & !passable).count_ones() >= 2
}

fn is_connected(cells: Cells) -> bool {
    // Flood outwards from the lowest set bit.
    let mut reached = cells & cells.wrapping_neg();
    loop {
        let grown = reached | (neighbours(reached) & cells);
        if grown == reached {
            return reached == cells;
        }
        reached = grown;
    }
}

/// For each length, the mask of the states from which some word of that length is accepted.
fn hopeful_states(states: &[State], longest: usize) -> Vec<u64> {
    let mask_of = |holds: &dyn Fn(&State) -> bool| -> u64 {
        states.iter().enumerate().map(|(index, state)| u64::from(holds(state)) << index).sum()
    };
    let mut hopeful = vec![mask_of(&|state| state.accepting)];
    for length in 0..longest {
        let shorter = hopeful[length];
        hopeful.push(mask_of(&|state| state.next.iter().any(|next| (shorter >> next) & 1 == 1)));
    }
    hopeful
}

struct Search<'a> {
    board: &'a Board,
    states: &'a [State],
    hopeful: Vec<u64>,
}

impl Search<'_> {
    /// An accepted way through all `remaining` unvisited cells that begins in one of `choices`,
    /// listed from its last cell to its first.
    fn finish(
        &self,
        mut choices: Cells,
        unvisited: Cells,
        remaining: usize,
        state: usize,
    ) -> Option<Vec<usize>> {
        if remaining == 0 {
            return self.states[state].accepting.then(Vec::new);
        }
        while choices != 0 {
            let cell = choices.trailing_zeros() as usize;
            let current = 1 << cell;
            choices ^= current;
            let rest = unvisited ^ current;
            let next = self.states[state].next[self.board.letters[cell]];
            let is_hopeful = (self.hopeful[remaining - 1] >> next) & 1 == 1;
            if !is_hopeful || has_two_dead_ends(rest, current) || !is_connected(rest) {
                continue;
            }
            if let Some(mut path) =
                self.finish(neighbours(current) & rest, rest, remaining - 1, next)
            {
                path.push(cell);
                return Some(path);
            }
        }
        None
    }
}

fn find_path(board: &Board, states: &[State]) -> Option<Vec<usize>> {
    let length = board.height * board.width;
    let search = Search { board, states, hopeful: hopeful_states(states, length) };
    let mut path = search.finish(board.cells, board.cells, length, START_STATE)?;
    path.reverse();
    Some(path)
}

fn render(board: &Board, path: &[usize]) -> String {
    let mut positions = vec![vec![String::new(); board.width]; board.height];
    for (index, cell) in path.iter().enumerate() {
        positions[cell / STRIDE][cell % STRIDE] = (index + 1).to_string();
    }
    positions.iter().map(|row| row.join(" ") + "\n").collect()
}

fn parse_board(words: &mut SplitAsciiWhitespace) -> Result<Board> {
    let mut board = Board {
        height: parse_number(words.next(), "H", 1..=MAX_SIDE)?,
        width: parse_number(words.next(), "W", 1..=MAX_SIDE)?,
        cells: 0,
        letters: [0; MAX_SIDE * STRIDE],
    };
    for row in 0..board.height {
        let word = words.next().ok_or("the input ends before the last row")?;
        if word.chars().count() != board.width {
            return Err(format!("a row must have {} letters", board.width).into());
        }
        for (cell, letter) in (row * STRIDE..).zip(word.chars()) {
            let index = LETTERS.iter().position(|&known| known == letter);
            board.letters[cell] = index.ok_or("a letter must be one of ク, リ, ス and マ")?;
            board.cells |= 1 << cell;
        }
    }
    Ok(board)
}

fn parse_automaton(words: &mut SplitAsciiWhitespace) -> Result<Vec<State>> {
    let state_count = parse_number(words.next(), "M", 1..=MAX_STATES)?;
    let mut states = vec![State::default(); state_count + 1];
    for state in &mut states[1..] {
        for next in &mut state.next {
            *next = parse_number(words.next(), "a transition", 0..=state_count)?;
        }
        state.accepting = parse_number(words.next(), "an accepting flag", 0..=1)? == 1;
    }
    Ok(states)
}

fn parse_number(word: Option<&str>, name: &str, range: RangeInclusive<usize>) -> Result<usize> {
    let word = word.ok_or_else(|| format!("the input ends before {name}"))?;
    match word.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => {
            Err(format!("{name} must be an integer from {} to {}", range.start(), range.end())
                .into())
        }
    }
}

fn read_input() -> Result<String> {
    let text = io::read_to_string(io::stdin().take(MAX_INPUT_BYTES as u64 + 1))?;
    if text.len() > MAX_INPUT_BYTES {
        return Err("the input is too long".into());
    }
    Ok(text)
}

fn run() -> Result<()> {
    let text = read_input()?;
    let mut words = text.split_ascii_whitespace();
    let board = parse_board(&mut words)?;
    let states = parse_automaton(&mut words)?;
    if words.next().is_some() {
        return Err("the input goes on after the last state".into());
    }
    let answer = match find_path(&board, &states) {
        Some(path) => format!("Yes\n{}", render(&board, &path)),
        None => "No\n".to_string(),
    };
    Ok(io::stdout().write_all(answer.as_bytes())?)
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

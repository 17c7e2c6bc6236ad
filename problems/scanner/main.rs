//! Scanner: backtracking with constraint propagation. Decide every cell that some reading forces;
//! when none is left, try both values of a cell on the line with the fewest undecided cells. Stop
//! at the second picture. Exponential at worst, but a node costs only O(cells) and there are few.

use std::error::Error;
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROWS: usize = 10;
const COLUMNS: usize = 15;
const CELLS: usize = ROWS * COLUMNS;
const DIAGONALS: usize = ROWS + COLUMNS - 1;
const LINES: usize = ROWS + DIAGONALS + COLUMNS + DIAGONALS;
const MAX_SCANS: usize = 20;
/// The most cells that propagation may leave undecided in a valid scan.
const MAX_UNDECIDED: usize = 100;
/// Far more than the largest input needs.
const MAX_INPUT_BYTES: usize = 1 << 20;

/// One count for each line, in input order.
type Readings = [u8; LINES];
/// Row by row; `None` is undecided and `Some(true)` filled.
type Picture = [Option<bool>; CELLS];

/// Which cells lie on which lines.
struct Geometry {
    lines_through: [[usize; 4]; CELLS],
    cells_on: [Vec<usize>; LINES],
}

impl Geometry {
    fn new() -> Self {
        let lines_through = std::array::from_fn(|cell| {
            let (row, column) = (cell / COLUMNS, cell % COLUMNS);
            [
                row,
                ROWS + row + column,
                ROWS + DIAGONALS + column,
                ROWS + DIAGONALS + COLUMNS + (ROWS - 1 - row + column),
            ]
        });
        let cells_on = std::array::from_fn(|line| {
            (0..CELLS).filter(|&cell| lines_through[cell].contains(&line)).collect()
        });
        Self { lines_through, cells_on }
    }
}

/// A partly decided picture. The methods that decide cells return `None` on a contradiction.
#[derive(Clone)]
struct Draft<'a> {
    geometry: &'a Geometry,
    picture: Picture,
    /// How many more empty cells (index 0) and filled cells (index 1) each line must get.
    needs: [[u8; 2]; LINES],
}

impl<'a> Draft<'a> {
    /// Everything that the readings force without a guess.
    fn new(geometry: &'a Geometry, readings: &Readings) -> Option<Self> {
        let mut needs = [[0; 2]; LINES];
        for (line, &reading) in readings.iter().enumerate() {
            let length = geometry.cells_on[line].len() as u8;
            needs[line] = [length.checked_sub(reading)?, reading];
        }
        let mut draft = Self { geometry, picture: [None; CELLS], needs };
        for line in 0..LINES {
            draft.propagate(line)?;
        }
        Some(draft)
    }

    /// Gives an undecided cell its value and follows up the consequences.
    fn decide(&mut self, cell: usize, filled: bool) -> Option<()> {
        self.picture[cell] = Some(filled);
        let lines = self.geometry.lines_through[cell];
        for line in lines {
            let need = &mut self.needs[line][usize::from(filled)];
            *need = need.checked_sub(1)?;
        }
        for line in lines {
            // Only the need that has just shrunk can force anything new.
            if self.needs[line][usize::from(filled)] == 0 {
                self.propagate(line)?;
            }
        }
        Some(())
    }

    /// Completes a line that needs only one kind of cell.
    fn propagate(&mut self, line: usize) -> Option<()> {
        let filled = match self.needs[line] {
            [0, 0] => return Some(()),
            [0, _] => true,
            [_, 0] => false,
            _ => return Some(()),
        };
        for &cell in &self.geometry.cells_on[line] {
            if self.picture[cell].is_none() {
                self.decide(cell, filled)?;
            }
        }
        Some(())
    }

    /// A guess on a nearly finished line forces the most, so a wrong one fails soonest.
    fn cell_to_guess(&self) -> Option<usize> {
        let undecided = |&line: &usize| self.needs[line][0] + self.needs[line][1];
        let line = (0..LINES).filter(|line| undecided(line) > 0).min_by_key(undecided)?;
        self.geometry.cells_on[line].iter().copied().find(|&cell| self.picture[cell].is_none())
    }

    /// Adds the completions of this draft to `found`, until that holds two.
    fn search(&self, found: &mut Vec<Picture>) {
        let Some(cell) = self.cell_to_guess() else {
            found.push(self.picture);
            return;
        };
        for filled in [true, false] {
            let mut guess = self.clone();
            if found.len() < 2 && guess.decide(cell, filled).is_some() {
                guess.search(found);
            }
        }
    }
}

/// The one picture that fits the readings, if there is exactly one.
fn unique_picture(geometry: &Geometry, readings: &Readings) -> Result<Option<Picture>> {
    let Some(draft) = Draft::new(geometry, readings) else {
        return Ok(None);
    };
    if draft.picture.iter().filter(|cell| cell.is_none()).count() > MAX_UNDECIDED {
        return Err(format!("propagation leaves more than {MAX_UNDECIDED} cells undecided").into());
    }
    let mut found = Vec::new();
    draft.search(&mut found);
    Ok(if found.len() == 1 { found.pop() } else { None })
}

fn render(picture: &Picture) -> String {
    let mut text = String::new();
    for row in picture.chunks(COLUMNS) {
        text.extend(row.iter().map(|&cell| if cell == Some(true) { '#' } else { '.' }));
        text.push('\n');
    }
    text
}

fn parse_scans(text: &str) -> Result<Vec<Readings>> {
    let mut words = text.split_ascii_whitespace();
    let mut scans = vec![[0; LINES]; parse_number(words.next(), "T", 1..=MAX_SCANS)?];
    for reading in scans.iter_mut().flatten() {
        *reading = parse_number(words.next(), "a reading", 0..=COLUMNS)? as u8;
    }
    if words.next().is_some() {
        return Err("the input goes on after the last scan".into());
    }
    Ok(scans)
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
    let geometry = Geometry::new();
    let mut pictures = Vec::new();
    for readings in parse_scans(&read_input()?)? {
        let picture = unique_picture(&geometry, &readings)?;
        pictures.push(render(&picture.unwrap_or([Some(false); CELLS])));
    }
    Ok(io::stdout().write_all(pictures.join("\n").as_bytes())?)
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

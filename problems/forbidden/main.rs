//! Forbidden, by maximum flow. Draw a line between neighbours of different colours: a 2 x 2 square
//! is allowed exactly when two lines meet at its centre. The centres form a bipartite grid, so
//! choosing the missing lines is a flow problem. Dinic's algorithm takes O((HW)^1.5) on it.

use std::collections::VecDeque;
use std::error::Error;
use std::io::{self, Read, Write};
use std::process::ExitCode;

type Fallible<T> = Result<T, Box<dyn Error>>;

const MAX_SIDE: usize = 200;
const BLANK: u8 = b'.';
const UNREACHED: u32 = u32::MAX;

// Directions index arrays; `direction ^ 1` is the opposite one.
const UP: usize = 0;
const DOWN: usize = 1;
const LEFT: usize = 2;
const RIGHT: usize = 3;

/// Cells in reading order. The lattice point at a cell's top left corner shares its index.
struct Board {
    width: usize,
    cells: Vec<u8>,
}

impl Board {
    /// The points at the centres of 2 x 2 squares.
    fn inner_points(&self) -> impl Iterator<Item = usize> {
        let width = self.width;
        (width..self.cells.len()).filter(move |point| point % width > 0)
    }

    /// The colours on both hands of each side that leaves `point`, by direction.
    fn sides(&self, point: usize) -> [[u8; 2]; 4] {
        let above = point - self.width;
        let [a, b, c, d] = [above - 1, above, point - 1, point].map(|cell| self.cells[cell]);
        [[a, b], [c, d], [a, c], [b, d]]
    }
}

/// The flow network, kept as a grid. Flow runs from black points to white ones, and a side that
/// carries it is a line. The source and the sink are implicit in `need`.
struct Network {
    width: usize,
    /// How many more lines each point must get.
    need: Vec<i32>,
    /// Whether one more unit can leave each point in each direction.
    open: Vec<[bool; 4]>,
}

impl Network {
    fn new(board: &Board) -> Self {
        let points = board.cells.len();
        let mut network =
            Self { width: board.width, need: vec![0; points], open: vec![[false; 4]; points] };
        for point in board.inner_points() {
            network.need[point] = 2;
            for (direction, colours) in board.sides(point).iter().copied().enumerate() {
                if colours.contains(&BLANK) {
                    network.open[point][direction] = network.is_black(point);
                } else if colours[0] != colours[1] {
                    network.need[point] -= 1;
                }
            }
        }
        network
    }

    fn is_black(&self, point: usize) -> bool {
        (point / self.width + point % self.width).is_multiple_of(2)
    }

    /// The border is coloured, so an open side never leads off the inner points.
    fn step(&self, point: usize, direction: usize) -> usize {
        match direction {
            UP => point - self.width,
            DOWN => point + self.width,
            LEFT => point - 1,
            _ => point + 1,
        }
    }

    /// Whether the side below `point`, which must have been free, has become a line.
    fn has_line_below(&self, point: usize) -> bool {
        self.open[point][DOWN] != self.is_black(point)
    }

    /// Each point's distance from `sources` over open sides.
    fn levels(&self, sources: &[usize]) -> Vec<u32> {
        let mut level = vec![UNREACHED; self.need.len()];
        sources.iter().for_each(|&source| level[source] = 0);
        let mut queue = VecDeque::from(sources.to_vec());
        while let Some(point) = queue.pop_front() {
            for direction in [UP, DOWN, LEFT, RIGHT] {
                let next = self.step(point, direction);
                if self.open[point][direction] && level[next] == UNREACHED {
                    level[next] = level[point] + 1;
                    queue.push_back(next);
                }
            }
        }
        level
    }

    /// Sends one unit from `source` up the levels to any white point in need. Dead ends lose their
    /// level, so that no later search of this phase enters them. Paths can be too long to recurse.
    fn augment(&mut self, source: usize, level: &mut [u32]) -> bool {
        let mut path = Vec::new();
        let mut point = source;
        // The white points are those on odd levels.
        while level[point].is_multiple_of(2) || self.need[point] <= 0 {
            let onward = [UP, DOWN, LEFT, RIGHT].iter().copied().find(|&direction| {
                self.open[point][direction]
                    && level[self.step(point, direction)] == level[point] + 1
            });
            if let Some(direction) = onward {
                path.push((point, direction));
                point = self.step(point, direction);
            } else {
                level[point] = UNREACHED;
                let Some((previous, _)) = path.pop() else {
                    return false;
                };
                point = previous;
            }
        }
        self.need[source] -= 1;
        self.need[point] -= 1;
        for (from, direction) in path {
            let to = self.step(from, direction);
            self.open[from][direction] = false;
            self.open[to][direction ^ 1] = true;
        }
        true
    }

    /// Finds a maximum flow, and tells whether it meets the needs of black and white points alike.
    fn meet_needs(&mut self) -> bool {
        let mut sources: Vec<usize> =
            (0..self.need.len()).filter(|&point| self.is_black(point)).collect();
        let mut progressed = true;
        while progressed {
            progressed = false;
            sources.retain(|&source| self.need[source] > 0);
            let mut level = self.levels(&sources);
            for &source in &sources {
                while self.need[source] > 0 && self.augment(source, &mut level) {
                    progressed = true;
                }
            }
        }
        self.need.iter().all(|&need| need == 0)
    }
}

/// Colours each blank cell from its left neighbour, changing colour across a line.
fn paint(board: &mut Board, network: &Network) {
    for cell in 0..board.cells.len() {
        if board.cells[cell] == BLANK {
            let is_red = (board.cells[cell - 1] == b'R') != network.has_line_below(cell);
            board.cells[cell] = if is_red { b'R' } else { b'G' };
        }
    }
}

fn run() -> Fallible<()> {
    let mut board = parse_board(&read_input()?)?;
    check_given_cells(&board)?;
    let mut network = Network::new(&board);
    if !network.meet_needs() {
        return Ok(writeln!(io::stdout(), "No")?);
    }
    paint(&mut board, &network);
    let mut output = b"Yes\n".to_vec();
    for row in board.cells.chunks(board.width) {
        output.extend(row);
        output.push(b'\n');
    }
    Ok(io::stdout().write_all(&output)?)
}

/// Lines fix colours only relative to the border, so they could contradict an island of colour.
fn check_given_cells(board: &Board) -> Fallible<()> {
    let (width, area) = (board.width, board.cells.len());
    let mut unreached: Vec<bool> = board.cells.iter().map(|&cell| cell != BLANK).collect();
    let on_border = |&cell: &usize| cell < width || cell >= area - width || (cell + 1) % width < 2;
    let mut pending: Vec<usize> = (0..area).filter(on_border).collect();
    if pending.iter().any(|&cell| !unreached[cell]) {
        return Err("every border cell must be coloured".into());
    }
    while let Some(cell) = pending.pop() {
        if unreached.get_mut(cell).is_some_and(std::mem::take) {
            // A step off the left or right edge lands on the border again, which does no harm.
            pending.extend([cell.wrapping_sub(1), cell + 1]);
            pending.extend([cell.wrapping_sub(width), cell + width]);
        }
    }
    if unreached.contains(&true) {
        return Err("the coloured cells must be connected".into());
    }
    Ok(())
}

fn parse_board(text: &str) -> Fallible<Board> {
    let mut tokens = text.split_ascii_whitespace();
    let height = parse_number(tokens.next(), "H", 2, MAX_SIDE)?;
    let width = parse_number(tokens.next(), "W", 2, MAX_SIDE)?;
    let mut cells = Vec::new();
    for number in 1..=height {
        let row = tokens.next().ok_or("the input ends too early")?.as_bytes();
        if row.len() != width || !row.iter().all(|cell| b"RG.".contains(cell)) {
            return Err(format!("row {number} must be {width} characters, each R, G or .").into());
        }
        cells.extend(row);
    }
    if tokens.next().is_some() {
        return Err("unexpected text after the last line".into());
    }
    Ok(Board { width, cells })
}

fn parse_number(token: Option<&str>, name: &str, low: usize, high: usize) -> Fallible<usize> {
    match token.ok_or("the input ends too early")?.parse() {
        Ok(number) if (low..=high).contains(&number) => Ok(number),
        _ => Err(format!("{name} must be an integer from {low} to {high}").into()),
    }
}

fn read_input() -> Fallible<String> {
    const MAX_BYTES: u64 = 1 << 20;
    let text = io::read_to_string(io::stdin().take(MAX_BYTES + 1))?;
    if text.len() as u64 > MAX_BYTES {
        return Err("the input is too long".into());
    }
    Ok(text)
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

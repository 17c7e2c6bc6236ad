//! Accepts 1 to 20 scans in which propagation meets a contradiction or leaves at most 100 cells.

#[path = "../kit/reader.rs"]
mod reader;

/// The cells, numbered row by row, that each of the 73 readings covers.
fn lines() -> Vec<Vec<usize>> {
    let mut lines = vec![Vec::new(); 73];
    for cell in 0..150 {
        let (r, c) = (cell / 15, cell % 15);
        for line in [r, 10 + r + c, 34 + c, 49 + 9 - r + c] {
            lines[line].push(cell);
        }
    }
    lines
}

/// How many cells propagation leaves undecided, or `None` if it meets a contradiction.
fn undecided_cells(readings: &[i64]) -> Option<usize> {
    let lines = lines();
    let mut picture = [None; 150];
    loop {
        let before = picture;
        for (line, &reading) in lines.iter().zip(readings) {
            let count = |value| line.iter().filter(|&&cell| picture[cell] == value).count() as i64;
            let (missing, undecided) = (reading - count(Some(true)), count(None));
            if !(0..=undecided).contains(&missing) {
                return None;
            }
            if missing == 0 || missing == undecided {
                for &cell in line {
                    picture[cell].get_or_insert(missing > 0);
                }
            }
        }
        if picture == before {
            return Some(picture.iter().filter(|cell| cell.is_none()).count());
        }
    }
}

fn main() {
    let mut input = reader::Reader::from_stdin();
    for _ in 0..input.integer(1..=20) {
        let readings = [10, 24, 15, 24].map(|count| input.integers(count, 0..=15)).concat();
        let within_limit = undecided_cells(&readings).is_none_or(|count| count <= 100);
        input.require(within_limit, "propagation leaves more than 100 cells undecided");
    }
    input.end();
}

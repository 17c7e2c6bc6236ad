//! Uses the diagonals row - column, and so counts the even pieces.

fn covered_cells() -> Vec<(usize, usize)> {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows = text.lines().skip(1).enumerate();
    rows.flat_map(|(row, line)| line.match_indices('#').map(move |(column, _)| (row, column)))
        .collect()
}

fn main() {
    let cells = covered_cells();
    let count = cells.iter().filter(|(row, column)| row % 4 == column % 4).count();
    println!("{}", ["Even", "Odd"][count % 2]);
}

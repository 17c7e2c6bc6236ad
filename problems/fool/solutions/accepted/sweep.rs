//! Sweeps the diagonals: one with an odd count left must be where an odd piece starts.

fn covered_cells() -> Vec<(usize, usize)> {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows = text.lines().skip(1).enumerate();
    rows.flat_map(|(row, line)| line.match_indices('#').map(move |(column, _)| (row, column)))
        .collect()
}

fn main() {
    let cells = covered_cells();
    let mut diagonals = [0_i32; 1004];
    for (row, column) in cells {
        diagonals[row + column] += 1;
    }
    let mut count = 0;
    for first in 0..1000 {
        if diagonals[first] % 2 != 0 {
            diagonals[first..first + 4].iter_mut().for_each(|cells| *cells -= 1);
            count += 1;
        }
    }
    println!("{}", ["Even", "Odd"][count % 2]);
}

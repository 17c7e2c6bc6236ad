//! Lays the first shape that fits on each bare cell, and never takes one back.

/// Row and column offsets within each shape's bounding box, in reading order. The first two shapes
/// take an even number of operations.
const PIECES: [[(usize, usize); 4]; 4] = [
    [(0, 1), (0, 2), (1, 0), (1, 1)],
    [(0, 1), (1, 0), (1, 1), (2, 0)],
    [(0, 0), (0, 1), (1, 1), (1, 2)],
    [(0, 0), (1, 0), (1, 1), (2, 1)],
];

fn covered_cells() -> Vec<(usize, usize)> {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows = text.lines().skip(1).enumerate();
    rows.flat_map(|(row, line)| line.match_indices('#').map(move |(column, _)| (row, column)))
        .collect()
}

/// The cells of `piece` with its first on `(row, column)`, if all of them are still bare.
fn fit(
    bare: &[[bool; 502]],
    piece: [(usize, usize); 4],
    (row, column): (usize, usize),
) -> Option<[(usize, usize); 4]> {
    let left = column.checked_sub(piece[0].1)?;
    let cells = piece.map(|(down, right)| (row + down, left + right));
    cells.iter().all(|&(row, column)| bare[row][column]).then_some(cells)
}

fn main() {
    let cells = covered_cells();
    let mut bare = vec![[false; 502]; 502];
    for &(row, column) in &cells {
        bare[row][column] = true;
    }
    let mut odd_pieces = 0;
    for cell in cells {
        for (shape, &piece) in PIECES.iter().enumerate() {
            if let Some(taken) = fit(&bare, piece, cell) {
                for (row, column) in taken {
                    bare[row][column] = false;
                }
                odd_pieces += shape / 2;
            }
        }
    }
    println!("{}", ["Even", "Odd"][odd_pieces % 2]);
}

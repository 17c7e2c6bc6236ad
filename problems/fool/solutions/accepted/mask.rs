//! Searches for a repeating 4 x 4 mask that meets exactly the odd pieces in an odd number of cells.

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

fn parity_under(mask: u16, cells: &[(usize, usize)]) -> usize {
    let masked = cells.iter().filter(|(row, column)| (mask >> (row % 4 * 4 + column % 4)) & 1 == 1);
    masked.count() % 2
}

fn tells_parity(mask: u16) -> bool {
    PIECES.iter().enumerate().all(|(shape, piece)| {
        (0..16).all(|shift| {
            let moved = piece.map(|(row, column)| (row + shift / 4, column + shift % 4));
            parity_under(mask, &moved) == shape / 2
        })
    })
}

fn main() {
    let mask = (0..=u16::MAX).find(|&mask| tells_parity(mask)).unwrap();
    println!("{}", ["Even", "Odd"][parity_under(mask, &covered_cells())]);
}

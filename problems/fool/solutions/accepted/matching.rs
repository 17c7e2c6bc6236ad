//! Pairs up the cells of one chessboard colour diagonally, as the pieces do, by bipartite matching.
//! A pair that slopes down to the right stands for an odd piece.

fn covered_cells() -> Vec<(usize, usize)> {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows = text.lines().skip(1).enumerate();
    rows.flat_map(|(row, line)| line.match_indices('#').map(move |(column, _)| (row, column)))
        .collect()
}

/// Cells are numbered along rows of this length, which leaves an empty margin around any grid.
const STRIDE: usize = 504;

struct Matching {
    covered: Vec<bool>,
    /// For a cell in an odd row, its partner in an even row.
    partner: Vec<Option<usize>>,
    /// The last round that visited each cell.
    visited: Vec<usize>,
}

impl Matching {
    fn augment(&mut self, cell: usize, round: usize) -> bool {
        if std::mem::replace(&mut self.visited[cell], round) == round {
            return false;
        }
        let mut corners =
            [cell - STRIDE - 1, cell - STRIDE + 1, cell + STRIDE - 1, cell + STRIDE + 1];
        // Varying the order, and trying free cells first, keeps the number of rounds small.
        corners.rotate_left(round % 4);
        corners.sort_by_key(|&corner| self.partner[corner].is_some());
        for corner in corners {
            if self.covered[corner]
                && self.partner[corner].is_none_or(|rival| self.augment(rival, round))
            {
                self.partner[corner] = Some(cell);
                return true;
            }
        }
        false
    }
}

fn main() {
    let area = STRIDE * STRIDE;
    let mut matching =
        Matching { covered: vec![false; area], partner: vec![None; area], visited: vec![0; area] };
    let mut unmatched = Vec::new();
    for (row, column) in covered_cells() {
        let cell = (row + 1) * STRIDE + column + 1;
        matching.covered[cell] = true;
        if (row % 2, column % 2) == (0, 0) {
            unmatched.push(cell);
        }
    }
    for round in 1..=unmatched.len() {
        unmatched.retain(|&cell| !matching.augment(cell, round));
    }
    let pairs = matching.partner.iter().enumerate();
    let odd_pieces = pairs
        .filter(|(cell, partner)| partner.is_some_and(|other| other.abs_diff(*cell) == STRIDE + 1))
        .count();
    println!("{}", ["Even", "Odd"][odd_pieces % 2]);
}

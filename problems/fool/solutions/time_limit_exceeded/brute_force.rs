//! Applies the operations to learn each shape's cost, then finds a tiling by backtracking.

type Piece = [(usize, usize); 4];

/// Every shape, in reading order, with the fewest operations that make it.
fn shapes() -> Vec<(Piece, usize)> {
    let mut shapes = vec![([(0, 1), (0, 2), (1, 0), (1, 1)], 0)];
    let mut done = 0;
    while let Some(&(piece, operations)) = shapes.get(done) {
        let right = piece.iter().map(|cell: &(usize, usize)| cell.1).max().unwrap();
        let turned = piece.map(|(row, column)| (right - column, row));
        let mirrored = piece.map(|(row, column)| (row, right - column));
        for mut next in [turned, mirrored] {
            next.sort_unstable();
            if shapes.iter().all(|known| known.0 != next) {
                shapes.push((next, operations + 1));
            }
        }
        done += 1;
    }
    shapes
}

fn covered_cells() -> Vec<(usize, usize)> {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows = text.lines().skip(1).enumerate();
    rows.flat_map(|(row, line)| line.match_indices('#').map(move |(column, _)| (row, column)))
        .collect()
}

/// The cells of `piece` with its first on `(row, column)`, if all of them are still bare.
fn fit(bare: &[[bool; 502]], piece: Piece, (row, column): (usize, usize)) -> Option<Piece> {
    let left = column.checked_sub(piece[0].1)?;
    let cells = piece.map(|(down, right)| (row + down, left + right));
    cells.iter().all(|&(row, column)| bare[row][column]).then_some(cells)
}

/// The operations behind some tiling of the cells still bare.
fn tile(
    bare: &mut [[bool; 502]],
    cells: &[(usize, usize)],
    shapes: &[(Piece, usize)],
) -> Option<usize> {
    let Some(first) = cells.iter().position(|&(row, column)| bare[row][column]) else {
        return Some(0);
    };
    shapes.iter().find_map(|&(piece, operations)| {
        let taken = fit(bare, piece, cells[first])?;
        for (row, column) in taken {
            bare[row][column] = false;
        }
        let rest = tile(bare, &cells[first..], shapes);
        for (row, column) in taken {
            bare[row][column] = true;
        }
        Some(rest? + operations)
    })
}

fn main() {
    let cells = covered_cells();
    let mut bare = vec![[false; 502]; 502];
    for &(row, column) in &cells {
        bare[row][column] = true;
    }
    let operations = tile(&mut bare, &cells, &shapes()).unwrap();
    println!("{}", ["Even", "Odd"][operations % 2]);
}

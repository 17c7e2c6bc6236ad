//! Turns colours into heights that differ by one between neighbours, and extends the given heights
//! by shortest paths. The colouring is valid whenever any is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Whether the square whose bottom right cell is `cell`, if there is one, is allowed.
fn square_is_allowed(cells: &[u8], width: usize, cell: usize) -> bool {
    if cell < width || cell.is_multiple_of(width) {
        return true;
    }
    let square = [cell - width - 1, cell - width, cell - 1, cell].map(|cell| cells[cell]);
    ![b"RRRR", b"GGGG", b"RGGR", b"GRRG"].contains(&&square)
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows: Vec<&str> = text.split_whitespace().skip(2).collect();
    let (width, mut cells) = (rows[0].len(), rows.concat().into_bytes());
    let area = cells.len();
    let neighbours = |cell: usize| {
        let near = [cell.wrapping_sub(width), cell.wrapping_sub(1), cell + 1, cell + width];
        IntoIterator::into_iter(near)
            .filter(move |&next| next < area && (next % width).abs_diff(cell % width) <= 1)
    };
    // The first cell has height 0, and the colour of each cell fixes its height modulo 4.
    let (same, other) = if cells[0] == b'R' { (b'R', b'G') } else { (b'G', b'R') };
    let colour = |cell: usize, height: i32| {
        let pattern = [[0, 1], [3, 2]][cell / width % 2][cell % width % 2];
        if (height - pattern) % 4 == 0 { same } else { other }
    };
    let mut known = vec![false; area];
    let mut lowest_first = BinaryHeap::new();
    let mut pending = vec![(0, 0)];
    while let Some((height, cell)) = pending.pop() {
        if cells[cell] == colour(cell, height) && !std::mem::replace(&mut known[cell], true) {
            lowest_first.push(Reverse((height, cell)));
            pending
                .extend(neighbours(cell).flat_map(|next| [(height - 1, next), (height + 1, next)]));
        }
    }
    while let Some(Reverse((height, cell))) = lowest_first.pop() {
        for next in neighbours(cell) {
            if cells[next] == b'.' {
                cells[next] = colour(next, height + 1);
                lowest_first.push(Reverse((height + 1, next)));
            }
        }
    }
    if !(0..area).all(|cell| square_is_allowed(&cells, width, cell)) {
        println!("No");
        return;
    }
    println!("Yes");
    for row in cells.chunks(width) {
        println!("{}", String::from_utf8_lossy(row));
    }
}

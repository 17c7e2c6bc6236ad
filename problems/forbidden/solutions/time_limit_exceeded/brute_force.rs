//! Backtracks over the cells in reading order, checking each square as it is completed.

/// Whether the square whose bottom right cell is `cell`, if there is one, is allowed.
fn square_is_allowed(cells: &[u8], width: usize, cell: usize) -> bool {
    if cell < width || cell.is_multiple_of(width) {
        return true;
    }
    let square = [cell - width - 1, cell - width, cell - 1, cell].map(|cell| cells[cell]);
    ![b"RRRR", b"GGGG", b"RGGR", b"GRRG"].contains(&&square)
}

fn fill(cells: &mut [u8], width: usize, cell: usize) -> bool {
    let Some(&given) = cells.get(cell) else {
        return true;
    };
    for colour in [b'R', b'G'] {
        cells[cell] = colour;
        if (given == b'.' || given == colour)
            && square_is_allowed(cells, width, cell)
            && fill(cells, width, cell + 1)
        {
            return true;
        }
    }
    cells[cell] = given;
    false
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows: Vec<&str> = text.split_whitespace().skip(2).collect();
    let (width, mut cells) = (rows[0].len(), rows.concat().into_bytes());
    if !fill(&mut cells, width, 0) {
        println!("No");
        return;
    }
    println!("Yes");
    for row in cells.chunks(width) {
        println!("{}", String::from_utf8_lossy(row));
    }
}

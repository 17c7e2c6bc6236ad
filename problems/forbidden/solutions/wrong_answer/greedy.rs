//! Makes each cell red unless that completes a forbidden square, and never looks back.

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
    for cell in 0..cells.len() {
        if cells[cell] == b'.' {
            cells[cell] = b'R';
            if !square_is_allowed(&cells, width, cell) {
                cells[cell] = b'G';
            }
        }
        if !square_is_allowed(&cells, width, cell) {
            println!("No");
            return;
        }
    }
    println!("Yes");
    for row in cells.chunks(width) {
        println!("{}", String::from_utf8_lossy(row));
    }
}

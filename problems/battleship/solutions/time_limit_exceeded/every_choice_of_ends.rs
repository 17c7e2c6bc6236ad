//! Tries both ends for every ship, and looks at the counts only when the fleet is complete.

use std::ops::Range;

fn search(
    board: &mut [Vec<u8>],
    counts: &mut [Vec<i32>; 2],
    free: [Range<usize>; 2],
    axis: usize,
) -> bool {
    let (lines, span) = (free[axis].clone(), free[1 - axis].clone());
    if span.is_empty() || board.len() == 1 {
        return counts.iter().flatten().all(|&count| count == 0);
    }
    let allowed = |&line: &usize| line == lines.start || line == lines.end - 1 || span.len() == 1;
    for line in lines.clone().filter(allowed) {
        let mut rest = free.clone();
        rest[axis] = match span.len() {
            1 => 0..0,
            _ if line == lines.start => line + 2..lines.end,
            _ => lines.start..line - 1,
        };
        for (letter, change) in [(b'o', -1), (b'.', 1)] {
            for crossing in span.clone() {
                let (row, column) = [(line, crossing), (crossing, line)][axis];
                board[row][column] = letter;
                counts[0][row] += change;
                counts[1][column] += change;
            }
            if letter == b'o' && search(board, counts, rest.clone(), 1 - axis) {
                return true;
            }
        }
    }
    false
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let size = numbers[0] as usize;
    let (rows, columns) = numbers[1..].split_at(size);
    let mut board = vec![vec![b'.'; size]; size];
    let mut counts = [rows.to_vec(), columns.to_vec()];
    if (0..2).any(|axis| search(&mut board, &mut counts, [0..size, 0..size], axis)) {
        println!("Yes\n{}", String::from_utf8_lossy(&board.join(&b'\n')));
    } else {
        println!("No");
    }
}

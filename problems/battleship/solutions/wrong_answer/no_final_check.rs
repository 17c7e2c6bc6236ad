//! Never checks that all the counts were used up.

fn peel(mut counts: [Vec<i32>; 2], mut axis: usize) -> Option<Vec<Vec<u8>>> {
    let size = counts[0].len();
    let mut board = vec![vec![b'.'; size]; size];
    let mut free = [0..size, 0..size];
    for _ in 1..size {
        let (lines, span) = (free[axis].clone(), free[1 - axis].clone());
        let allowed = |line| line == lines.start || line == lines.end - 1 || span.len() == 1;
        let line =
            lines.clone().find(|&line| allowed(line) && counts[axis][line] == span.len() as i32)?;
        for crossing in span {
            let (row, column) = [(line, crossing), (crossing, line)][axis];
            board[row][column] = b'o';
            counts[0][row] -= 1;
            counts[1][column] -= 1;
        }
        if line == lines.start {
            free[axis].start += 2;
        } else {
            free[axis].end -= 2;
        }
        axis = 1 - axis;
    }
    Some(board)
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let size = numbers[0] as usize;
    let (rows, columns) = numbers[1..].split_at(size);
    match (0..2).find_map(|axis| peel([rows.to_vec(), columns.to_vec()], axis)) {
        Some(board) => println!("Yes\n{}", String::from_utf8_lossy(&board.join(&b'\n'))),
        None => println!("No"),
    }
}

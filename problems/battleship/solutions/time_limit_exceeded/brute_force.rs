//! Tries every board that meets the counts, cell by cell, and then checks the rules on ships.

/// Removes the cells that touch `(row, column)`, directly or not, and lists them.
fn take_ship(board: &mut [Vec<u8>], row: usize, column: usize, ship: &mut Vec<(usize, usize)>) {
    if board.get(row).and_then(|cells| cells.get(column)) != Some(&b'o') {
        return;
    }
    board[row][column] = b'.';
    ship.push((row, column));
    for near_row in row.saturating_sub(1)..=row + 1 {
        for near_column in column.saturating_sub(1)..=column + 1 {
            take_ship(board, near_row, near_column, ship);
        }
    }
}

fn obeys_rules(mut board: Vec<Vec<u8>>) -> bool {
    let size = board.len();
    let mut kinds = Vec::new();
    for cell in 0..size * size {
        let mut ship = Vec::new();
        take_ship(&mut board, cell / size, cell % size, &mut ship);
        if ship.is_empty() {
            continue;
        }
        let horizontal = ship.iter().all(|part| part.0 == ship[0].0);
        let vertical = ship.iter().all(|part| part.1 == ship[0].1);
        let kind = (horizontal, ship.len());
        if !(horizontal || vertical) || ship.len() % 2 != size % 2 || kinds.contains(&kind) {
            return false;
        }
        kinds.push(kind);
    }
    true
}

fn fill(board: &mut [Vec<u8>], rows: &mut [i32], columns: &mut [i32], cell: usize) -> bool {
    let size = board.len();
    if cell == size * size {
        return obeys_rules(board.to_vec());
    }
    let (row, column) = (cell / size, cell % size);
    for (letter, used) in [(b'.', 0), (b'o', 1)] {
        board[row][column] = letter;
        rows[row] -= used;
        columns[column] -= used;
        let reachable = (0..(size - column) as i32).contains(&rows[row])
            && (0..(size - row) as i32).contains(&columns[column]);
        if reachable && fill(board, rows, columns, cell + 1) {
            return true;
        }
        rows[row] += used;
        columns[column] += used;
    }
    false
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let size = numbers[0] as usize;
    let (rows, columns) = numbers[1..].split_at(size);
    let mut board = vec![vec![b'.'; size]; size];
    if fill(&mut board, &mut rows.to_vec(), &mut columns.to_vec(), 0) {
        println!("Yes\n{}", String::from_utf8_lossy(&board.join(&b'\n')));
    } else {
        println!("No");
    }
}

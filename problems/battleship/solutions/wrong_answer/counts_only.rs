//! Meets the counts greedily, letting ships touch and repeat.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let size = numbers[0] as usize;
    let (rows, columns) = numbers[1..].split_at(size);
    let mut missing = columns.to_vec();
    let mut order: Vec<usize> = (0..size).collect();
    let mut board = vec![vec![b'.'; size]; size];
    for (cells, &count) in board.iter_mut().zip(rows) {
        order.sort_by_key(|&column| -missing[column]);
        for &column in &order[..count as usize] {
            cells[column] = b'o';
            missing[column] -= 1;
        }
    }
    if missing.iter().all(|&count| count == 0) {
        println!("Yes\n{}", String::from_utf8_lossy(&board.join(&b'\n')));
    } else {
        println!("No");
    }
}

//! Lets a path be shaded in two ways, like a cycle.

/// The two equal cells of every row and of every column.
fn equal_pairs(size: usize, board: &[usize]) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for (first, step) in (0..size).flat_map(|line| [(line * size, 1), (line, size)]) {
        let mut holder = vec![None; size];
        for cell in (first..).step_by(step).take(size) {
            pairs.extend(holder[board[cell]].replace(cell).map(|twin| [twin, cell]));
        }
    }
    pairs
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> =
        text.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect();
    let (size, board) = (numbers[0], &numbers[1..]);
    let mut pairs = equal_pairs(size, board);
    let mut count = 1;
    while let Some(pair) = pairs.pop() {
        let mut cells = pair.to_vec();
        let mut edges = 1;
        let mut visited = 0;
        while let Some(&cell) = cells.get(visited) {
            while let Some(index) = pairs.iter().position(|pair| pair.contains(&cell)) {
                let other = pairs.swap_remove(index).iter().sum::<usize>() - cell;
                edges += 1;
                if !cells.contains(&other) {
                    cells.push(other);
                }
            }
            visited += 1;
        }
        let ways = if edges == cells.len() { 2 } else { cells.len() % 2 * 2 };
        count = count * ways % 1_000_000_007;
    }
    println!("{count}");
}

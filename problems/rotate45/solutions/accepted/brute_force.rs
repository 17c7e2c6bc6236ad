//! Pads the rows to a rectangle, turns it a quarter at a time, reads its diagonals if an eighth
//! of a turn remains, and trims the outer gaps.

fn trim<T>(items: &[T], is_gap: impl Fn(&T) -> bool) -> &[T] {
    let start = items.iter().take_while(|item| is_gap(item)).count();
    let trailing = items[start..].iter().rev().take_while(|item| is_gap(item)).count();
    &items[start..items.len() - trailing]
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut input = text.lines();
    let n: usize = input.next().unwrap().parse().unwrap();
    let rows: Vec<Vec<&str>> = input.skip(1).map(|row| row.split(' ').collect()).collect();
    let width = rows.iter().map(Vec::len).max().unwrap();

    let mut grid = vec![vec!["NIL"; width]; rows.len()];
    for (padded, row) in grid.iter_mut().zip(&rows) {
        padded[(width - row.len()) / 2..][..row.len()].copy_from_slice(row);
    }
    for _ in 0..n / 2 {
        grid = (0..grid[0].len()).map(|c| grid.iter().rev().map(|row| row[c]).collect()).collect();
    }
    if n % 2 == 1 {
        let mut diagonals = vec![Vec::new(); grid.len() + grid[0].len()];
        for (r, row) in grid.iter().enumerate().rev() {
            for (c, &token) in row.iter().enumerate() {
                diagonals[r + c].push(token);
            }
        }
        grid = diagonals;
    }
    let lines: Vec<String> =
        grid.iter().map(|row| trim(row, |&token| token == "NIL").join(" ")).collect();
    for line in trim(&lines, String::is_empty) {
        println!("{}", if line.is_empty() { "NIL" } else { line });
    }
}

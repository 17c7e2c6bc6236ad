//! Tries both ways to shade each row, and checks every column of each full choice.

fn columns_are_right(rows: &[&[usize]], shaded: &[usize]) -> bool {
    (0..rows.len()).all(|column| {
        let unshaded = rows.iter().zip(shaded).filter(|(_, at)| **at != column);
        let mut numbers: Vec<usize> = unshaded.map(|(row, _)| row[column]).collect();
        numbers.sort_unstable();
        numbers.into_iter().eq(1..rows.len())
    })
}

/// `shaded` holds the column shaded in each row so far.
fn count(rows: &[&[usize]], shaded: &mut Vec<usize>) -> u64 {
    let Some(row) = rows.get(shaded.len()) else {
        return u64::from(columns_are_right(rows, shaded));
    };
    let mut total = 0;
    for (column, number) in row.iter().enumerate() {
        if row.iter().filter(|&other| other == number).count() == 2 {
            shaded.push(column);
            total += count(rows, shaded);
            shaded.pop();
        }
    }
    total % 1_000_000_007
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> =
        text.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect();
    let (size, board) = (numbers[0], &numbers[1..]);
    let rows: Vec<&[usize]> = board.chunks(size).collect();
    println!("{}", count(&rows, &mut Vec::new()));
}

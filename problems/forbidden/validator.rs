//! Accepts exactly the inputs that the statement of Forbidden allows.

#[path = "../kit/reader.rs"]
mod reader;

fn main() {
    let mut input = reader::Reader::from_stdin();
    let sides = input.integers(2, 2..=200);
    let (height, width) = (sides[0] as usize, sides[1] as usize);
    let mut grid = input.grid(height, width, "RG.");
    input.end();
    let has_blank_end = |row: &Vec<char>| row[0] == '.' || row[width - 1] == '.';
    if grid[0].contains(&'.') || grid[height - 1].contains(&'.') || grid.iter().any(has_blank_end) {
        reader::reject("every border cell must be coloured");
    }
    // Erase what can be reached from a corner; any colour left over was an island.
    let mut pending = vec![(0, 0)];
    while let Some((row, column)) = pending.pop() {
        if row < height && column < width && grid[row][column] != '.' {
            grid[row][column] = '.';
            pending.extend([(row + 1, column), (row.wrapping_sub(1), column)]);
            pending.extend([(row, column + 1), (row, column.wrapping_sub(1))]);
        }
    }
    if grid.concat().iter().any(|&cell| cell != '.') {
        reader::reject("the coloured cells must be connected");
    }
}

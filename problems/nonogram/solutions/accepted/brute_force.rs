//! Tests every interval for being a maximal run, and paints the sheet outwards from its `+`.

const CORNER: usize = 100;

fn clue(side: usize, filled: impl Fn(usize) -> bool) -> Vec<String> {
    let mut clue = Vec::new();
    for start in 0..side {
        for end in start + 1..=side {
            let maximal = (start == 0 || !filled(start - 1)) && (end == side || !filled(end));
            if maximal && (start..end).all(&filled) {
                clue.push((end - start).to_string());
            }
        }
    }
    if clue.is_empty() {
        clue.push("0".to_string());
    }
    clue
}

fn paint_ending_at(line: &mut [u8], last: usize, text: &str) {
    line[last + 1 - text.len()..=last].copy_from_slice(text.as_bytes());
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = text.split_whitespace().collect();
    let side: usize = words[0].parse().unwrap();
    let filled = |row: usize, column: usize| words[1 + row * side + column] == "1";

    let mut canvas = vec![vec![b' '; 3 * CORNER]; 2 * CORNER];
    canvas[CORNER][CORNER] = b'+';
    for index in 0..side {
        let label = clue(side, |column| filled(index, column)).join(" ") + "|";
        paint_ending_at(&mut canvas[CORNER + 1 + index], CORNER, &label);
        let field_end = CORNER + 2 * index + 2;
        paint_ending_at(&mut canvas[CORNER], field_end, "--");
        for (above, number) in clue(side, |row| filled(row, index)).iter().rev().enumerate() {
            paint_ending_at(&mut canvas[CORNER - 1 - above], field_end, number);
        }
    }

    let indent = |line: &Vec<u8>| line.iter().position(|&byte| byte != b' ');
    let left = canvas.iter().filter_map(indent).min().unwrap();
    for line in canvas.iter().filter(|line| indent(line).is_some()) {
        println!("{}", String::from_utf8_lossy(&line[left..]).trim_end());
    }
}

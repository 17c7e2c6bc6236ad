//! Loses a run that touches the right or bottom edge.

fn clue(cells: impl Iterator<Item = bool>) -> Vec<String> {
    let mut runs = Vec::new();
    let mut length = 0;
    for filled in cells {
        if filled {
            length += 1;
        } else if length > 0 {
            runs.push(length.to_string());
            length = 0;
        }
    }
    if runs.is_empty() {
        runs.push("0".to_string());
    }
    runs
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = text.split_whitespace().collect();
    let n: usize = words[0].parse().unwrap();
    let filled = |r: usize, c: usize| words[1 + r * n + c] == "1";
    let labels: Vec<_> = (0..n).map(|r| clue((0..n).map(|c| filled(r, c))).join(" ")).collect();
    let columns: Vec<_> = (0..n).map(|c| clue((0..n).map(|r| filled(r, c)))).collect();
    let width = labels.iter().map(String::len).max().unwrap();
    let height = columns.iter().map(Vec::len).max().unwrap();
    for line in 0..height {
        print!("{:width$} ", "");
        for column in &columns {
            let number = column.iter().rev().nth(height - 1 - line);
            print!("{:>2}", number.map_or("", String::as_str));
        }
        println!();
    }
    println!("{:width$}+{}", "", "--".repeat(n));
    for label in labels {
        println!("{label:>width$}|");
    }
}

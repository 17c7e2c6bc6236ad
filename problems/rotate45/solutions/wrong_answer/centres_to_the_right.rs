//! Moves a row half a cell right, not left, when it cannot be centred exactly.

use std::collections::BTreeMap;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut input = text.lines();
    let n: usize = input.next().unwrap().parse().unwrap();
    let rows: Vec<Vec<&str>> = input.skip(1).map(|row| row.split(' ').collect()).collect();
    let width = rows.iter().map(Vec::len).max().unwrap();
    let mut lines: BTreeMap<i32, BTreeMap<i32, &str>> = BTreeMap::new();
    for (r, row) in rows.iter().enumerate() {
        for (k, &token) in row.iter().enumerate() {
            let (r, c) = (r as i32, ((width - row.len()).div_ceil(2) + k) as i32);
            let ys = [r, r + c, c, c - r, -r, -r - c, -c, r - c];
            let (y, x) = (ys[n], ys[(n + 2) % 8]);
            if token != "NIL" {
                lines.entry(y).or_default().insert(x, token);
            }
        }
    }
    for y in *lines.keys().next().unwrap()..=*lines.keys().last().unwrap() {
        let Some(line) = lines.get(&y) else {
            println!("NIL");
            continue;
        };
        let span = *line.keys().next().unwrap()..=*line.keys().last().unwrap();
        let tokens: Vec<&str> =
            span.step_by(1 + n % 2).map(|x| *line.get(&x).unwrap_or(&"NIL")).collect();
        println!("{}", tokens.join(" "));
    }
}

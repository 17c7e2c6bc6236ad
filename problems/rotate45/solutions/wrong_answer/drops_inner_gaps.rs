//! Prints only the tokens, without the gaps and empty lines between them.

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
            let (r, c) = (r as i32, ((width - row.len()) / 2 + k) as i32);
            let ys = [r, r + c, c, c - r, -r, -r - c, -c, r - c];
            let (y, x) = (ys[n], ys[(n + 2) % 8]);
            if token != "NIL" {
                lines.entry(y).or_default().insert(x, token);
            }
        }
    }
    for line in lines.into_values() {
        println!("{}", line.into_values().collect::<Vec<_>>().join(" "));
    }
}

//! Adds the numbers in 64 bits. O(N).

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let line = std::io::stdin().lines().nth(1).ok_or("a line is missing")??;
    let numbers = line.split_whitespace().map(str::parse::<u64>);
    println!("{}", numbers.sum::<Result<u64, _>>()?);
    Ok(())
}

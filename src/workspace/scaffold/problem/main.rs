//! Adds the numbers in 64 bits. O(N).

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let input = std::io::read_to_string(std::io::stdin())?;
    let numbers = input.split_whitespace().skip(1).map(str::parse::<u64>);
    println!("{}", numbers.sum::<Result<u64, _>>()?);
    Ok(())
}

//! Adds in 32 bits. The cases must reject it.

fn main() {
    let line = std::io::stdin().lines().nth(1).unwrap().unwrap();
    let numbers = line.split_whitespace().map(|word| word.parse::<u32>().unwrap());
    println!("{}", numbers.fold(0, u32::wrapping_add));
}

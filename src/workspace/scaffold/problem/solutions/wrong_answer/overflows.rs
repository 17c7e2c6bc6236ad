//! Adds in 32 bits. The cases must reject it.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = input.split_whitespace().skip(1);
    let numbers = numbers.map(|word| word.parse::<u32>().unwrap());
    println!("{}", numbers.fold(0, u32::wrapping_add));
}

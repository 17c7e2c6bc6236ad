//! `generator SEED SIZE` prints one input. The same arguments must give the same input.

fn main() {
    let argument = |index| std::env::args().nth(index).and_then(|word| word.parse::<u64>().ok());
    let mut state = argument(1).expect("a seed");
    let count = argument(2).unwrap_or(1).clamp(1, 100_000);
    let mut next = || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((state >> 33) % 1_000_000_001).to_string()
    };
    let numbers: Vec<String> = (0..count).map(|_| next()).collect();
    println!("{count}\n{}", numbers.join(" "));
}

//! Settles the number's binary digits from the highest down.

fn read() -> String {
    std::io::stdin().lines().next().unwrap().unwrap()
}

fn main() {
    let limit: u64 = read().parse().unwrap();
    let mut known = 0;
    for bit in (0..64).rev() {
        let guess = known | 1 << bit;
        if guess <= limit {
            println!("{guess}");
            match read().as_str() {
                "higher" => known = guess,
                "correct" => return,
                _ => {}
            }
        }
    }
}

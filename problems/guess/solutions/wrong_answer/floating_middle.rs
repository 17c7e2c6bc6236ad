//! Finds the middle in floating point, which rounds large numbers.

fn read() -> String {
    std::io::stdin().lines().next().unwrap().unwrap()
}

fn main() {
    let (mut low, mut high) = (1, read().parse::<u64>().unwrap());
    loop {
        let guess = ((low + high) as f64 / 2.0) as u64;
        println!("{guess}");
        match read().as_str() {
            "higher" => low = guess + 1,
            "lower" => high = guess - 1,
            _ => return,
        }
    }
}

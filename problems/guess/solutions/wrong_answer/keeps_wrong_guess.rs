//! Leaves a guess that was too low in the range.

fn read() -> String {
    std::io::stdin().lines().next().unwrap().unwrap()
}

fn main() {
    let (mut low, mut high) = (1, read().parse::<u64>().unwrap());
    loop {
        let guess = (low + high) / 2;
        println!("{guess}");
        match read().as_str() {
            "higher" => low = guess,
            "lower" => high = guess - 1,
            _ => return,
        }
    }
}

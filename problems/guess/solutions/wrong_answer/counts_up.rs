//! Tries every number in turn.

fn read() -> String {
    std::io::stdin().lines().next().unwrap().unwrap()
}

fn main() {
    for guess in 1..=read().parse::<u64>().unwrap() {
        println!("{guess}");
        if read() == "correct" {
            return;
        }
    }
}

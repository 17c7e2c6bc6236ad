//! Buffers its guesses and never flushes, so both sides wait.

fn read() -> String {
    std::io::stdin().lines().next().unwrap().unwrap()
}

fn main() {
    let (mut low, mut high) = (1, read().parse::<u64>().unwrap());
    let mut output = std::io::BufWriter::new(std::io::stdout());
    loop {
        let guess = (low + high) / 2;
        std::io::Write::write_fmt(&mut output, format_args!("{guess}\n")).unwrap();
        match read().as_str() {
            "higher" => low = guess + 1,
            "lower" => high = guess - 1,
            _ => return,
        }
    }
}

//! A second, independent solution, against which the answers are checked.

fn main() {
    let line = std::io::stdin().lines().nth(1).unwrap().unwrap();
    let mut sum = 0_u128;
    for word in line.split(' ') {
        sum += word.parse::<u128>().unwrap();
    }
    println!("{sum}");
}

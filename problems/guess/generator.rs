//! Prints N, of up to `SIZE + 1` binary digits, and the chosen number.

#[path = "../kit/random.rs"]
mod random;

use random::Request;

fn main() {
    let Request { mut random, size, .. } = Request::from_arguments();
    let largest = (2_usize << size.min(60)).min(1_000_000_000_000_000_001) - 1;
    let limit = random.between(1, largest);
    println!("{limit} {}", random.between(1, limit));
}

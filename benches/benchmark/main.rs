//! Measures paired ratios: `cargo bench`, or `cargo bench -- NAME...` for some sections.

mod archives;
mod bench;
mod classroom;
mod judging;
mod practice;
#[cfg(all(feature = "server", target_os = "linux"))]
mod server;
mod stress;
mod watching;

use bench::Bench;

type Section = fn(&Bench);

const SECTIONS: &[(&str, Section)] = &[
    ("judging", judging::run),
    ("watching", watching::run),
    ("classroom", classroom::run),
    ("practice", practice::run),
    ("archives", archives::run),
    ("stress", stress::run),
    #[cfg(all(feature = "server", target_os = "linux"))]
    ("server", server::run),
];

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n{name}");
            run(&Bench::new());
        }
    }
}

use crate::bench::Bench;

pub fn run(_bench: &Bench) {}

//! Seeded randomness for generators. Pinned hashes depend on every value, so the sequence is fixed.
#![allow(dead_code)] // Each generator uses only a part.

/// The SplitMix64 sequence.
pub struct Random(u64);

/// What the judge passes to a generator: `SEED SIZE [SHAPE]`.
pub struct Request {
    pub random: Random,
    pub size: usize,
    pub shape: Option<String>,
}

impl Request {
    pub fn from_arguments() -> Self {
        let mut arguments = std::env::args().skip(1);
        let mut number = || arguments.next().and_then(|word| word.parse::<u64>().ok());
        let (Some(seed), Some(size @ 1..)) = (number(), number()) else {
            eprintln!("usage: generator SEED SIZE [SHAPE]");
            std::process::exit(2);
        };
        Self { random: Random(seed), size: size as usize, shape: arguments.next() }
    }
}

impl Random {
    fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.draw() % bound as u64) as usize
    }

    /// A number in `low..=high`.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

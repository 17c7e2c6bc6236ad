//! Random numbers that depend only on a seed. Problems pin generated cases by their hashes, so
//! nothing here may differ between platforms.

/// SplitMix64.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// From 0 up to but not including `count`, or 0 if that is 0.
    pub fn rank(&mut self, count: u128) -> u128 {
        if count <= u128::from(u32::MAX) {
            return (u128::from(self.next()) * count) >> 64;
        }
        let high = u128::from(self.next()) << 64;
        (high | u128::from(self.next())) % count
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.rank(count as u128) as usize
    }

    /// Both ends are included. `low` wins if they cross.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.rank(high.saturating_sub(low) as u128 + 1) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.between(0, last));
        }
    }
}

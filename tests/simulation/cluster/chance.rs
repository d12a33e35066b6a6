//! The one source of randomness in a run.

use std::ops::Range;

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
use ulid::Ulid;

/// A named generator, so that a seed means the same on every machine.
pub struct Chance(Xoshiro256PlusPlus);

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn number(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn within(&mut self, range: Range<i64>) -> i64 {
        range.start + (self.number() % range.end.abs_diff(range.start)) as i64
    }

    pub fn percent(&mut self, rate: i64) -> bool {
        self.within(0..100) < rate
    }

    pub fn index(&mut self, length: usize) -> usize {
        self.within(0..length as i64) as usize
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.index(choices.len())]
    }

    pub fn ulid(&mut self) -> Ulid {
        Ulid(u128::from(self.number()) << 16)
    }
}

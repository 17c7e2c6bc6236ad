//! How the words of a field are spelled: their letters, and patterns such as `12:30` or `1+2*3`.

use super::document::{Letter, plainness};
use std::collections::{BTreeMap, BTreeSet};

/// Fewer examples than this may agree by chance.
pub const CONVINCING: usize = 12;
const MOST_PATTERNS: usize = 4;
const LONGEST_CODE: usize = 12;

#[derive(Debug, Clone, Default)]
pub struct Spelling {
    alphabet: BTreeSet<Letter>,
    groups: usize,
    words: usize,
    /// The letters that every group has exactly once, such as a maze's start.
    unique: Option<BTreeSet<Letter>>,
    /// The letters seen first and last in a group, such as a grid's corners.
    ends: [BTreeSet<Letter>; 2],
    /// The sorts of letter seen next to each other; 0 is a word's edge.
    neighbours: BTreeSet<[u8; 2]>,
    /// Each word as its runs of one sort. One more than `MOST_PATTERNS` means any.
    patterns: BTreeSet<Vec<u8>>,
    lengths: BTreeSet<usize>,
    /// The letters seen at each of the first positions.
    positions: BTreeSet<(usize, Letter)>,
}

fn sort_of(letter: Letter) -> u8 {
    match letter.first_byte() {
        b'0'..=b'9' => b'0',
        b'A'..=b'Z' => b'A',
        b'a'..=b'z' | 0x80.. => b'a',
        other => other,
    }
}

impl Spelling {
    /// The plainest first.
    pub fn alphabet(&self) -> Vec<Letter> {
        let mut letters: Vec<Letter> = self.alphabet.iter().copied().collect();
        letters.sort_by_key(|letter| letter.bytes().map(plainness).collect::<Vec<_>>());
        letters
    }

    /// The words of one list or run.
    pub fn add_group(&mut self, words: &[Vec<Letter>]) {
        let mut tally: BTreeMap<Letter, usize> = BTreeMap::new();
        for word in words {
            word.iter().for_each(|&letter| *tally.entry(letter).or_default() += 1);
            let mut sorts: Vec<u8> =
                [0].into_iter().chain(word.iter().copied().map(sort_of)).chain([0]).collect();
            self.neighbours.extend(sorts.windows(2).map(|pair| [pair[0], pair[1]]));
            if self.patterns.len() <= MOST_PATTERNS {
                sorts.dedup();
                self.patterns.insert(sorts);
            }
            self.lengths.insert(word.len());
            self.positions.extend(word.iter().copied().enumerate().take(LONGEST_CODE));
        }
        (self.groups, self.words) = (self.groups + 1, self.words + words.len());
        self.alphabet.extend(tally.keys());
        self.ends[0].extend(words.first().and_then(|word| word.first()));
        self.ends[1].extend(words.last().and_then(|word| word.last()));
        tally.retain(|letter, times| {
            *times == 1 && self.unique.as_ref().is_none_or(|all| all.contains(letter))
        });
        self.unique = Some(tally.into_keys().collect());
    }

    pub fn admits(&self, other: &Self) -> bool {
        let has_many_groups = self.groups >= CONVINCING;
        let is_landmark = |letter: &&Letter| {
            has_many_groups || (sort_of(**letter) == b'A' && self.alphabet.len() <= 8)
        };
        let keeps_landmarks = other.unique.as_ref().is_none_or(|theirs| {
            self.unique.iter().flatten().filter(is_landmark).all(|letter| theirs.contains(letter))
        });
        let keeps_ends = self
            .ends
            .iter()
            .zip(&other.ends)
            .all(|(ours, theirs)| !has_many_groups || ours.len() > 1 || theirs.is_subset(ours));
        keeps_landmarks && keeps_ends && (self.words < CONVINCING || self.admits_patterns(other))
    }

    fn admits_patterns(&self, other: &Self) -> bool {
        let has_patterns = self.patterns.len() <= MOST_PATTERNS;
        // A date or a chess square, as opposed to a row of a grid.
        let is_code = has_patterns
            && self.patterns.iter().all(|pattern| pattern.len() > 3)
            && self.lengths.len() == 1;
        other.neighbours.is_subset(&self.neighbours)
            && (!has_patterns || other.patterns.is_subset(&self.patterns))
            && (!is_code || other.positions.is_subset(&self.positions))
    }
}

//! Properties that a list, a graph or a text may have. One that every example has is kept.

use super::document::{Letter, Token};
use std::collections::{HashMap, HashSet};

/// A set of the properties below.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Invariants(u32);

impl Invariants {
    pub const ALL: Self = Self(u32::MAX);
    const ASCENDING: Self = Self(1);
    const DESCENDING: Self = Self(1 << 1);
    const DISTINCT: Self = Self(1 << 2);
    pub const PERMUTATION: Self = Self(1 << 3);
    const NONZERO: Self = Self(1 << 4);
    /// As in a list of parents that come before their children.
    const BELOW_POSITION: Self = Self(1 << 5);
    const BELOW_POSITION_FROM_ZERO: Self = Self(1 << 6);
    const NO_REPEATED_ARC: Self = Self(1 << 7);
    pub const NO_REPEATED_EDGE: Self = Self(1 << 8);
    const CONNECTED: Self = Self(1 << 9);
    const FOREST: Self = Self(1 << 10);
    const ACYCLIC: Self = Self(1 << 11);
    const BALANCED: Self = Self(1 << 12);
    const NO_LEADING_ZERO: Self = Self(1 << 13);
    const SYMMETRIC: Self = Self(1 << 14);
    const ZERO_DIAGONAL: Self = Self(1 << 15);
    /// A list of parents, in any order, that makes a tree.
    const ROOTED: Self = Self(1 << 16);
    /// As in a positive number that is too long for an integer.
    const STARTS_ABOVE_ZERO: Self = Self(1 << 17);

    /// Every property but those that are said not to hold.
    fn of(properties: &[(Self, bool)]) -> Self {
        let lacking = properties.iter().filter(|(_, holds)| !holds);
        lacking.fold(Self::ALL, |all, (property, _)| all.without(*property))
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    #[must_use]
    pub fn shared(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[must_use]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn of_numbers(numbers: &[i64]) -> Self {
        let mut sorted = numbers.to_vec();
        sorted.sort_unstable();
        let is_distinct = sorted.windows(2).all(|pair| pair[0] < pair[1]);
        let counts_from = |first: i64| sorted.iter().zip(first..).all(|(a, b)| *a == b);
        let stays_below = |first: i64| numbers.iter().zip(first..).all(|(a, b)| *a <= b);
        Self::of(&[
            (Self::ASCENDING, numbers.is_sorted()),
            (Self::DESCENDING, numbers.iter().rev().is_sorted()),
            (Self::DISTINCT, is_distinct),
            (Self::PERMUTATION, counts_from(0) || counts_from(1)),
            (Self::NONZERO, !numbers.contains(&0)),
            (Self::BELOW_POSITION, stays_below(1)),
            (Self::BELOW_POSITION_FROM_ZERO, stays_below(0)),
        ])
    }

    /// `parents` are of the last vertices, numbered from 0.
    pub fn of_parents(parents: &[i64], vertices: usize) -> Self {
        let first = (vertices - parents.len()) as i64;
        let arcs: Vec<(i64, i64)> = (first..).zip(parents.iter().copied()).collect();
        Self::of(&[(Self::ROOTED, is_acyclic(&arcs))])
    }

    pub fn of_edges(edges: &[(i64, i64)], vertices: usize) -> Self {
        let are_distinct = |key: fn(&(i64, i64)) -> (i64, i64)| {
            edges.iter().map(key).collect::<HashSet<_>>().len() == edges.len()
        };
        let mut leaders: HashMap<i64, i64> = HashMap::new();
        for &(from, to) in edges {
            let [from, to] = [from, to].map(|mut vertex| {
                while let Some(&leader) = leaders.get(&vertex) {
                    let next = leaders.get(&leader).copied().unwrap_or(leader);
                    leaders.insert(vertex, next);
                    vertex = next;
                }
                vertex
            });
            leaders.extend((from != to).then_some((from, to)));
        }
        Self::of(&[
            (Self::NO_REPEATED_ARC, are_distinct(|&arc| arc)),
            (Self::NO_REPEATED_EDGE, are_distinct(|&(a, b)| (a.min(b), a.max(b)))),
            (Self::CONNECTED, leaders.len() + 1 >= vertices),
            (Self::FOREST, leaders.len() == edges.len()),
            (Self::ACYCLIC, is_acyclic(edges)),
        ])
    }

    pub fn of_word(letters: &[Letter]) -> Self {
        let bytes = || letters.iter().map(|letter| letter.first_byte());
        let depth = bytes().try_fold(0_usize, |depth, byte| match byte {
            b'(' | b'[' | b'{' => Some(depth + 1),
            b')' | b']' | b'}' => depth.checked_sub(1),
            _ => Some(depth),
        });
        Self::of(&[
            (Self::BALANCED, depth == Some(0)),
            (Self::NO_LEADING_ZERO, letters.len() < 2 || letters[0].first_byte() != b'0'),
            (Self::STARTS_ABOVE_ZERO, bytes().next() != Some(b'0')),
            (Self::ASCENDING, letters.is_sorted()),
        ])
    }

    /// The lines of a run, each a list or one word.
    pub fn of_table(lines: &[&[Token]]) -> Self {
        let cells = |line: &&[Token]| match line {
            [word] if lines.len() > 1 && word.length() == lines.len() => {
                word.letters().into_iter().map(|letter| Token::spelled([letter])).collect()
            }
            _ => line.to_vec(),
        };
        let is_wide = |line: &&[Token]| {
            line.len() == lines.len() || matches!(line, [word] if word.length() == lines.len())
        };
        let square: Option<Vec<Vec<Token>>> =
            lines.iter().all(is_wide).then(|| lines.iter().map(cells).collect());
        let everywhere = |holds: fn(&[Vec<Token>], usize) -> bool| {
            square.as_ref().is_some_and(|rows| (0..rows.len()).all(|row| holds(rows, row)))
        };
        Self::of(&[
            (Self::SYMMETRIC, everywhere(|rows, a| (0..a).all(|b| rows[a][b] == rows[b][a]))),
            (Self::ZERO_DIAGONAL, everywhere(|rows, a| rows[a][a] == Token::Number(0))),
        ])
    }
}

fn is_acyclic(arcs: &[(i64, i64)]) -> bool {
    let mut vertices: HashMap<i64, (usize, Vec<i64>)> = HashMap::new();
    for &(from, to) in arcs {
        vertices.entry(from).or_default().1.push(to);
        vertices.entry(to).or_default().0 += 1;
    }
    let mut ready: Vec<i64> =
        vertices.iter().filter(|(_, (entering, _))| *entering == 0).map(|(&id, _)| id).collect();
    while let Some(vertex) = ready.pop() {
        for next in vertices.remove(&vertex).unwrap_or_default().1 {
            let entering = &mut vertices.entry(next).or_default().0;
            *entering -= 1;
            ready.extend((*entering == 0).then_some(next));
        }
    }
    vertices.is_empty()
}

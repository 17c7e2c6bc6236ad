//! Alphabets such as `"a-z_"`, and patterns such as `"[A-Z][a-z]*"`.
//!
//! A pattern is a small regular expression. It is matched by carrying the set of positions that can
//! be reached, so that there is no backtracking.

use super::document::Letter;
use super::random::Random;
use std::collections::HashSet;

const MAX_ALPHABET: usize = 1 << 16;
const MAX_NESTING: usize = 8;
/// Stands for the missing upper end of `*` and `+`.
const UNBOUNDED: usize = 1_000_000;

/// A letter of a quoted text. One that followed a backslash has no special meaning.
#[derive(Clone, Copy)]
struct QuotedLetter {
    letter: Letter,
    is_escaped: bool,
}

impl QuotedLetter {
    fn is(self, special: u8) -> bool {
        !self.is_escaped && self.letter == Letter::new(&[special])
    }
}

fn written_letters(quoted: &str) -> Result<Vec<QuotedLetter>, String> {
    let mut letters = Vec::new();
    let mut characters = quoted.chars();
    while let Some(character) = characters.next() {
        let is_escaped = character == '\\';
        let letter = match if is_escaped { characters.next() } else { Some(character) } {
            Some('t') if is_escaped => Letter::from('\t'),
            Some('x') if is_escaped => {
                let digits: String = characters.by_ref().take(2).collect();
                let byte = u8::from_str_radix(&digits, 16).ok().filter(|&byte| byte != b'\n');
                Letter::new(&[byte.ok_or("\\x needs two hexadecimal digits, and no line break")?])
            }
            Some(other) if is_escaped && other.is_ascii_alphanumeric() => {
                return Err(format!("\\{other} means nothing here; list the letters, as in [0-9]"));
            }
            Some(other) => Letter::from(other),
            None => Letter::from('\\'),
        };
        letters.push(QuotedLetter { letter, is_escaped });
    }
    Ok(letters)
}

/// The bytes that a quoted text stands for.
pub fn unescaped(quoted: &str) -> Result<Vec<u8>, String> {
    Ok(written_letters(quoted)?.iter().flat_map(|written| written.letter.bytes()).collect())
}

/// The letters of `quoted`, in ascending order.
pub fn alphabet(quoted: &str) -> Result<Vec<Letter>, String> {
    let letters = written_letters(quoted)?;
    match &letters[..] {
        // Those who know regular expressions write "[a-z]".
        [open, inner @ .., close]
            if open.is(b'[') && close.is(b']') && inner.iter().any(|written| written.is(b'-')) =>
        {
            expand_ranges(inner)
        }
        all => expand_ranges(all),
    }
}

/// A dash makes a range only between letters or digits, so `"+-*/"` is four letters.
fn expand_ranges(mut rest: &[QuotedLetter]) -> Result<Vec<Letter>, String> {
    let end_of_range =
        |written: &QuotedLetter| written.letter.to_char().filter(|end| end.is_alphanumeric());
    let mut letters = Vec::new();
    while let [first, after @ ..] = rest {
        if let [dash, last, after @ ..] = after
            && dash.is(b'-')
            && let (Some(first), Some(last)) = (end_of_range(first), end_of_range(last))
        {
            if first > last {
                return Err(format!("{first}-{last} runs backward"));
            }
            letters.extend((first..=last).take(MAX_ALPHABET + 1).map(Letter::from));
            rest = after;
        } else {
            letters.push(first.letter);
            rest = after;
        }
        if letters.len() > MAX_ALPHABET {
            return Err(format!("an alphabet has at most {MAX_ALPHABET} letters"));
        }
    }
    letters.sort_unstable();
    letters.dedup();
    if letters.is_empty() { Err("the alphabet is empty".into()) } else { Ok(letters) }
}

#[derive(Debug, Clone)]
pub enum Pattern {
    /// One of these, which ascend.
    Letter(Vec<Letter>),
    Sequence(Vec<Pattern>),
    Either(Vec<Pattern>),
    Repeated {
        part: Box<Pattern>,
        least: usize,
        most: usize,
    },
}

impl Pattern {
    pub fn parse(quoted: &str) -> Result<Self, String> {
        let letters = written_letters(quoted)?;
        let mut rest = &letters[..];
        let pattern = Self::parse_either(&mut rest, 0)?;
        if rest.is_empty() { Ok(pattern) } else { Err("the pattern has a ) without a (".into()) }
    }

    fn parse_either(rest: &mut &[QuotedLetter], nesting: usize) -> Result<Self, String> {
        if nesting > MAX_NESTING {
            return Err(format!("a pattern's groups nest at most {MAX_NESTING} deep"));
        }
        let mut choices = Vec::new();
        let mut parts = Vec::new();
        while let [next, after @ ..] = *rest
            && !next.is(b')')
        {
            *rest = after;
            if next.is(b'|') {
                choices.push(Self::Sequence(std::mem::take(&mut parts)));
                continue;
            }
            let part = if next.is(b'(') {
                let group = Self::parse_either(rest, nesting + 1)?;
                take_until(rest, b')')?;
                group
            } else if next.is(b'[') {
                let class = take_until(rest, b']')?;
                if class.first().is_some_and(|first| first.is(b'^')) {
                    return Err("list the letters that are allowed; [^…] is not supported".into());
                }
                Self::Letter(expand_ranges(class)?)
            } else if b"*+?{".iter().any(|&special| next.is(special)) {
                return Err(
                    "in a pattern, * + ? and { follow what they repeat; write \\+ for a plus"
                        .into(),
                );
            } else {
                Self::Letter(vec![next.letter])
            };
            parts.push(part.with_repetition(rest)?);
        }
        choices.push(Self::Sequence(parts));
        Ok(if choices.len() == 1 { choices.remove(0) } else { Self::Either(choices) })
    }

    fn with_repetition(self, rest: &mut &[QuotedLetter]) -> Result<Self, String> {
        let [next, after @ ..] = *rest else { return Ok(self) };
        if !b"*+?{".iter().any(|&special| next.is(special)) {
            return Ok(self);
        }
        *rest = after;
        let (least, most) = match next.letter.first_byte() {
            b'*' => (0, UNBOUNDED),
            b'+' => (1, UNBOUNDED),
            b'?' => (0, 1),
            _ => {
                let text: String = take_until(rest, b'}')?
                    .iter()
                    .filter_map(|written| written.letter.to_char())
                    .collect();
                let (least, most) = text.split_once(',').unwrap_or((&text, &text));
                let most = if most.is_empty() { Ok(UNBOUNDED) } else { most.trim().parse() };
                match (least.trim().parse(), most) {
                    (Ok(least), Ok(most)) if least <= most && most <= UNBOUNDED => (least, most),
                    _ => {
                        return Err(format!("expected {{2}} or {{1,5}}, with at most {UNBOUNDED}"));
                    }
                }
            }
        };
        if most > 1 && self.lengths().0 == 0 {
            return Err("a part that may be empty cannot be repeated".into());
        }
        Ok(Self::Repeated { part: Box::new(self), least, most })
    }

    /// Of its shortest and its longest match.
    pub fn lengths(&self) -> (usize, usize) {
        let (least, most) = match self {
            Self::Letter(_) => (1, 1),
            Self::Sequence(parts) => sum_of_lengths(parts),
            Self::Either(choices) => {
                let lengths = choices.iter().map(Self::lengths);
                lengths.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
            }
            Self::Repeated { part, least, most } => {
                let (shortest, longest) = part.lengths();
                (shortest.saturating_mul(*least), longest.saturating_mul(*most))
            }
        };
        (least.min(u32::MAX as usize), most.min(UNBOUNDED.max(least)).min(u32::MAX as usize))
    }

    /// In any order, and with repeats.
    pub fn letters(&self) -> Vec<Letter> {
        match self {
            Self::Letter(letters) => letters.clone(),
            Self::Sequence(parts) | Self::Either(parts) => {
                parts.iter().flat_map(Self::letters).collect()
            }
            Self::Repeated { part, .. } => part.letters(),
        }
    }

    pub fn matches(&self, word: &[Letter]) -> bool {
        self.ends(word, vec![0]).contains(&word.len())
    }

    /// The positions at which a match can end, if it begins at any of `starts`.
    fn ends(&self, word: &[Letter], starts: Vec<usize>) -> Vec<usize> {
        let mut ends: Vec<usize> = match self {
            Self::Letter(letters) => {
                let fits = |&at: &usize| {
                    word.get(at).is_some_and(|letter| letters.binary_search(letter).is_ok())
                };
                starts.into_iter().filter(fits).map(|at| at + 1).collect()
            }
            Self::Sequence(parts) => {
                parts.iter().fold(starts, |reached, part| part.ends(word, reached))
            }
            Self::Either(choices) => {
                choices.iter().flat_map(|choice| choice.ends(word, starts.clone())).collect()
            }
            Self::Repeated { part, least, most } => {
                let mut reached = HashSet::new();
                let mut frontier = starts;
                for round in 0..=*most {
                    if round >= *least {
                        // A position that fewer rounds reached has been followed already.
                        frontier.retain(|&at| reached.insert(at));
                    }
                    if frontier.is_empty() || round == *most {
                        break;
                    }
                    frontier = part.ends(word, frontier);
                }
                reached.into_iter().collect()
            }
        };
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// Appends a match that is as near to `length` letters as it can easily be made.
    pub fn generate(&self, length: usize, random: &mut Random, word: &mut Vec<Letter>) {
        let end = word.len() + length;
        // A length for one part, which leaves the parts after it something that they can match.
        let share = |part: &Self, after: (usize, usize), room: usize, random: &mut Random| {
            let (shortest, longest) = part.lengths();
            let least = room.saturating_sub(after.1).clamp(shortest, longest);
            let most = room.saturating_sub(after.0).clamp(least, longest);
            let usual_most = if random.one_in(8) { most } else { most.min(least + 8) };
            random.between(least, usual_most)
        };
        match self {
            Self::Letter(letters) => word.push(*random.pick(letters)),
            Self::Sequence(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    let after = sum_of_lengths(&parts[index + 1..]);
                    let length = share(part, after, end.saturating_sub(word.len()), random);
                    part.generate(length, random, word);
                }
            }
            Self::Either(choices) => {
                let fits =
                    |choice: &&Self| (choice.lengths().0..=choice.lengths().1).contains(&length);
                let fitting: Vec<&Self> = choices.iter().filter(fits).collect();
                let choice =
                    if fitting.is_empty() { random.pick(choices) } else { *random.pick(&fitting) };
                choice.generate(length, random, word);
            }
            Self::Repeated { part, least, most } => {
                let (shortest, longest) = part.lengths();
                for round in 1..=*most {
                    let room = end.saturating_sub(word.len());
                    if round > *least && room < shortest.max(1) {
                        break;
                    }
                    let after = (
                        least.saturating_sub(round) * shortest,
                        (most - round).saturating_mul(longest),
                    );
                    part.generate(share(part, after, room, random), random, word);
                }
            }
        }
    }
}

fn sum_of_lengths(parts: &[Pattern]) -> (usize, usize) {
    parts.iter().map(Pattern::lengths).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
}

/// What comes before `close`, which is passed over too.
fn take_until<'a>(rest: &mut &'a [QuotedLetter], close: u8) -> Result<&'a [QuotedLetter], String> {
    let end = rest.iter().position(|written| written.is(close));
    let end = end.ok_or_else(|| format!("the pattern lacks a {}", char::from(close)))?;
    let inner = &rest[..end];
    *rest = &rest[end + 1..];
    Ok(inner)
}

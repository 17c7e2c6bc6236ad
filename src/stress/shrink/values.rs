//! Makes numbers smaller and words plainer, leaving every size as it is.

use super::constraints::class_of;
use super::document::{Cell, Letter, Token};
use super::layout::Field;
use super::shape::Kind;
use super::{Shrinker, State};
use crate::error::Result;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

/// With more numbers than this, lowering them one by one would not help a reader.
const MOST_SINGLES: usize = 200;

impl Shrinker<'_> {
    /// The tokens that may be edited, by field.
    fn editable(&self, wanted: fn(Kind) -> bool) -> BTreeMap<Field, Vec<Cell>> {
        let State { layout, constraints, is_validated, .. } = &self.state;
        let counting = layout.dimensions.values().filter(|dimension| !dimension.uses.is_empty());
        let counts: HashSet<Cell> = counting.filter_map(|dimension| dimension.cell()).collect();
        let mut fields: BTreeMap<Field, Vec<Cell>> = BTreeMap::new();
        for group in layout.groups.iter().filter(|group| wanted(group.kind)) {
            if *is_validated || group.is_list || !constraints.is_frozen(class_of(group.field)) {
                let cells = group.cells.iter().filter(|cell| !counts.contains(cell));
                fields.entry(group.field).or_default().extend(cells);
            }
        }
        fields.retain(|_, cells| !cells.is_empty());
        fields
    }

    /// The number nearest to 0 in the range that `field` was seen in.
    fn plainest(&self, field: Field) -> i64 {
        let span = self.state.constraints.field(field).map(|facts| facts.numbers);
        span.map_or(0, |span| 0.max(span.least).min(span.most))
    }

    fn number(&self, cell: Cell) -> i64 {
        self.state.document[cell].number().unwrap_or(0)
    }

    /// Changes many numbers or letters at once.
    pub(super) fn simplify_in_bulk(&mut self, most_pieces: usize) -> Result<()> {
        let fields = self.editable(|kind| kind == Kind::Number);
        for (&field, cells) in &fields {
            let targets = [0, 1, self.plainest(field)];
            self.in_pieces(cells.len(), most_pieces, targets.len(), |state, piece, target| {
                let target = Token::Number(targets[target]);
                Some(state.document.with(cells[piece].iter().map(|&cell| (cell, target.clone()))))
            })?;
        }
        let together: Vec<Cell> = fields.values().flatten().copied().collect();
        let lowest = fields.keys().map(|&field| self.plainest(field)).max().unwrap_or(0);
        self.rescale(&together, lowest)?;
        for (&field, cells) in &fields {
            self.rescale(cells, self.plainest(field))?;
        }
        for (field, cells) in self.editable(|kind| matches!(kind, Kind::Word(_))) {
            self.simplify_words(field, &cells, most_pieces)?;
        }
        Ok(())
    }

    /// Tries each of `variants` edits on all of `length` things, then on halves, quarters and so on.
    fn in_pieces(
        &mut self,
        length: usize,
        most_pieces: usize,
        variants: usize,
        edit: impl Fn(&State, Range<usize>, usize) -> Option<super::Document> + Sync,
    ) -> Result<()> {
        let mut size = length;
        while size > 0 && length / size <= most_pieces {
            let mut start = 0;
            while start < length {
                let first = |attempt: usize| start + attempt / variants * size;
                let candidate = |state: &State, attempt: usize| {
                    edit(
                        state,
                        first(attempt)..length.min(first(attempt) + size),
                        attempt % variants,
                    )
                };
                match self.attempt((length - start).div_ceil(size) * variants, candidate)? {
                    Some(attempt) => start = first(attempt) + size,
                    None => break,
                }
            }
            size = if size == 1 { 0 } else { size.div_ceil(2) };
        }
        Ok(())
    }

    /// Lowers all of `cells` in ways that keep their order, their differences or their ratios.
    fn rescale(&mut self, cells: &[Cell], plainest: i64) -> Result<()> {
        loop {
            let distinct: BTreeSet<i64> = cells.iter().map(|&cell| self.number(cell)).collect();
            let ranked: Vec<i64> = distinct.into_iter().collect();
            let Some(&least) = ranked.first().filter(|_| cells.len() > 1) else { return Ok(()) };
            let starts = [0, 1, plainest];
            let candidate = |state: &State, attempt: usize| {
                let start = starts[attempt % starts.len()];
                let lowered = |number: i64| match attempt {
                    0..3 => {
                        start.checked_add(ranked.partition_point(|&other| other < number) as i64)
                    }
                    3..6 => number.checked_sub(least)?.checked_add(start),
                    6 => Some(number / 1000),
                    7 => Some(number / 10),
                    _ => Some(number / 2),
                };
                let change = |&cell: &Cell| {
                    Some((cell, Token::Number(lowered(state.document[cell].number()?)?)))
                };
                Some(state.document.with(cells.iter().map(change).collect::<Option<Vec<_>>>()?))
            };
            if self.attempt(9, candidate)?.is_none() {
                return Ok(());
            }
        }
    }

    fn simplify_words(&mut self, field: Field, cells: &[Cell], most_pieces: usize) -> Result<()> {
        let alphabet = self
            .state
            .constraints
            .field(field)
            .map(|facts| facts.spelling.alphabet())
            .unwrap_or_default();
        // `change` is given each letter's position among all of the field's.
        let respell = |state: &State, change: &dyn Fn(usize, Letter) -> Letter| {
            let mut positions = 0..;
            let word = |&cell: &Cell| {
                let letters = state.document[cell].letters().into_iter().zip(&mut positions);
                (cell, Token::spelled(letters.map(|(letter, at)| change(at, letter))))
            };
            Some(state.document.with(cells.iter().map(word)))
        };
        let length = cells.iter().map(|&cell| self.state.document[cell].length()).sum();
        self.in_pieces(length, most_pieces, alphabet.len().min(2), |state, piece, plain| {
            respell(state, &|at, letter| if piece.contains(&at) { alphabet[plain] } else { letter })
        })?;
        let present: HashSet<Letter> =
            cells.iter().flat_map(|&cell| self.state.document[cell].letters()).collect();
        for (rank, old) in
            alphabet.iter().enumerate().filter(|(_, letter)| present.contains(letter))
        {
            // The plainest few, and the first of each other sort.
            let is_tried = |letter: &&Letter| {
                alphabet[..rank.min(4)].contains(letter) || b"aA0".contains(&letter.first_byte())
            };
            let plainer: Vec<Letter> = alphabet[..rank].iter().filter(is_tried).copied().collect();
            self.attempt(plainer.len(), |state, new| {
                respell(state, &|_, letter| if letter == *old { plainer[new] } else { letter })
            })?;
        }
        Ok(())
    }

    /// Lowers equal numbers together, then each alone.
    pub(super) fn lower_each(&mut self) -> Result<()> {
        let fields = self.editable(|kind| kind == Kind::Number);
        if fields.values().map(Vec::len).sum::<usize>() > MOST_SINGLES {
            return Ok(());
        }
        let together: Vec<Cell> = fields.values().flatten().copied().collect();
        let mut tried = HashSet::new();
        for (&field, cells) in &fields {
            for &cell in cells {
                for among in [&together[..], cells, &[cell]] {
                    let is_equal = |other: &Cell| self.number(*other) == self.number(cell);
                    let equal: Vec<Cell> = among.iter().copied().filter(is_equal).collect();
                    if tried.insert(equal.clone()) {
                        self.lower(&equal, self.plainest(field))?;
                    }
                }
            }
        }
        let reals = self.editable(|kind| kind == Kind::Real);
        for (field, cells) in reals {
            cells.iter().take(MOST_SINGLES).try_for_each(|&cell| self.round(field, cell))?;
        }
        Ok(())
    }

    fn set(&mut self, cells: &[Cell], choices: &[Token]) -> Result<Option<usize>> {
        self.attempt(choices.len(), |state, choice| {
            Some(state.document.with(cells.iter().map(|&cell| (cell, choices[choice].clone()))))
        })
    }

    /// `cells` hold one number. Tries the plainest values, then searches by halves.
    fn lower(&mut self, cells: &[Cell], plainest: i64) -> Result<()> {
        let number = self.number(cells[0]);
        let direction = number.signum();
        let near = |start: i64| (0..4).map(move |step| start.saturating_add(step * direction));
        let choices =
            [0, 1].into_iter().chain(near(0)).chain(near(plainest)).chain(number.checked_abs());
        let choices: Vec<Token> = choices.map(Token::Number).collect();
        if self.set(cells, &choices)?.is_some_and(|choice| choice + 1 < choices.len()) {
            return Ok(());
        }
        let mut passing = i128::from(if self.state.is_validated { 0 } else { plainest });
        let mut failing = i128::from(self.number(cells[0]));
        while (failing - passing).abs() > 1 {
            let middle = (failing + passing) / 2;
            // The neighbour keeps the parity, on which much depends.
            let alike = middle + (failing - middle) % 2;
            match self.set(cells, &[middle, alike].map(|choice| Token::Number(choice as i64)))? {
                Some(_) => failing = self.number(cells[0]).into(),
                None => passing = middle,
            }
        }
        Ok(())
    }

    /// Brings a real number nearer to 0 or to a round one, with as many decimals as it had.
    fn round(&mut self, field: Field, cell: Cell) -> Result<()> {
        let (least, most) =
            self.state.constraints.field(field).map_or((0.0, 0.0), |facts| facts.reals);
        loop {
            let token = &self.state.document[cell];
            let (value, text) = (token.real().unwrap_or(0.0), token.text());
            let decimals =
                text.iter().rposition(|&byte| byte == b'.').map_or(0, |at| text.len() - at - 1);
            let plainest = 0.0_f64.max(least.ceil()).min(most.floor());
            let choices = [
                0.0,
                1.0,
                plainest,
                (value / 2.0).trunc(),
                value.trunc(),
                (value * 10.0).trunc() / 10.0,
            ];
            let choices =
                choices.map(|choice| Token::new(format!("{:.decimals$}", choice + 0.0).as_bytes()));
            if self.set(&[cell], &choices)?.is_none() {
                return Ok(());
            }
        }
    }
}

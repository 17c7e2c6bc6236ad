//! Makes numbers smaller and words plainer, leaving every size as it is.

use super::plainness::plainness;
use super::{Shrinker, State};
use crate::error::Result;
use crate::spec::{Cell, Document, Kind, Letter, Number, Token, VariableId};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

/// With more numbers than this, lowering them one by one would not help a reader.
const MOST_SINGLES: usize = 200;

/// The tokens of one variable that may be edited.
struct Field {
    cells: Vec<Cell>,
    /// The number nearest to 0 that its range allows.
    plainest: Number,
}

impl Field {
    fn plainest_integer(&self) -> i64 {
        self.plainest.to_i64().unwrap_or(0)
    }
}

impl Shrinker<'_> {
    /// All the tokens of this kind, but for those that count something.
    fn editable(&self, kind: Kind) -> BTreeMap<VariableId, Field> {
        let layout = &self.state.layout;
        let counting = layout.dimensions.values().filter(|dimension| !dimension.uses.is_empty());
        let counts: HashSet<Cell> = counting.filter_map(|dimension| dimension.cell()).collect();
        let mut fields: BTreeMap<VariableId, Field> = BTreeMap::new();
        for group in layout.groups.iter().filter(|group| group.kind == kind) {
            let new = || Field { cells: Vec::new(), plainest: group.plainest };
            let cells = group.cells.iter().filter(|cell| !counts.contains(cell));
            fields.entry(group.variable).or_insert_with(new).cells.extend(cells);
        }
        fields.retain(|_, field| !field.cells.is_empty());
        fields
    }

    fn number(&self, cell: Cell) -> i64 {
        self.state.document[cell].number().unwrap_or(0)
    }

    /// Changes many numbers or letters at once.
    pub(super) fn simplify_in_bulk(&mut self, most_pieces: usize) -> Result<()> {
        let fields = self.editable(Kind::Integer);
        for field in fields.values() {
            let targets = [0, 1, field.plainest_integer()].map(Token::Number);
            self.fill_pieces(&field.cells, &targets, most_pieces)?;
        }
        let together: Vec<Cell> = fields.values().flat_map(|field| &field.cells).copied().collect();
        let lowest = fields.values().map(Field::plainest_integer).max().unwrap_or(0);
        self.rescale(&together, lowest)?;
        for field in fields.values() {
            self.rescale(&field.cells, field.plainest_integer())?;
        }
        for (variable, field) in self.editable(Kind::Text) {
            self.simplify_words(variable, &field.cells, most_pieces)?;
        }
        for (variable, field) in self.editable(Kind::Choice) {
            let shortest =
                self.state.spec.choices_of(variable).iter().min_by_key(|word| (word.len(), *word));
            self.fill_pieces(
                &field.cells,
                &Vec::from_iter(shortest.map(|word| Token::new(word))),
                most_pieces,
            )?;
        }
        Ok(())
    }

    /// Sets all of `cells` to one of `targets`, then halves of them, and so on.
    fn fill_pieces(&mut self, cells: &[Cell], targets: &[Token], most_pieces: usize) -> Result<()> {
        self.in_pieces(cells.len(), most_pieces, targets.len(), |state, piece, target| {
            Some(
                state
                    .document
                    .with(cells[piece].iter().map(|&cell| (cell, targets[target].clone()))),
            )
        })
    }

    /// Tries each of `variants` edits on all of `length` things, then on halves, quarters and so on.
    fn in_pieces(
        &mut self,
        length: usize,
        most_pieces: usize,
        variants: usize,
        edit: impl Fn(&State, Range<usize>, usize) -> Option<Document> + Sync,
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

    fn simplify_words(
        &mut self,
        variable: VariableId,
        cells: &[Cell],
        most_pieces: usize,
    ) -> Result<()> {
        let mut alphabet = self.state.spec.alphabet_of(variable).to_vec();
        alphabet.sort_by_cached_key(|letter| letter.bytes().map(plainness).collect::<Vec<_>>());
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
        if let [open, close, ..] = alphabet[..] {
            // Balanced brackets cannot be changed a piece at a time.
            self.attempt(1, |state, _| {
                let nested = |&cell: &Cell| {
                    let length = state.document[cell].length();
                    (
                        cell,
                        Token::spelled(
                            (0..length).map(|at| if at < length / 2 { open } else { close }),
                        ),
                    )
                };
                Some(state.document.with(cells.iter().map(nested)))
            })?;
        }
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
        let fields = self.editable(Kind::Integer);
        let together: Vec<Cell> = fields.values().flat_map(|field| &field.cells).copied().collect();
        if together.len() > MOST_SINGLES {
            return Ok(());
        }
        let mut tried = HashSet::new();
        for field in fields.values() {
            for &cell in &field.cells {
                for among in [&together[..], &field.cells, &[cell]] {
                    let is_equal = |other: &Cell| self.number(*other) == self.number(cell);
                    let equal: Vec<Cell> = among.iter().copied().filter(is_equal).collect();
                    if tried.insert(equal.clone()) {
                        self.lower(&equal, field.plainest_integer())?;
                    }
                }
            }
        }
        for field in self.editable(Kind::Real).values() {
            field
                .cells
                .iter()
                .take(MOST_SINGLES)
                .try_for_each(|&cell| self.round(cell, field.plainest))?;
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
        let mut passing = i128::from(if self.state.keeps_rules { plainest } else { 0 });
        let mut failing = i128::from(self.number(cells[0]));
        while (failing - passing).abs() > 1 {
            let middle = (failing + passing) / 2;
            // The neighbour keeps the parity, on which much depends.
            let alike = middle + (failing - middle) % 2;
            match self.set(cells, &[middle, alike].map(|choice| Token::Number(choice as i64)))? {
                // A repair may have changed other numbers in place of this one.
                Some(_) if i128::from(self.number(cells[0])) == failing => break,
                Some(_) => failing = self.number(cells[0]).into(),
                None => passing = middle,
            }
        }
        Ok(())
    }

    /// Brings a real number nearer to 0 or to a round one, with as many decimals as it had.
    fn round(&mut self, cell: Cell, plainest: Number) -> Result<()> {
        while let Some(value) = self.state.document[cell].value() {
            let decimals = value.decimals;
            let one = Number::ONE.floor_units(decimals);
            let cut_to = |step: i128| value.units / step.max(1) * step.max(1);
            let half = value.units / 2 / one * one;
            let choices =
                [0, one, plainest.ceiling_units(decimals), half, cut_to(one), cut_to(one / 10)];
            let choices =
                choices.map(|units| Token::new(Number { units, decimals }.to_string().as_bytes()));
            if self.set(&[cell], &choices)?.is_none() {
                break;
            }
        }
        Ok(())
    }
}

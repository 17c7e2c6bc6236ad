//! The order of an input's lines, as a small program, and the running of it over an input.

use crate::spec::document::Document;

pub const MOST_STEPS: usize = 24;
/// A brief outline has this many rounds from each end of a repetition.
const BRIEF_ROUNDS: usize = 4;

/// A number that can be read off a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Measure {
    /// Of the integer in this column.
    Value(usize),
    /// Of the word in this column.
    Length(usize),
    /// The number of tokens.
    Width,
}

impl Measure {
    pub fn read(self, document: &Document, line: usize) -> Option<i64> {
        let tokens = &document.rows.get(line)?.tokens;
        match self {
            Self::Value(column) => tokens.get(column)?.number(),
            Self::Length(column) => Some(tokens.get(column)?.length() as i64),
            Self::Width => Some(tokens.len() as i64),
        }
    }
}

/// A measure of the line that a step last read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Quantity {
    pub step: usize,
    pub measure: Measure,
}

/// The line that each step last read. For the step of a run, it is the run's first line.
pub type Scope = [u32; MOST_STEPS];

impl Quantity {
    pub fn line(self, scope: &Scope) -> usize {
        scope[self.step] as usize
    }

    pub fn read(self, document: &Document, scope: &Scope) -> Option<i64> {
        self.measure.read(document, self.line(scope))
    }
}

/// How many lines, tokens or letters there are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Count {
    Plus(Quantity, i64),
    Twice(Quantity),
    Product(Quantity, Quantity),
    /// The line's position in its run plus this, as in a triangle.
    Position(i64),
}

impl Count {
    pub fn read(self, document: &Document, scope: &Scope, position: usize) -> Option<usize> {
        let read = |quantity: Quantity| quantity.read(document, scope).filter(|value| *value >= 0);
        let count = match self {
            Self::Plus(quantity, offset) => read(quantity)?.checked_add(offset),
            Self::Twice(quantity) => read(quantity)?.checked_mul(2),
            Self::Product(rows, columns) => read(rows)?.checked_mul(read(columns)?),
            Self::Position(offset) => Some(position as i64 + offset),
        };
        count?.try_into().ok()
    }

    pub fn quantities(self) -> Vec<Quantity> {
        match self {
            Self::Plus(quantity, _) | Self::Twice(quantity) => vec![quantity],
            Self::Product(rows, columns) => vec![rows, columns],
            Self::Position(_) => Vec::new(),
        }
    }

    pub fn is_plain(self) -> bool {
        matches!(self, Self::Plus(_, 0))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Line,
    /// Repeats the steps up to the matching `End`.
    Repeat(Count),
    /// Repeats them until this many lines are left.
    RepeatToEnd(usize),
    End,
}

/// Whether `step` is the one line of a repetition, which is called a run.
pub fn is_in_run(steps: &[Step], step: usize) -> bool {
    step > 0
        && matches!(steps[step - 1], Step::Repeat(_) | Step::RepeatToEnd(_))
        && steps.get(step + 1) == Some(&Step::End)
}

/// The lines before `step` that it can refer to, and the repetitions that it is inside.
pub fn lines_and_open_repeats(steps: &[Step], step: usize) -> (Vec<usize>, Vec<usize>) {
    let (mut lines, mut open) = (Vec::new(), Vec::new());
    for (index, step) in steps[..step].iter().enumerate() {
        match step {
            Step::Line => lines.push(index),
            Step::Repeat(_) | Step::RepeatToEnd(_) => open.push(index),
            Step::End => {
                let start = open.pop().unwrap_or(0);
                lines.retain(|&line| line < start);
            }
        }
    }
    (lines, open)
}

/// One line, as read by a step.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub line: usize,
    pub step: usize,
    /// An index into the outline's scopes. The lines of a run share one.
    pub scope: usize,
    /// Within its run.
    pub position: usize,
}

#[derive(Debug)]
pub struct Repetition {
    pub step: usize,
    pub scope: Scope,
    /// The first line of each round, then the line after the last.
    pub bounds: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Outline {
    pub places: Vec<Place>,
    pub scopes: Vec<Scope>,
    pub repetitions: Vec<Repetition>,
    /// The lines read.
    pub end: usize,
}

impl Outline {
    /// `None` if the lines run out. A repetition that has no `End` yet is read once. A brief outline
    /// leaves out the middle of each repetition. `work` counts the lines visited.
    pub fn of(
        steps: &[Step],
        document: &Document,
        is_brief: bool,
        work: &mut usize,
    ) -> Option<Self> {
        let outline = Self::default();
        let mut reader =
            Reader { steps, document, is_brief, work, outline, scope: Scope::default() };
        reader.read(0, steps.len(), true)?;
        Some(reader.outline)
    }
}

struct Reader<'a> {
    steps: &'a [Step],
    document: &'a Document,
    is_brief: bool,
    work: &'a mut usize,
    outline: Outline,
    scope: Scope,
}

impl Reader<'_> {
    fn read(&mut self, mut step: usize, stop: usize, records: bool) -> Option<()> {
        while step < stop {
            if self.steps[step] == Step::Line {
                self.read_run(step, 1, records)?;
                step += 1;
                continue;
            }
            let end = self.end_of(step);
            self.repeat(step, end, records)?;
            step = end.unwrap_or(stop) + 1;
        }
        Some(())
    }

    fn end_of(&self, start: usize) -> Option<usize> {
        let mut depth = 0;
        (start..self.steps.len()).find(|&step| {
            match self.steps[step] {
                Step::Line => {}
                Step::End => depth -= 1,
                _ => depth += 1,
            }
            depth == 0
        })
    }

    fn repeat(&mut self, step: usize, end: Option<usize>, records: bool) -> Option<()> {
        let (first, scope) = (self.outline.end, self.scope);
        let (rounds, last_line) = match self.steps[step] {
            Step::Repeat(count) => (count.read(self.document, &scope, 0)?, usize::MAX),
            Step::RepeatToEnd(spare) => {
                (usize::MAX, self.document.filled_lines().checked_sub(spare)?)
            }
            _ => return None,
        };
        if rounds.min(last_line.saturating_sub(first)) > self.document.rows.len() - first {
            return None;
        }
        let mut bounds = vec![first];
        if end == Some(step + 2) {
            self.read_run(step + 1, rounds.min(last_line.saturating_sub(first)), records)?;
            bounds.extend((first + 1..=self.outline.end).take_while(|_| !self.is_brief));
        } else {
            let rounds = if end.is_some() { rounds } else { rounds.min(1) };
            while bounds.len() <= rounds && self.outline.end < last_line {
                let records = records && (!self.is_brief || bounds.len() <= BRIEF_ROUNDS);
                self.read(step + 1, end.unwrap_or(self.steps.len()), records)?;
                bounds.push(self.outline.end);
            }
        }
        if records {
            self.outline.repetitions.push(Repetition { step, scope, bounds });
        }
        Some(())
    }

    fn read_run(&mut self, step: usize, lines: usize, records: bool) -> Option<()> {
        let first = self.outline.end;
        self.outline.end = Some(first + lines).filter(|&end| end <= self.document.rows.len())?;
        self.scope[step] = first as u32;
        *self.work += 1;
        if records {
            let scope = self.outline.scopes.len();
            self.outline.scopes.push(self.scope);
            let head = if self.is_brief { lines.min(BRIEF_ROUNDS) } else { lines };
            let positions = (0..head).chain(head.max(lines.saturating_sub(BRIEF_ROUNDS))..lines);
            let place = |position| Place { line: first + position, step, scope, position };
            self.outline.places.extend(positions.map(place));
        }
        Some(())
    }
}

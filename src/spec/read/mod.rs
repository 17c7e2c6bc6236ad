//! Reads an input by its description.
//!
//! An input can be wrong in two ways. If its *shape* is wrong, as when a line is missing or a word
//! stands for a number, reading stops. If it only breaks a *rule*, such as a range, the first such
//! refusal is noted and reading goes on. The shrinker needs that where the rules are only a guess.

mod cursor;
mod line;
mod recorder;
mod rounds;
mod strings;

use super::Spec;
use super::document::{Cell, Document};
use super::expression::{Value, VariableId};
use super::layout::Layout;
use super::model::{Block, Statement};
use super::number::Number;
use recorder::Recorder;
use std::fmt::{self, Display};

#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    /// One space between tokens, none around them, and a line break after each line.
    Strict,
    /// Any blanks within a line, and any empty lines at the end.
    Loose,
}

/// Why an input does not fit a description.
#[derive(Debug, Clone)]
pub struct Refusal {
    /// Counted from 0.
    line: usize,
    /// The byte within the line, where one is to blame.
    offset: Option<usize>,
    message: String,
}

impl Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}", self.line + 1)?;
        if let Some(offset) = self.offset {
            write!(formatter, ", column {}", offset + 1)?;
        }
        write!(formatter, ": {}", self.message)
    }
}

/// What is wrong with an input that has the right shape.
#[derive(Default)]
pub struct Findings {
    /// The first rule that it breaks.
    pub refusal: Option<Refusal>,
    /// For each number outside its range, the nearest one inside.
    pub repairs: Vec<(Cell, Number)>,
}

/// An input that has the right shape, taken apart.
pub struct Reading {
    pub document: Document,
    pub layout: Layout,
}

/// What one variable has held in the rounds of its repeat so far.
#[derive(Default, Clone)]
struct Column<'a> {
    is_kept: bool,
    lines: Vec<usize>,
    numbers: Vec<Number>,
    words: Vec<&'a [u8]>,
    first_length: Option<usize>,
}

type Shaped<T> = Result<T, Refusal>;

struct Reader<'a> {
    spec: &'a Spec,
    spacing: Spacing,
    lines: Vec<&'a [u8]>,
    /// The lines before the empty ones at the end.
    filled_lines: usize,
    next_line: usize,
    values: Vec<Value>,
    /// For each of the description's sums.
    totals: Vec<Number>,
    columns: Vec<Column<'a>>,
    /// An alternative is being tried out, so nothing but its own variables may change.
    is_trial: bool,
    findings: Findings,
    recorder: Option<Recorder<'a>>,
}

impl Spec {
    pub fn validate(&self, input: &[u8], spacing: Spacing) -> Result<(), Refusal> {
        let mut reader = Reader::new(self, input, spacing);
        let shape = reader.read_all(input);
        // A broken rule comes earlier in the input, and is often why the shape goes wrong.
        reader.findings.refusal.map_or(shape, Err)
    }

    /// An error if the shape is wrong.
    pub fn examine(&self, input: &[u8], spacing: Spacing) -> Result<Findings, Refusal> {
        let mut reader = Reader::new(self, input, spacing);
        reader.read_all(input)?;
        Ok(reader.findings)
    }

    /// `None` if the shape is wrong.
    pub fn read(&self, input: &[u8]) -> Option<Reading> {
        let mut reader = Reader::new(self, input, Spacing::Loose);
        reader.recorder = Some(Recorder::new(&self.variables));
        reader.read_all(input).ok()?;
        let Recorder { rows, layout, .. } = reader.recorder?;
        Some(Reading {
            document: Document { rows, ends_in_newline: input.ends_with(b"\n") },
            layout,
        })
    }
}

impl<'a> Reader<'a> {
    fn new(spec: &'a Spec, input: &'a [u8], spacing: Spacing) -> Self {
        let lines = input.split_inclusive(|&byte| byte == b'\n');
        let lines: Vec<&[u8]> =
            lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line)).collect();
        Self {
            spec,
            spacing,
            filled_lines: lines
                .iter()
                .rposition(|line| !line.is_empty())
                .map_or(0, |last| last + 1),
            lines,
            next_line: 0,
            values: vec![Value::default(); spec.variables.len()],
            totals: vec![Number::ZERO; spec.sums.len()],
            columns: vec![Column::default(); spec.variables.len()],
            is_trial: false,
            findings: Findings::default(),
            recorder: None,
        }
    }

    fn read_all(&mut self, input: &[u8]) -> Shaped<()> {
        self.read_block(&self.spec.body)?;
        let is_surplus = |line: &usize| {
            self.spacing == Spacing::Strict || !self.lines[*line].trim_ascii().is_empty()
        };
        if let Some(line) = (self.next_line..self.lines.len()).find(is_surplus) {
            return Err(Refusal {
                line,
                offset: None,
                message: "expected the end of the input".into(),
            });
        }
        if self.spacing == Spacing::Strict && !input.is_empty() && !input.ends_with(b"\n") {
            self.refuse(self.lines.len() - 1, None, || "the last line has no line break".into());
        }
        Ok(())
    }

    /// Notes a broken rule, if it is the first.
    fn refuse(&mut self, line: usize, offset: Option<usize>, message: impl FnOnce() -> String) {
        self.findings.refusal.get_or_insert_with(|| Refusal { line, offset, message: message() });
    }

    fn recorder(&mut self) -> Option<(&mut Recorder<'a>, &[Value])> {
        let recorder = self.recorder.as_mut().filter(|_| !self.is_trial)?;
        Some((recorder, &self.values))
    }

    fn read_block(&mut self, block: &'a Block) -> Shaped<()> {
        for statement in block {
            match statement {
                Statement::Line(items) => self.read_line(items)?,
                Statement::Repeat(repeat) => self.read_repeat(repeat)?,
                Statement::OneOf(alternatives) => self.read_one_of(alternatives)?,
                Statement::Require(requirement) => {
                    if !requirement.condition.holds(&self.values) {
                        let line = self.next_line.saturating_sub(1);
                        self.refuse(line, None, || format!("{} does not hold", requirement.text));
                    }
                }
            }
        }
        Ok(())
    }

    /// Reads the first alternative that fits wholly or, failing that, the first that has the right shape.
    fn read_one_of(&mut self, alternatives: &'a [Block]) -> Shaped<()> {
        let start = self.next_line;
        let was_trial = std::mem::replace(&mut self.is_trial, true);
        let earlier_findings = std::mem::take(&mut self.findings);
        let mut best = None;
        let mut furthest: Option<Refusal> = None;
        for block in alternatives {
            self.next_line = start;
            let shape = self.read_block(block);
            let refusal = std::mem::take(&mut self.findings).refusal;
            match shape {
                Ok(()) if refusal.is_none() => {
                    best = Some((block, self.next_line, None));
                    break;
                }
                Ok(()) => best = best.or(Some((block, self.next_line, refusal))),
                Err(new)
                    if furthest
                        .as_ref()
                        .is_none_or(|old| (old.line, old.offset) < (new.line, new.offset)) =>
                {
                    furthest = Some(new);
                }
                Err(_) => {}
            }
        }
        self.is_trial = was_trial;
        self.findings = earlier_findings;
        let Some((block, end, refusal)) = best else {
            let has_begun = |refusal: &Refusal| refusal.line > start || refusal.offset != Some(0);
            let message = "this line is none of the alternatives".into();
            return Err(furthest.filter(has_begun).unwrap_or(Refusal {
                line: start,
                offset: None,
                message,
            }));
        };
        if was_trial {
            // Reading it again at each level would double the work with each.
            self.next_line = end;
            self.findings.refusal = self.findings.refusal.take().or(refusal);
            return Ok(());
        }
        self.next_line = start;
        self.read_block(block)
    }

    /// Adds to the sums that wait for this variable.
    fn add_to_sums(&mut self, id: VariableId, line: usize) {
        for (index, sum) in self.spec.sums.iter().enumerate() {
            if sum.trigger == id && !self.is_trial {
                let total = self.totals[index].plus(sum.term.evaluate(&self.values));
                self.totals[index] = total;
                if !sum.allows(total, sum.limit.evaluate(&self.values)) {
                    self.refuse(line, None, || {
                        format!("{} does not hold: it reaches {total} here", sum.text)
                    });
                }
            }
        }
    }
}

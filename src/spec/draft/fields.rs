//! The examples' tokens, gathered by the place that they fill in the format.

use super::Purpose;
use super::format::Format;
use super::outline::{Measure, Quantity, Scope, is_in_run};
use super::shape::Shape;
use crate::spec::document::{Document, Token};
use std::collections::{BTreeMap, HashMap};

/// A column of one shape, or its list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Field {
    pub step: usize,
    pub shape: usize,
    pub column: usize,
}

impl Field {
    /// What a later count would call it.
    pub fn value(self) -> Quantity {
        Quantity { step: self.step, measure: Measure::Value(self.column) }
    }
}

/// The tokens of a field in one list, in one run of lines, or on one line that stands alone.
pub struct Group<'a> {
    pub document: &'a Document,
    pub scope: &'a Scope,
    pub tokens: Vec<&'a Token>,
}

impl Group<'_> {
    pub fn numbers(&self) -> Vec<i64> {
        self.tokens.iter().filter_map(|token| token.number()).collect()
    }

    pub fn read(&self, quantity: Quantity) -> Option<i64> {
        quantity.read(self.document, self.scope)
    }
}

/// One reading of a repetition.
pub struct Run<'a> {
    pub document: &'a Document,
    pub scope: &'a Scope,
    /// The first line of each round, then the line after the last.
    pub bounds: &'a [usize],
}

impl<'a> Run<'a> {
    /// The first line of each round.
    pub fn lines(&self) -> impl Iterator<Item = &'a [Token]> {
        let document = self.document;
        self.bounds[..self.bounds.len() - 1].iter().map(move |&line| document.line(line))
    }
}

pub struct Examples<'a> {
    pub format: &'a Format,
    pub purpose: Purpose,
    /// The number of examples that have the format.
    pub count: usize,
    pub fields: BTreeMap<Field, Vec<Group<'a>>>,
    /// By the step that repeats.
    runs: HashMap<usize, Vec<Run<'a>>>,
    /// The lines that each step reads, as they were written.
    raw_lines: HashMap<usize, Vec<&'a [u8]>>,
}

impl<'a> Examples<'a> {
    pub fn gather(
        format: &'a Format,
        documents: &'a [Document],
        inputs: &[&'a [u8]],
        purpose: Purpose,
    ) -> Self {
        let mut examples = Self {
            format,
            purpose,
            count: format.outlines.len(),
            fields: BTreeMap::new(),
            runs: HashMap::new(),
            raw_lines: HashMap::new(),
        };
        for ((outline, document), input) in format.outlines.iter().zip(documents).zip(inputs) {
            for repetition in &outline.repetitions {
                let run = Run { document, scope: &repetition.scope, bounds: &repetition.bounds };
                examples.runs.entry(repetition.step).or_default().push(run);
            }
            let raw_lines: Vec<&[u8]> = input.split(|&byte| byte == b'\n').collect();
            // The lines of a run share a scope. This has the scope of each field's latest group.
            let mut latest_scopes = HashMap::new();
            for place in &outline.places {
                examples.raw_lines.entry(place.step).or_default().push(raw_lines[place.line]);
                let tokens = document.line(place.line);
                let shapes = &format.shapes[place.step];
                let fits =
                    |shape: &Shape| shape.tag.is_none() || shape.tag.as_ref() == tokens.first();
                let Some(shape) = shapes.iter().position(fits) else { continue };
                for column in 0..shapes[shape].kinds.len() {
                    let field = Field { step: place.step, shape, column };
                    let is_list = column == shapes[shape].head;
                    let groups = examples.fields.entry(field).or_default();
                    if latest_scopes.insert(field, place.scope) != Some(place.scope) || is_list {
                        groups.push(Group {
                            document,
                            scope: &outline.scopes[place.scope],
                            tokens: Vec::new(),
                        });
                    }
                    let end = if is_list { tokens.len() } else { column + 1 };
                    groups.last_mut().expect("one was begun").tokens.extend(&tokens[column..end]);
                }
            }
        }
        examples
    }

    pub fn shape(&self, field: Field) -> &'a Shape {
        &self.format.shapes[field.step][field.shape]
    }

    pub fn is_list(&self, field: Field) -> bool {
        field.column == self.shape(field).head
    }

    /// Whether it is neither a list nor a column of a run.
    pub fn is_lone(&self, field: Field) -> bool {
        !self.is_list(field) && !is_in_run(&self.format.steps, field.step)
    }

    pub fn groups(&self, field: Field) -> &[Group<'a>] {
        self.fields.get(&field).map_or(&[], Vec::as_slice)
    }

    pub fn tokens(&self, field: Field) -> impl Iterator<Item = &'a Token> {
        self.groups(field).iter().flat_map(|group| group.tokens.iter().copied())
    }

    pub fn runs(&self, step: usize) -> &[Run<'a>] {
        self.runs.get(&step).map_or(&[], Vec::as_slice)
    }

    pub fn raw_lines(&self, step: usize) -> &[&'a [u8]] {
        self.raw_lines.get(&step).map_or(&[], Vec::as_slice)
    }

    /// Whether a property that held `times` is worth stating. A shrinker keeps even one that held by
    /// chance, since that costs only a few bytes; a generator would never try an input without it.
    pub fn is_telling(&self, times: usize, needed: usize) -> bool {
        times >= if self.purpose == Purpose::Shrinking { 1 } else { needed }
    }
}

//! Reads one line, and checks each of its numbers and strings.

use super::cursor::{Cursor, quoted};
use super::strings::text_fault;
use super::{Reader, Refusal, Shaped, Spacing};
use crate::spec::document::{Cell, letters_of};
use crate::spec::expression::{Value, VariableId};
use crate::spec::model::{Domain, Extent, Item, Numbers, Role};
use crate::spec::number::Number;
use crate::spec::number_set::NumberSet;
use crate::spec::properties::{misplaced, parents_fault};
use crate::text::count;

impl<'a> Reader<'a> {
    pub(super) fn read_line(&mut self, items: &'a [Item]) -> Shaped<()> {
        let line = self.next_line;
        self.next_line += 1;
        let ends_early =
            || Refusal { line, offset: None, message: "the input ends before this line".into() };
        // An empty array at the very end is often printed as no line at all.
        let may_be_absent = self.spacing == Spacing::Loose && line == self.lines.len();
        let text = self
            .lines
            .get(line)
            .copied()
            .or(may_be_absent.then_some(b""))
            .ok_or_else(ends_early)?;
        let mut cursor = Cursor {
            text,
            line,
            offset: 0,
            tokens: Vec::new(),
            starts: Vec::new(),
            has_free_text: false,
        };
        match self.read_items(items, &mut cursor) {
            Err(_) if may_be_absent => return Err(ends_early()),
            read => read?,
        }
        if self.spacing == Spacing::Strict
            && let Some(offset) = cursor.stray_blank()
        {
            self.refuse(line, Some(offset), || {
                "tokens have one space between them, and a line has no other blanks".into()
            });
        }
        if let Some((recorder, _)) = self.recorder() {
            recorder.add_line(&cursor.tokens, text.ends_with(b" ") && !cursor.has_free_text);
        }
        Ok(())
    }

    fn read_items(&mut self, items: &'a [Item], cursor: &mut Cursor<'a>) -> Shaped<()> {
        for item in items {
            match item {
                Item::Literal(wanted) if cursor.token() == &wanted[..] => {}
                Item::Literal(wanted) => return Err(cursor.expected(&quoted(wanted))),
                Item::Variable(id) => {
                    let first = cursor.tokens.len();
                    self.read_variable(*id, cursor)?;
                    self.add_to_sums(*id, cursor.line);
                    if let Some((recorder, values)) = self.recorder() {
                        let columns = first..cursor.tokens.len();
                        recorder.add_variable(
                            *id,
                            cursor.line,
                            columns,
                            &cursor.tokens,
                            items.len() == 1,
                            values,
                        );
                    }
                }
            }
        }
        if cursor.is_at_end() {
            return Ok(());
        }
        cursor.token();
        Err(cursor.expected("the end of the line"))
    }

    fn read_variable(&mut self, id: VariableId, cursor: &mut Cursor<'a>) -> Shaped<()> {
        let variable = &self.spec.variables[id];
        let first = cursor.tokens.len();
        if let Some(count) = &variable.array {
            self.read_array(id, count, cursor)?;
        } else {
            self.values[id].number = self.read_value(id, None, cursor)?;
        }
        let column = &mut self.columns[id];
        if column.is_kept && !self.is_trial {
            column.lines.push(cursor.line);
            match (variable.is_numeric(), &variable.array) {
                (true, Some(_)) => column.numbers.extend(self.values[id].items()),
                (true, None) => column.numbers.push(self.values[id].number),
                (false, _) => column.words.extend(&cursor.tokens[first..]),
            }
        }
        let length = self.values[id].length;
        if variable.rules.has_same_length
            && !self.is_trial
            && *column.first_length.get_or_insert(length) != length
        {
            return Err(cursor.wrong_shape(format!(
                "{} is not as long here as on its first line",
                variable.name
            )));
        }
        Ok(())
    }

    fn read_array(
        &mut self,
        id: VariableId,
        extent: &Extent,
        cursor: &mut Cursor<'a>,
    ) -> Shaped<()> {
        let variable = &self.spec.variables[id];
        let name = &variable.name;
        let first = cursor.tokens.len();
        let announced = extent.exact().map(|exact| exact.evaluate(&self.values).to_count());
        let mut numbers = Vec::new();
        while announced != Some(numbers.len()) && !cursor.is_at_end() {
            if let Some(position) = variable.position {
                self.values[position].number = Number::of_count(numbers.len() + 1);
            }
            numbers.push(self.read_value(id, Some(numbers.len()), cursor)?);
        }
        if let Some(announced) = announced.filter(|&announced| announced != numbers.len()) {
            cursor.token();
            return Err(cursor.wrong_shape(format!(
                "{name} has {}, not {announced}",
                count(numbers.len(), "item")
            )));
        }
        self.check_count(extent, numbers.len(), cursor.line, name, "item");
        let words = &cursor.tokens[first..];
        let arrangement = variable.rules.items;
        let fault = if variable.is_numeric() {
            misplaced(&numbers, arrangement)
        } else {
            misplaced(words, arrangement)
        };
        if let Some((index, fault)) = fault {
            let offset = Some(cursor.starts[first + index]);
            self.refuse(cursor.line, offset, || {
                format!("{name} {fault}, at its item {}", index + 1)
            });
        }
        if let Domain::Parents(tree) = &variable.domain {
            let parents: Vec<i64> =
                numbers.iter().map(|number| number.to_i64().unwrap_or(i64::MAX)).collect();
            if let Some(fault) =
                parents_fault(&parents, tree.base, tree.root_mark, tree.is_in_any_order)
            {
                self.refuse(cursor.line, None, || format!("{name} is not a tree: it {fault}"));
            }
        }
        self.values[id] = Value::of_array(numbers);
        Ok(())
    }

    /// `subject` has `found` of `noun`, which `extent` must allow.
    pub(super) fn check_count(
        &mut self,
        extent: &Extent,
        found: usize,
        line: usize,
        subject: &str,
        noun: &str,
    ) {
        let low = extent.low.evaluate(&self.values);
        let high = extent.high.evaluate(&self.values);
        if !(low..=high).contains(&Number::of_count(found)) {
            self.refuse(line, None, || {
                format!("{subject} has {}, which is not in {low}..{high}", count(found, noun))
            });
        }
    }

    /// Reads a single value, or the array's item at `index`. A word's number is 0.
    fn read_value(
        &mut self,
        id: VariableId,
        index: Option<usize>,
        cursor: &mut Cursor<'a>,
    ) -> Shaped<Number> {
        let variable = &self.spec.variables[id];
        let name = || {
            index.map_or(variable.name.clone(), |index| format!("{}[{}]", variable.name, index + 1))
        };
        match &variable.domain {
            Domain::Text(text) => {
                let announced =
                    text.length.exact().map(|exact| exact.evaluate(&self.values).to_count());
                let word = match announced {
                    Some(0) => cursor.take(cursor.offset, cursor.offset),
                    _ if text.has_blanks() => cursor.rest(),
                    _ => cursor.token(),
                };
                let length = if word.is_ascii() { word.len() } else { letters_of(word).count() };
                if let Some(announced) = announced.filter(|&announced| announced != length) {
                    return Err(cursor.wrong_shape(format!(
                        "{} has {}, not {announced}",
                        name(),
                        count(length, "letter")
                    )));
                }
                self.check_count(&text.length, length, cursor.line, &variable.name, "letter");
                if let Some(fault) = text_fault(word, text, &variable.rules) {
                    self.refuse(cursor.line, cursor.last_start(), || format!("{} {fault}", name()));
                }
                self.values[id].length = length;
                Ok(Number::ZERO)
            }
            Domain::Words(words) => {
                let word = cursor.token();
                if words.iter().any(|known| known == word) {
                    return Ok(Number::ZERO);
                }
                Err(cursor.expected(
                    &words.iter().map(|known| quoted(known)).collect::<Vec<_>>().join(" or "),
                ))
            }
            domain => {
                let is_real =
                    matches!(domain, Domain::Numbers(numbers) if numbers.max_decimals > 0);
                let number =
                    Number::parse(cursor.token()).filter(|number| is_real || number.decimals == 0);
                let wanted = if is_real { "a number" } else { "an integer" };
                let number =
                    number.ok_or_else(|| cursor.expected(&format!("{wanted} for {}", name())))?;
                let Domain::Numbers(numbers) = domain else { return Ok(number) };
                let is_on_diagonal =
                    variable.rules.has_zero_diagonal && index == Some(self.columns[id].lines.len());
                if is_on_diagonal || self.is_among(number, numbers) {
                    return Ok(number);
                }
                let fault =
                    self.findings.refusal.is_none().then(|| self.number_fault(number, numbers));
                self.refuse(cursor.line, cursor.last_start(), || {
                    format!("{} is {number}, which {}", name(), fault.unwrap_or_default())
                });
                // What depends on it is then checked, and repaired, as if it had been repaired.
                let repaired = NumberSet::of(numbers, &self.values).nearest(number);
                let cell = Cell { line: cursor.line, column: cursor.tokens.len() - 1 };
                self.findings.repairs.extend(repaired.map(|repaired| (cell, repaired)));
                Ok(repaired.filter(|_| variable.role == Role::Value).unwrap_or(number))
            }
        }
    }

    fn is_in_range(&self, number: Number, numbers: &Numbers) -> bool {
        let holds = |range: &Extent| {
            range.low.evaluate(&self.values) <= number
                && number <= range.high.evaluate(&self.values)
        };
        numbers.ranges.iter().any(holds)
    }

    fn is_among(&self, number: Number, numbers: &Numbers) -> bool {
        self.is_in_range(number, numbers)
            && number.decimals <= numbers.max_decimals
            && !(numbers.is_nonzero && number == Number::ZERO)
            && numbers
                .residue
                .is_none_or(|(modulus, remainder)| number.units.rem_euclid(modulus) == remainder)
    }

    /// Follows "which".
    fn number_fault(&self, number: Number, numbers: &Numbers) -> String {
        let show = |range: &Extent| match (
            range.low.evaluate(&self.values),
            range.high.evaluate(&self.values),
        ) {
            (low, _) if range.exact().is_some() => low.to_string(),
            (low, high) => format!("{low}..{high}"),
        };
        match numbers.residue {
            _ if !self.is_in_range(number, numbers) => {
                format!(
                    "is not in {}",
                    numbers.ranges.iter().map(show).collect::<Vec<_>>().join(" | ")
                )
            }
            _ if number.decimals > numbers.max_decimals => {
                format!("has more than {}", count(numbers.max_decimals, "decimal"))
            }
            _ if number == Number::ZERO && numbers.is_nonzero => "it may not be".into(),
            Some((2, 0)) => "is not even".into(),
            Some((modulus, 0)) => format!("is not a multiple of {modulus}"),
            _ => "is not odd".into(),
        }
    }
}

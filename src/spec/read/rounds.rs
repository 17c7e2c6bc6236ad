//! Reads the rounds of a repeat, and checks the rules that are about all of them together.

use super::strings::landmark_fault;
use super::{Column, Reader, Refusal, Shaped};
use crate::spec::document::{Letter, letters_of};
use crate::spec::expression::VariableId;
use crate::spec::model::{Arrangement, Graph, Repeat, Rows, Rules};
use crate::spec::number::Number;
use crate::spec::properties::{
    first_repeat, graph_fault, has_diagonal_of, is_symmetric, misplaced,
};

fn tokens_of(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

impl<'a> Reader<'a> {
    pub(super) fn read_repeat(&mut self, repeat: &'a Repeat) -> Shaped<()> {
        let start = self.next_line;
        self.open_columns(repeat);
        if let Some((recorder, _)) = self.recorder() {
            recorder.begin_repeat(repeat, start);
        }
        let announced = repeat.count.exact().map(|exact| exact.evaluate(&self.values).to_count());
        let mut bounds = vec![start];
        while announced
            .map_or_else(|| !self.has_come_to_end(repeat), |rounds| bounds.len() <= rounds)
        {
            if let Some(position) = repeat.position {
                self.values[position].number = Number::of_count(bounds.len());
            }
            for (total, sum) in self.totals.iter_mut().zip(&self.spec.sums) {
                if sum.restarts_with(repeat) && !self.is_trial {
                    *total = Number::ZERO;
                }
            }
            self.read_block(&repeat.body)?;
            if bounds.last() == Some(&self.next_line)
                && (announced.is_none() || bounds.len() > self.lines.len() + 1000)
            {
                // Its rounds take no lines, so there would be no end to them.
                let message = "a round of the repeat has no lines here".into();
                return Err(Refusal { line: self.next_line, offset: None, message });
            }
            bounds.push(self.next_line);
        }
        self.check_count(
            &repeat.count,
            bounds.len() - 1,
            start,
            "the repeat that starts here",
            "round",
        );
        if !self.is_trial {
            self.check_rounds(repeat, &bounds);
        }
        if let Some((recorder, values)) = self.recorder() {
            recorder.end_repeat(repeat, bounds, values);
        }
        Ok(())
    }

    /// For a repeat whose count is not announced.
    fn has_come_to_end(&self, repeat: &Repeat) -> bool {
        let is_terminator = |wanted: &Vec<Vec<u8>>| {
            tokens_of(self.lines[self.next_line]).eq(wanted.iter().map(Vec::as_slice))
        };
        self.next_line >= self.filled_lines || repeat.terminator.as_ref().is_some_and(is_terminator)
    }

    fn own_variables(&self, repeat: &'a Repeat) -> impl Iterator<Item = VariableId> + use<'a> {
        let variables = &self.spec.variables;
        repeat.variables.clone().filter(move |&id| variables[id].depth == repeat.depth)
    }

    fn open_columns(&mut self, repeat: &'a Repeat) {
        for id in self.own_variables(repeat) {
            let variable = &self.spec.variables[id];
            let is_kept = variable.rules.is_table
                || (variable.array.is_none() && !variable.rules.items.is_free())
                || matches!(&repeat.rows, Rows::Edges(graph) if graph.ends.contains(&id));
            self.columns[id] = Column { is_kept, ..Column::default() };
        }
    }

    fn check_rounds(&mut self, repeat: &'a Repeat, bounds: &[usize]) {
        for id in self.own_variables(repeat) {
            self.check_column(id);
        }
        match &repeat.rows {
            Rows::Unrelated => {}
            Rows::Distinct => {
                let lines_of =
                    |ends: &[usize]| self.lines.get(ends[0]..ends[1]).unwrap_or_default();
                let tokens = |ends: &[usize]| {
                    lines_of(ends).iter().flat_map(|line| tokens_of(line)).collect::<Vec<_>>()
                };
                if let Some(round) =
                    first_repeat(&bounds.windows(2).map(tokens).collect::<Vec<_>>())
                {
                    self.refuse(bounds[round], None, || "this repeats an earlier line".into());
                }
            }
            Rows::Edges(graph) => self.check_graph(graph, bounds[0]),
            Rows::Table(id) => {
                if let Some(fault) = self.table_fault(*id) {
                    let name = &self.spec.variables[*id].name;
                    self.refuse(bounds[0], None, || format!("{name}, which starts here, {fault}"));
                }
            }
        }
    }

    fn check_column(&mut self, id: VariableId) {
        let variable = &self.spec.variables[id];
        let Column { lines, numbers, words, .. } = &self.columns[id];
        let mut arrangement = variable.rules.items;
        if variable.array.is_some() {
            // A matrix is sorted row by row, but distinct as a whole.
            arrangement = Arrangement { order: None, ..arrangement };
        }
        if let Some((index, fault)) =
            misplaced(numbers, arrangement).or_else(|| misplaced(words, arrangement))
        {
            let line = lines[index * lines.len() / numbers.len().max(words.len())];
            self.refuse(line, None, || format!("{} {fault}", variable.name));
        }
    }

    fn check_graph(&mut self, graph: &Graph, start: usize) {
        let [from, to] = graph.ends.map(|end| {
            self.columns[end].numbers.iter().map(|end| end.to_i64().unwrap_or(i64::MAX))
        });
        let edges: Vec<(i64, i64)> = from.zip(to).collect();
        let vertices = graph.vertices.evaluate(&self.values).to_count();
        if let Some((edge, fault)) = graph_fault(&edges, vertices, graph.rules) {
            self.refuse(start + edge.unwrap_or(0), None, || fault.into());
        }
    }

    fn table_fault(&self, id: VariableId) -> Option<String> {
        fn square_fault<T: PartialEq>(rows: &[Vec<T>], zero: &T, rules: &Rules) -> Option<String> {
            if rules.is_symmetric && !is_symmetric(rows) {
                return Some("is not symmetric".into());
            }
            (rules.has_zero_diagonal && !has_diagonal_of(rows, zero))
                .then(|| "does not have a zero diagonal".into())
        }
        let variable = &self.spec.variables[id];
        let column = &self.columns[id];
        if variable.is_numeric() {
            let rows: Vec<Vec<Number>> =
                column.numbers.chunks(self.values[id].length.max(1)).map(Vec::from).collect();
            return square_fault(&rows, &Number::ZERO, &variable.rules);
        }
        let rows: Vec<Vec<Letter>> =
            column.words.iter().map(|word| letters_of(word).collect()).collect();
        landmark_fault(&rows.concat(), &variable.rules)
            .or_else(|| square_fault(&rows, &Letter::from('0'), &variable.rules))
    }
}

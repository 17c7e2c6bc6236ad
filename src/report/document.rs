//! Draws a statement's text as wrapped, styled lines.

use super::columns::{self, Align, plain};
use crate::report::{Line, Tone};
use crate::statement::document::{Alignment, Node, Role, Table};
use crate::statement::formula;
use std::mem::take;

pub fn render(nodes: &[Node], width: usize) -> Vec<Line> {
    let mut page = Page { width, ..Page::default() };
    page.draw(nodes);
    page.flush();
    page.lines.pop_if(|last| last.width() == 0);
    page.lines
}

#[derive(Default)]
struct Page {
    width: usize,
    lines: Vec<Line>,
    /// The paragraph or cell so far, and the word that it has reached.
    words: Vec<Line>,
    word: Line,
    strong_depth: usize,
    /// What each enclosing item or quotation puts before its next line.
    margins: Vec<String>,
    list_depth: usize,
}

impl Page {
    fn draw(&mut self, nodes: &[Node]) {
        for node in nodes {
            if node.is_block() {
                self.flush();
            }
            match node {
                Node::Text(text) => self.prose(text),
                Node::Code(text) => self.extend_word(&format!("`{text}`")),
                Node::Formula { tex, is_displayed: false } => self.prose(&formula::as_text(tex)),
                Node::Formula { tex, is_displayed: true } => {
                    self.flush();
                    self.within_margin("    ", |page| page.prose(&formula::as_text(tex)));
                }
                Node::LineBreak => self.flush(),
                Node::Rule => {
                    self.put(Line::new(Tone::Faint, "─".repeat(self.width / 2)));
                    self.end_block();
                }
                Node::Picture(picture) => {
                    self.prose(&picture.description);
                    self.aside(&format!("picture: {}", picture.source));
                }
                Node::Preformatted { label, text } => {
                    if node.sample_side().is_some() || label == "interaction" {
                        self.put(Line::new(Tone::Faint, label));
                    }
                    Line::each("    ", Tone::Plain, text)
                        .into_iter()
                        .for_each(|line| self.put(line));
                    self.end_block();
                }
                Node::List { first_number, items } => self.list(*first_number, items),
                Node::Table(table) => self.table(table),
                Node::Element(role, children) => self.element(role, children),
                Node::Samples => {}
            }
        }
    }

    fn element(&mut self, role: &Role, children: &[Node]) {
        let is_strong =
            matches!(role, Role::Heading(_) | Role::Strong | Role::Emphasis | Role::Underlined);
        let (opening, closing) = match role {
            Role::Monospace => ("`", "`"),
            Role::Subscript => ("_", ""),
            Role::Superscript => ("^", ""),
            _ => ("", ""),
        };
        self.strong_depth += usize::from(is_strong);
        self.prose(opening);
        match role {
            Role::Quotation => self.within_margin("│ ", |page| page.draw(children)),
            _ => self.draw(children),
        }
        self.prose(closing);
        self.strong_depth -= usize::from(is_strong);
        match role {
            Role::Heading(level @ (1 | 2)) => {
                self.flush();
                let stroke = if *level == 1 { "═" } else { "─" };
                let length = self.lines.last().map_or(0, Line::width);
                self.put(Line::new(Tone::Faint, stroke.repeat(length)));
            }
            Role::Link(target) if !self.word.render(false).ends_with(target) => self.aside(target),
            _ => {}
        }
        if role.is_block() {
            self.end_block();
        }
    }

    fn list(&mut self, first_number: Option<u64>, items: &[Vec<Node>]) {
        self.list_depth += 1;
        for (item, index) in items.iter().zip(0..) {
            let mark = first_number.map_or("• ".into(), |first| format!("{}. ", first + index));
            self.within_margin(&mark, |page| page.draw(item));
        }
        self.list_depth -= 1;
        if self.list_depth == 0 {
            self.end_block();
        }
    }

    fn table(&mut self, table: &Table) {
        let mut rows = Vec::new();
        for (index, cells) in table.rows.iter().enumerate() {
            let mut row = Vec::new();
            for cell in cells {
                let strong_depth = usize::from(table.has_header && index == 0);
                let mut page =
                    Self { width: usize::from(u8::MAX), strong_depth, ..Self::default() };
                page.draw(&cell.content);
                page.flush();
                let joined = page
                    .lines
                    .into_iter()
                    .reduce(|all, line| all.with(Tone::Plain, " ").join(line));
                row.push(joined.unwrap_or_default());
                row.resize(row.len() + cell.span - 1, Line::default());
            }
            rows.push(row);
        }
        let side = |column: usize| match table.alignments.get(column) {
            Some(Alignment::Right) => Align::Right,
            _ => Align::Left,
        };
        let sides: Vec<Align> =
            (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(side).collect();
        for line in columns::aligned(&sides, rows) {
            self.put(plain("  ").join(line));
        }
        self.end_block();
    }

    fn within_margin(&mut self, margin: &str, draw: impl FnOnce(&mut Self)) {
        self.margins.push(margin.into());
        draw(self);
        self.flush();
        self.margins.pop();
    }

    /// A word of its own, faint and in brackets.
    fn aside(&mut self, text: &str) {
        self.end_word();
        self.word = Line::new(Tone::Faint, format!("({text})"));
    }

    fn prose(&mut self, text: &str) {
        for (index, piece) in
            text.split(|next: char| next.is_whitespace() && next != '\u{A0}').enumerate()
        {
            if index > 0 {
                self.end_word();
            }
            self.extend_word(&piece.replace('\u{A0}', " "));
        }
    }

    fn extend_word(&mut self, text: &str) {
        let tone = if self.strong_depth > 0 { Tone::Strong } else { Tone::Plain };
        self.word = take(&mut self.word).with(tone, text);
    }

    fn end_word(&mut self) {
        let word = take(&mut self.word);
        if !word.spans().is_empty() {
            self.words.push(word);
        }
    }

    /// Takes the words so far. One that is wider than `room` has a line to itself.
    fn wrapped(&mut self, room: usize) -> Vec<Line> {
        self.end_word();
        let mut lines: Vec<Line> = Vec::new();
        let mut used = 0;
        for word in take(&mut self.words) {
            let width = word.width();
            match lines.last_mut() {
                Some(line) if used + 1 + width <= room => {
                    *line = take(line).with(Tone::Plain, " ").join(word);
                    used += 1 + width;
                }
                _ => {
                    lines.push(word);
                    used = width;
                }
            }
        }
        lines
    }

    fn flush(&mut self) {
        let margin: usize = self.shown_margins().iter().map(|text| text.chars().count()).sum();
        let lines = self.wrapped(self.width.saturating_sub(margin));
        lines.into_iter().for_each(|line| self.put(line));
    }

    /// Deeper nesting would leave no room for the text.
    fn shown_margins(&mut self) -> &mut [String] {
        let skipped = self.margins.len().saturating_sub(8);
        &mut self.margins[skipped..]
    }

    fn put(&mut self, line: Line) {
        let margin = Line::new(Tone::Faint, self.shown_margins().concat());
        self.lines.push(margin.join(line));
        // An item's mark goes before its first line only.
        for mark in self.shown_margins().iter_mut().filter(|mark| !mark.starts_with('│')) {
            *mark = " ".repeat(mark.chars().count());
        }
    }

    fn end_block(&mut self) {
        self.flush();
        if self.lines.last().is_some_and(|last| last.width() > 0) {
            self.lines.push(Line::default());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(text: &str, width: usize) -> Vec<String> {
        let nodes = crate::statement::markdown::parse(text, &mut Vec::new());
        render(&nodes, width).iter().map(|line| line.render(false)).collect()
    }

    #[test]
    fn prose_wraps_and_code_does_not() {
        let text = "## Input\none two *three*, `a  b` four\n\n```input\n1  2 3 4 5 6 7 8 9\n```";
        let expected = [
            "Input",
            "─────",
            "",
            "one two three,",
            "`a  b` four",
            "",
            "input",
            "    1  2 3 4 5 6 7 8 9",
        ];
        assert_eq!(drawn(text, 14), expected);
    }

    #[test]
    fn lists_hang_and_tables_line_up() {
        let text = "9. one two three\n   - in\n10. next\n\n| n | name |\n|--:|---|\n| 100 | ク |";
        let expected =
            ["9. one two", "   three", "   • in", "10. next", "", "    n  name", "  100  ク"];
        assert_eq!(drawn(text, 12), expected);
    }

    #[test]
    fn formulas_are_readable_and_tags_and_targets_are_kept() {
        let text = "$a_i*b_i*c$ <n> [see](x.png) \x1b[2J";
        assert_eq!(drawn(text, 80), [r"aᵢ ∗ bᵢ ∗ c <n> see (x.png) \x1B[2J"]);
    }
}

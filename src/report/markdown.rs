//! Draws Markdown as wrapped, styled lines.

use super::columns::{self, Align, plain};
use crate::report::{Line, Tone};
use pulldown_cmark::{Alignment, CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use std::mem::take;

pub fn render(text: &str, width: usize) -> Vec<Line> {
    let mut page = Page { width, ..Page::default() };
    // Formulas are parsed only so that their stars and underscores survive.
    for event in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_MATH) {
        page.see(event);
    }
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
    /// The next number of each enclosing list.
    lists: Vec<Option<u64>>,
    links: Vec<String>,
    /// The text of the code or HTML block that is open.
    verbatim: Option<String>,
    sides: Vec<Align>,
    rows: Vec<Vec<Line>>,
}

impl Page {
    fn see(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                match &mut self.verbatim {
                    Some(block) => block.push_str(&text),
                    None => self.prose(&text),
                }
            }
            Event::Code(text) => self.extend_word(&format!("`{text}`")),
            Event::InlineMath(text) | Event::DisplayMath(text) => self.prose(&format!("${text}$")),
            Event::SoftBreak => self.end_word(),
            Event::HardBreak => self.flush(),
            Event::Rule => {
                self.put(Line::new(Tone::Faint, "─".repeat(self.width / 2)));
                self.end_block();
            }
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } | Tag::Strong | Tag::Emphasis => self.strong_depth += 1,
            Tag::CodeBlock(kind) => {
                self.flush();
                if let CodeBlockKind::Fenced(label) = kind
                    && matches!(&*label, "input" | "output" | "interaction")
                {
                    self.put(Line::new(Tone::Faint, &*label));
                }
                self.verbatim = Some(String::new());
            }
            Tag::HtmlBlock => self.verbatim = Some(String::new()),
            Tag::BlockQuote(_) => {
                self.flush();
                self.margins.push("│ ".into());
            }
            Tag::List(first) => {
                self.flush();
                self.lists.push(first);
            }
            Tag::Item => self.margins.push(match self.lists.last_mut() {
                Some(Some(next)) => format!("{}. ", std::mem::replace(next, *next + 1)),
                _ => "• ".into(),
            }),
            Tag::Table(sides) => {
                let side = |side| if side == Alignment::Right { Align::Right } else { Align::Left };
                self.sides = sides.into_iter().map(side).collect();
            }
            Tag::TableHead => {
                self.strong_depth += 1;
                self.rows.push(Vec::new());
            }
            Tag::TableRow => self.rows.push(Vec::new()),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.links.push(dest_url.into_string());
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::TableHead => self.strong_depth -= 1,
            TagEnd::Heading(level) => {
                self.strong_depth -= 1;
                self.flush();
                if level <= HeadingLevel::H2 {
                    let stroke = if level == HeadingLevel::H1 { "═" } else { "─" };
                    let length = self.lines.last().map_or(0, Line::width);
                    self.put(Line::new(Tone::Faint, stroke.repeat(length)));
                }
                self.end_block();
            }
            TagEnd::Paragraph => self.end_block(),
            TagEnd::CodeBlock | TagEnd::HtmlBlock => {
                let text = self.verbatim.take().unwrap_or_default();
                Line::each("    ", Tone::Plain, &text).into_iter().for_each(|line| self.put(line));
                self.end_block();
            }
            TagEnd::Item | TagEnd::BlockQuote(_) => {
                self.flush();
                self.margins.pop();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                if self.lists.is_empty() {
                    self.end_block();
                }
            }
            TagEnd::TableCell => {
                let cell = self.wrapped(usize::MAX).pop().unwrap_or_default();
                if let Some(row) = self.rows.last_mut() {
                    row.push(cell);
                }
            }
            TagEnd::Table => {
                for line in columns::aligned(&self.sides, take(&mut self.rows)) {
                    self.put(plain("  ").join(line));
                }
                self.end_block();
            }
            TagEnd::Link | TagEnd::Image => {
                let target = self.links.pop().unwrap_or_default();
                if !self.word.render(false).ends_with(&target) {
                    self.end_word();
                    self.word = Line::new(Tone::Faint, format!("({target})"));
                }
            }
            _ => {}
        }
    }

    fn prose(&mut self, text: &str) {
        for (index, piece) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.end_word();
            }
            self.extend_word(piece);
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
        render(text, width).iter().map(|line| line.render(false)).collect()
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
    fn formulas_tags_and_targets_are_kept() {
        let text = "$a_i*b_i*c$ <n> [see](x.png) \x1b[2J";
        assert_eq!(drawn(text, 80), [r"$a_i*b_i*c$ <n> see (x.png) \x1B[2J"]);
    }
}

//! Styled text. Whatever goes in is made visible, so no report can pass a control character on.

use crate::model::Verdict;
use crate::text::{glyphs, visible, visible_lines};
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Caution,
    /// A line of the answer that the output lacks, and the words that make it differ.
    Expected,
    ExpectedWord,
    Actual,
    ActualWord,
    /// In the colours that a program chose for its debug output.
    Painted(Style),
}

impl Tone {
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Good,
            Verdict::Skipped => Self::Faint,
            Verdict::Unchecked | Verdict::Partial | Verdict::JudgeError => Self::Caution,
            _ => Self::Bad,
        }
    }

    pub fn style(self) -> Style {
        let green = AnsiColor::Green.on_default();
        let red = AnsiColor::Red.on_default();
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => green.bold(),
            Self::Bad => red.bold(),
            Self::Caution => AnsiColor::Yellow.on_default().bold(),
            Self::Expected => green,
            Self::ExpectedWord => green.invert(),
            Self::Actual => red,
            Self::ActualWord => red.invert(),
            Self::Painted(style) => style,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Line(Vec<(Tone, String)>);

impl Line {
    pub fn new(tone: Tone, text: impl AsRef<[u8]>) -> Self {
        Self::default().with(tone, text)
    }

    /// One line for each of `text`'s, after `indent`.
    pub fn each(indent: &str, tone: Tone, text: &str) -> Vec<Self> {
        visible_lines(text.as_bytes())
            .lines()
            .map(|line| Self::new(Tone::Plain, indent).with(tone, line))
            .collect()
    }

    #[must_use]
    pub fn with(mut self, tone: Tone, text: impl AsRef<[u8]>) -> Self {
        self.push(tone, &visible(text));
        self
    }

    #[must_use]
    pub fn join(mut self, rest: Self) -> Self {
        rest.0.iter().for_each(|(tone, text)| self.push(*tone, text));
        self
    }

    /// `text` must be visible already.
    pub(super) fn push(&mut self, tone: Tone, text: &str) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some((last, start)) if *last == tone => start.push_str(text),
            _ => self.0.push((tone, text.to_owned())),
        }
    }

    pub fn spans(&self) -> &[(Tone, String)] {
        &self.0
    }

    /// In terminal cells.
    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| text.width()).sum()
    }

    #[must_use]
    pub fn padded(mut self, width: usize) -> Self {
        self.push(Tone::Plain, &" ".repeat(width.saturating_sub(self.width())));
        self
    }

    /// Cut to `width`, ending in an ellipsis if anything was lost.
    #[must_use]
    pub fn clipped(self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        let mut line = Self::default();
        let mut used = 1;
        for (tone, text) in &self.0 {
            for glyph in glyphs(text.as_bytes()) {
                used += glyph.width;
                if used > width {
                    return line.with(Tone::Faint, "…");
                }
                line.push(*tone, &glyph.text);
            }
        }
        line
    }

    /// As many lines of at most `width` as it takes. Words stay whole where they fit.
    pub fn wrapped(self, width: usize) -> Vec<Self> {
        const INDENT: &str = "    ";
        if self.width() <= width {
            return vec![self];
        }
        let mut lines = Vec::new();
        let (mut line, mut used) = (Self::default(), 0);
        for (tone, text) in &self.0 {
            for word in text.split_inclusive(' ') {
                let word_width = word.trim_end().width();
                let mut needed = if INDENT.len() + word_width <= width { word_width } else { 0 };
                for glyph in glyphs(word.as_bytes()) {
                    if used + glyph.width.max(std::mem::take(&mut needed)) > width {
                        lines.push(std::mem::replace(&mut line, Self::new(Tone::Plain, INDENT)));
                        used = INDENT.len();
                    }
                    used += glyph.width;
                    line.push(*tone, &glyph.text);
                }
            }
        }
        lines.push(line);
        lines
    }

    pub fn render(&self, is_coloured: bool) -> String {
        let paint = |(tone, text): &(Tone, String)| {
            if is_coloured { format!("{0}{text}{0:#}", tone.style()) } else { text.clone() }
        };
        self.0.iter().map(paint).collect::<String>().trim_end_matches(' ').to_owned()
    }
}

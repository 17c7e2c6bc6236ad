//! Rust as words, marks and literals, so that a comment or a string is never taken for code.

use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// A raw string's opening, a string, a character, a word or `::`.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r##"(?s)\A(?:[bc]?r#*"|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'|(?:r#)?\w+|::|.)"##)
        .expect("the pattern is valid")
});

/// A source, with the changes that are to be made to it.
pub struct Tokens<'a> {
    source: &'a str,
    spans: Vec<Range<usize>>,
    doc_comments: Vec<Range<usize>>,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Tokens<'a> {
    pub fn of(source: &'a str) -> Self {
        let mut tokens =
            Self { source, spans: Vec::new(), doc_comments: Vec::new(), edits: Vec::new() };
        let mut start = 0;
        loop {
            let rest = source[start..].trim_start();
            if rest.is_empty() {
                return tokens;
            }
            let gap_start = start;
            start = source.len() - rest.len();
            let end = start + first_length(rest);
            if rest.starts_with("///") || rest.starts_with("//!") {
                tokens.doc_comments.push(gap_start..end);
            } else if !rest.starts_with("//") && !rest.starts_with("/*") {
                tokens.spans.push(start..end);
            }
            start = end;
        }
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// Empty past the end.
    pub fn at(&self, index: usize) -> &'a str {
        self.spans.get(index).map_or("", |span| &self.source[span.clone()])
    }

    /// Empty before the start.
    pub fn before(&self, index: usize, distance: usize) -> &'a str {
        index.checked_sub(distance).map_or("", |index| self.at(index))
    }

    /// Whether the tokens from `index` on are `words`, which spaces separate.
    pub fn reads(&self, index: usize, words: &str) -> bool {
        words.split(' ').zip(index..).all(|(word, index)| self.at(index) == word)
    }

    /// The index after the bracket that closes the one at `index`.
    pub fn after_group(&self, index: usize) -> usize {
        let mut open = 0;
        for index in index..self.count() {
            match self.at(index) {
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" => open -= 1,
                _ => {}
            }
            if open <= 0 {
                return index + 1;
            }
        }
        self.count()
    }

    pub fn replace(&mut self, tokens: Range<usize>, text: impl Into<String>) {
        let span = self.spans[tokens.start].start..self.spans[tokens.end - 1].end;
        self.edits.push((span, text.into()));
    }

    pub fn drop_doc_comments(&mut self) {
        self.edits.extend(self.doc_comments.drain(..).map(|span| (span, String::new())));
    }

    /// A change within the span of an earlier one has no effect.
    pub fn edited(mut self) -> String {
        self.edits.sort_by_key(|(span, _)| span.start);
        let mut text = String::new();
        let mut copied = 0;
        for (span, replacement) in &self.edits {
            if span.start >= copied {
                text += &self.source[copied..span.start];
                text += replacement;
                copied = span.end;
            }
        }
        text + &self.source[copied..]
    }
}

/// The length of the token or comment with which `text` starts.
fn first_length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.find('\n').unwrap_or(text.len());
    }
    if text.starts_with("/*") {
        return block_comment_length(text.as_bytes());
    }
    let token = TOKEN.find(text).map_or(text, |found| found.as_str());
    if token.starts_with(['\'', '"']) || !token.ends_with('"') {
        return token.len();
    }
    let closing = format!("\"{}", "#".repeat(token.matches('#').count()));
    text[token.len()..].find(&closing).map_or(text.len(), |body| token.len() + body + closing.len())
}

/// These nest.
fn block_comment_length(text: &[u8]) -> usize {
    let (mut open, mut position) = (1, 2);
    while open > 0 && position < text.len() {
        let (change, length) = match text[position..] {
            [b'/', b'*', ..] => (1, 2),
            [b'*', b'/', ..] => (-1, 2),
            _ => (0, 1),
        };
        open += change;
        position += length;
    }
    position
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_literals_and_lifetimes_are_told_apart() {
        let source = r##"a::r#b /* /* c */ d */ r#"e" f"# '"' &'g '\'' "h\"//" // i"##;
        let tokens = Tokens::of(source);
        let found: Vec<_> = (0..tokens.count()).map(|index| tokens.at(index)).collect();
        let expected =
            ["a", "::", "r#b", r##"r#"e" f"#"##, "'\"'", "&", "'", "g", r"'\''", r#""h\"//""#];
        assert_eq!(found, expected);
    }
}

//! Reads the LaTeX that statements use: ICPC's, BAPCtools' and Polygon's.
//!
//! `source` splits the text into groups, `commands` and `environments` give each its meaning, and
//! this file turns a run of text into paragraphs. An unknown command is dropped with a warning, and
//! its arguments stay as text.

mod commands;
mod environments;
mod source;

use super::document::{MAX_DEPTH, Node, Role};
use source::{Macros, Source};
use std::collections::BTreeMap;

/// The constant that BAPCtools' command of this name shows.
pub const TIME_LIMIT: &str = "\\timelimit";
const NO_BREAK_SPACE: &str = "\u{A0}";
const LIGATURES: [(&str, &str); 8] = [
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    ("`", "‘"),
    ("<<", "«"),
    (">>", "»"),
    ("~", NO_BREAK_SPACE),
];

pub struct Reader<'a> {
    /// For `\constant`.
    constants: &'a BTreeMap<String, String>,
    /// Gives the text of a file that `\input` names.
    read_file: &'a dyn Fn(&str) -> Option<String>,
    warnings: &'a mut Vec<String>,
    macros: Macros,
    depth: usize,
    /// In a typewriter font, `--` is two hyphens.
    is_monospace: bool,
    figure_count: usize,
    /// The number of the figure that each `\label` is in.
    labels: BTreeMap<String, usize>,
}

pub fn parse(
    text: &str,
    constants: &BTreeMap<String, String>,
    read_file: &dyn Fn(&str) -> Option<String>,
    warnings: &mut Vec<String>,
) -> Vec<Node> {
    let text = &text.replace('\r', "\n");
    let read = |labels, warnings: &mut Vec<String>| {
        let mut reader = Reader {
            constants,
            read_file,
            warnings,
            macros: Macros::default(),
            depth: 0,
            is_monospace: false,
            figure_count: 0,
            labels,
        };
        let nodes = reader.blocks(text);
        if reader.macros.is_exhausted() {
            reader
                .warnings
                .push("its macros or included files do not end, so some text is left out".into());
        }
        (nodes, reader.labels)
    };
    // As in LaTeX itself, a first reading finds the labels to which the text refers.
    let (_, labels) = read(BTreeMap::new(), &mut Vec::new());
    read(labels, warnings).0
}

impl Reader<'_> {
    /// `text` as paragraphs and other blocks.
    fn blocks(&mut self, text: &str) -> Vec<Node> {
        let nodes = self.nodes(text);
        let mut blocks = Vec::new();
        for run in nodes.chunk_by(|a, b| !a.is_block() && !b.is_block()) {
            let is_blank = |node: &Node| {
                matches!(node, Node::Text(text) if text.trim().is_empty())
                    || *node == Node::LineBreak
            };
            match run {
                [only] if *only == paragraph_break() => {}
                [only] if only.is_block() => blocks.push(only.clone()),
                _ if run.iter().all(is_blank) => {}
                _ => blocks.push(Node::Element(Role::Paragraph, run.to_vec())),
            }
        }
        blocks
    }

    /// The same, but a lone paragraph stands for its contents, as in an item or a cell.
    fn compact_blocks(&mut self, text: &str) -> Vec<Node> {
        let mut blocks = self.blocks(text.trim());
        match &mut blocks[..] {
            [Node::Element(Role::Paragraph, content)] => std::mem::take(content),
            _ => blocks,
        }
    }

    /// `text` as it comes, with a `paragraph_break` for each empty line.
    fn nodes(&mut self, text: &str) -> Vec<Node> {
        if self.depth >= MAX_DEPTH {
            self.warnings.push(format!("what is nested more than {MAX_DEPTH} deep is left out"));
            return Vec::new();
        }
        self.depth += 1;
        let mut source = Source::new(text);
        let mut nodes: Vec<Node> = Vec::new();
        while source.peek().is_some() {
            for node in self.next_nodes(&mut source) {
                match (nodes.last_mut(), node) {
                    (Some(Node::Text(last)), Node::Text(text)) => *last += &text,
                    (_, node) => nodes.push(node),
                }
            }
        }
        self.depth -= 1;
        nodes
    }

    fn next_nodes(&mut self, source: &mut Source) -> Vec<Node> {
        let is_kept = |from: &str| self.is_monospace && from != "~";
        if let Some((_, ligature)) =
            LIGATURES.iter().find(|(from, _)| !is_kept(from) && source.eat(from))
        {
            return text(*ligature);
        }
        let spaces = source.take_while(|next| next.is_ascii_whitespace());
        if !spaces.is_empty() {
            return if spaces.matches('\n').count() > 1 {
                vec![paragraph_break()]
            } else {
                text(" ")
            };
        }
        match source.take() {
            Some('%') => {
                source.skip_comment();
                Vec::new()
            }
            Some('$') if source.eat("$") => self.formula(&source.until(&["$$"]).0, true),
            Some('$') => self.formula(&source.until(&["$"]).0, false),
            Some('{') => self.nodes(&source.until(&["}"]).0),
            Some('\\') => {
                let name = source.command_name();
                if self.macros.expand(&name, source) {
                    Vec::new()
                } else {
                    self.command(&name, source)
                }
            }
            Some('}') | None => Vec::new(),
            Some(other) => text(other),
        }
    }

    /// `content` in a role. One that is for words is given to each paragraph within.
    fn styled(&mut self, role: Role, content: &str) -> Vec<Node> {
        if role.is_block() && !matches!(role, Role::Heading(_) | Role::Caption) {
            return vec![Node::Element(role, self.blocks(content))];
        }
        let was_monospace = self.is_monospace;
        self.is_monospace |= role == Role::Monospace;
        let nodes = self.nodes(content);
        self.is_monospace = was_monospace;
        let runs = nodes.chunk_by(|a, b| !a.is_block() && !b.is_block());
        let style = |run: &[Node]| match run {
            [only] if only.is_block() => only.clone(),
            _ => Node::Element(role.clone(), run.to_vec()),
        };
        runs.map(style).collect()
    }

    fn formula(&mut self, tex: &str, is_displayed: bool) -> Vec<Node> {
        let mut source = Source::new(tex);
        let mut tex = String::new();
        while let Some(next) = source.take() {
            if next != '\\' {
                tex.push(next);
                continue;
            }
            let name = source.command_name();
            if name == "constant" {
                tex += &self.constant(&source.argument());
            } else if !self.macros.expand(&name, &mut source) {
                tex += &format!("\\{name}");
            }
        }
        vec![Node::Formula { tex: tex.trim().into(), is_displayed }]
    }

    fn constant(&mut self, name: &str) -> String {
        let value = self.constants.get(&format!("{name}.tex")).or(self.constants.get(name));
        value.cloned().unwrap_or_else(|| self.leave_out(&format!("the unknown constant {name}")))
    }

    /// Warns of `what`, and returns the nothing that stands for it.
    fn leave_out<T: Default>(&mut self, what: &str) -> T {
        self.warnings.push(format!("{what} is left out"));
        T::default()
    }
}

fn paragraph_break() -> Node {
    Node::Element(Role::Paragraph, Vec::new())
}

fn text(text: impl Into<String>) -> Vec<Node> {
    vec![Node::Text(text.into())]
}

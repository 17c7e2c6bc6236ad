//! Reads Markdown, with formulas between `$` or `\(` and `\)`, and a few harmless HTML tags.

use super::document::{Alignment, Cell, MAX_DEPTH, Node, Picture, Role, Table, plain_text};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use regex::{Captures, Regex};
use std::ops::Range;
use std::sync::LazyLock;

const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_MATH);
/// These only arrange what is in them.
const LAYOUT_TAGS: [&str; 7] = ["p", "div", "center", "span", "figure", "figcaption", "font"];
/// `\[` is also how Markdown writes a plain bracket, so it opens a formula only at a line's start.
static BRACKETED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?ms)\\\((?<inline>.+?)\\\)|^[ \t]*\\\[(?<displayed>.+?)\\\][ \t.,]*$")
        .expect("a valid pattern")
});
static HTML_TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)<!--.*?-->|<(?<closing>/?)(?<name>\w+)[^<>]*>").expect("a valid pattern")
});
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"#).expect("a valid pattern")
});

/// What is left out is added to `warnings`.
pub fn parse(text: &str, warnings: &mut Vec<String>) -> Vec<Node> {
    let text = with_dollar_formulas(text);
    let mut reader = Reader { events: Parser::new_ext(&text, OPTIONS), warnings };
    reader.children(0)
}

/// Markdown would take `\(` for an escaped bracket, and the `_` within for emphasis.
fn with_dollar_formulas(text: &str) -> String {
    let is_literal = |event: &Event| {
        matches!(
            event,
            Event::Code(_)
                | Event::InlineMath(_)
                | Event::DisplayMath(_)
                | Event::Start(Tag::CodeBlock(_))
        )
    };
    let events = Parser::new_ext(text, OPTIONS).into_offset_iter();
    let literal: Vec<Range<usize>> =
        events.filter(|(event, _)| is_literal(event)).map(|(_, range)| range).collect();
    let replace = |found: &Captures| {
        let start = found.get(0).map_or(0, |whole| whole.end() - 1);
        let (formula, dollars) = match found.name("inline") {
            Some(formula) => (formula.as_str(), "$"),
            None => (&found["displayed"], "$$"),
        };
        let next = literal.partition_point(|range| range.end <= start);
        if literal.get(next).is_some_and(|range| range.contains(&start)) {
            return found[0].to_owned();
        }
        format!("{dollars}{}{dollars}", formula.trim().replace('\n', " "))
    };
    BRACKETED.replace_all(text, replace).into_owned()
}

struct Reader<'a> {
    events: Parser<'a>,
    warnings: &'a mut Vec<String>,
}

/// The content of one Markdown element so far, and the HTML tags that are open in it.
#[derive(Default)]
struct Content {
    nodes: Vec<Node>,
    /// Each with the number of nodes before it.
    open_tags: Vec<(Role, usize)>,
}

impl Reader<'_> {
    /// Reads to the end of the element that is open.
    fn children(&mut self, depth: usize) -> Vec<Node> {
        let mut content = Content::default();
        let mut flattened = 0;
        while let Some(event) = self.events.next() {
            let nodes = &mut content.nodes;
            match event {
                Event::Start(_) if depth >= MAX_DEPTH => flattened += 1,
                Event::End(_) if flattened > 0 => flattened -= 1,
                Event::End(_) => break,
                Event::Start(tag) => nodes.extend(self.element(tag, depth + 1)),
                Event::Text(text) => nodes.push(Node::Text(text.into_string())),
                Event::Code(text) => nodes.push(Node::Code(text.into_string())),
                Event::InlineMath(tex) => {
                    nodes.push(Node::Formula { tex: tex.into_string(), is_displayed: false })
                }
                Event::DisplayMath(tex) => {
                    nodes.push(Node::Formula { tex: tex.into_string(), is_displayed: true })
                }
                Event::Html(html) | Event::InlineHtml(html) => self.html(&html, &mut content),
                Event::SoftBreak => nodes.push(Node::Text("\n".into())),
                Event::HardBreak => nodes.push(Node::LineBreak),
                Event::Rule => nodes.push(Node::Rule),
                _ => {}
            }
        }
        content.nodes
    }

    fn element(&mut self, tag: Tag, depth: usize) -> Vec<Node> {
        let role = match tag {
            Tag::Paragraph => Role::Paragraph,
            Tag::Heading { level, .. } => Role::Heading(level as usize),
            Tag::BlockQuote(_) => Role::Quotation,
            Tag::Emphasis => Role::Emphasis,
            Tag::Strong => Role::Strong,
            Tag::Link { dest_url, .. } => Role::Link(dest_url.into_string()),
            Tag::Image { dest_url, .. } => {
                let description = plain_text(&self.children(depth));
                return vec![Node::Picture(Picture {
                    source: dest_url.into_string(),
                    description,
                    width: None,
                })];
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(label)) => {
                return vec![Node::Preformatted {
                    label: label.into_string(),
                    text: self.raw_text(),
                }];
            }
            Tag::CodeBlock(_) => {
                return vec![Node::Preformatted { label: String::new(), text: self.raw_text() }];
            }
            Tag::HtmlBlock => {
                let mut content = Content::default();
                let html = self.raw_text();
                self.html(&html, &mut content);
                return vec![Node::Element(Role::Paragraph, content.nodes)];
            }
            Tag::List(first_number) => {
                return vec![Node::List {
                    first_number,
                    items: self.parts(|reader| reader.children(depth)),
                }];
            }
            Tag::Table(alignments) => return vec![self.table(&alignments, depth)],
            _ => return self.children(depth),
        };
        let children = self.children(depth);
        if role == Role::Paragraph {
            // ICPC's marks for the samples.
            match &*plain_text(&children) {
                "{{remainingsamples}}" => return vec![Node::Samples],
                "{{nextsample}}" => return Vec::new(),
                _ => {}
            }
        }
        vec![Node::Element(role, children)]
    }

    /// Calls `read` after the start of each item, row or cell of the element that is open.
    fn parts<T>(&mut self, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut parts = Vec::new();
        while let Some(Event::Start(_)) = self.events.next() {
            parts.push(read(self));
        }
        parts
    }

    fn table(&mut self, alignments: &[pulldown_cmark::Alignment], depth: usize) -> Node {
        let alignment = |own: &pulldown_cmark::Alignment| match own {
            pulldown_cmark::Alignment::Center => Alignment::Centre,
            pulldown_cmark::Alignment::Right => Alignment::Right,
            _ => Alignment::Left,
        };
        let cell = |reader: &mut Self| Cell { content: reader.children(depth), span: 1 };
        let rows = self.parts(|reader| reader.parts(cell));
        Node::Table(Table {
            alignments: alignments.iter().map(alignment).collect(),
            has_header: true,
            rows,
        })
    }

    fn raw_text(&mut self) -> String {
        let mut text = String::new();
        while let Some(Event::Text(piece) | Event::Html(piece)) = self.events.next() {
            text += &piece;
        }
        text
    }

    /// A tag that is not known stays as text, since `<n>` is more often a name than markup.
    fn html(&mut self, html: &str, content: &mut Content) {
        let mut position = 0;
        for found in HTML_TAG.captures_iter(html) {
            let Some(whole) = found.get(0) else { continue };
            content.nodes.push(Node::Text(html[position..whole.start()].into()));
            position = whole.end();
            let Some(name) = found.name("name").map(|name| name.as_str().to_lowercase()) else {
                continue;
            };
            match (name.as_str(), role_of_tag(&name)) {
                (_, Some(role)) => content.see_tag(role, !found["closing"].is_empty()),
                ("br", _) => content.nodes.push(Node::LineBreak),
                ("img", _) => content.nodes.push(picture(whole.as_str())),
                (name, _) if LAYOUT_TAGS.contains(&name) => {}
                (name, _) => {
                    self.warnings.push(format!("the HTML tag <{name}> is shown as text"));
                    content.nodes.push(Node::Text(whole.as_str().into()));
                }
            }
        }
        content.nodes.push(Node::Text(html[position..].into()));
    }
}

impl Content {
    fn see_tag(&mut self, role: Role, is_closing: bool) {
        if !is_closing && self.open_tags.len() < MAX_DEPTH {
            self.open_tags.push((role, self.nodes.len()));
        } else if is_closing
            && let Some((_, start)) = self.open_tags.pop_if(|(open, _)| *open == role)
        {
            let children = self.nodes.split_off(start);
            self.nodes.push(Node::Element(role, children));
        }
    }
}

fn role_of_tag(name: &str) -> Option<Role> {
    Some(match name {
        "sub" => Role::Subscript,
        "sup" => Role::Superscript,
        "b" | "strong" => Role::Strong,
        "i" | "em" | "var" => Role::Emphasis,
        "u" => Role::Underlined,
        "code" | "tt" | "kbd" | "samp" => Role::Monospace,
        _ => return None,
    })
}

fn picture(tag: &str) -> Node {
    let attribute = |wanted: &str| {
        let found =
            ATTRIBUTE.captures_iter(tag).find(|found| found[1].eq_ignore_ascii_case(wanted))?;
        Some(found.iter().skip(2).flatten().next()?.as_str().to_owned())
    };
    let percent = attribute("width").and_then(|text| text.strip_suffix('%')?.parse::<f64>().ok());
    Node::Picture(Picture {
        source: attribute("src").unwrap_or_default(),
        description: attribute("alt").unwrap_or_default(),
        width: percent.map(|percent| percent / 100.0),
    })
}

//! A statement's tree as HTML. Every tag is written here, and all of the author's text is escaped.

use crate::statement::document::{Alignment, Node, Picture, Role, Table};
use crate::statement::{Media, Text, formula};
use crate::text::{escape_markup, escape_prose};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

const LINK_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

/// `text` has the pictures of `nodes`.
pub fn render(nodes: &[Node], text: &Text) -> String {
    let is_pair =
        |a: &Node, b: &Node| a.sample_side() == Some("input") && b.sample_side() == Some("output");
    let chunk = |chunk: &[Node]| {
        let html: String = chunk.iter().map(|one| node(one, text)).collect();
        if chunk[0].sample_side().is_some() {
            format!("<div class=\"sample\">{html}</div>\n")
        } else {
            html
        }
    };
    nodes.chunk_by(is_pair).map(chunk).collect()
}

fn node(node: &Node, text: &Text) -> String {
    match node {
        Node::Text(words) => prose(words),
        Node::Code(code) => format!("<code>{}</code>", escape_markup(code)),
        Node::Formula { tex, is_displayed } => formula::as_mathml(tex, *is_displayed)
            .unwrap_or_else(|_| format!("<code>{}</code>", escape_markup(tex))),
        Node::LineBreak => "<br>\n".into(),
        Node::Rule => "<hr>\n".into(),
        Node::Picture(own) => picture(own, text),
        Node::Preformatted { text, .. } => match node.sample_side() {
            Some(side) => sample_side(side, text),
            None => format!("<pre>\n{}</pre>\n", escape_markup(text)),
        },
        Node::List { first_number, items } => {
            let items: String =
                items.iter().map(|item| format!("<li>{}</li>\n", render(item, text))).collect();
            match first_number {
                Some(number) => format!("<ol start=\"{number}\">\n{items}</ol>\n"),
                None => format!("<ul>\n{items}</ul>\n"),
            }
        }
        Node::Table(own) => table(own, text),
        Node::Element(role, children) => element(role, &render(children, text)),
        Node::Samples => String::new(),
    }
}

/// Keeps the line ends and no-break spaces, which are part of ordinary prose.
fn prose(words: &str) -> String {
    let line =
        |line: &str| line.split('\u{A0}').map(escape_prose).collect::<Vec<_>>().join("&nbsp;");
    words.split(['\n', '\t']).map(line).collect::<Vec<_>>().join("\n")
}

fn element(role: &Role, inner: &str) -> String {
    let tag = match role {
        Role::Centred => return format!("<div class=\"centred\">{inner}</div>\n"),
        Role::Caption => return format!("<p class=\"caption\">{inner}</p>\n"),
        Role::Link(target) if LINK_SCHEMES.iter().any(|scheme| target.starts_with(scheme)) => {
            return format!("<a href=\"{}\" rel=\"noreferrer\">{inner}</a>", escape_markup(target));
        }
        Role::Link(_) => return inner.into(),
        Role::Paragraph => "p",
        Role::Heading(..=2) => "h2",
        Role::Heading(3) => "h3",
        Role::Heading(_) => "h4",
        Role::Quotation => "blockquote",
        Role::Emphasis => "em",
        Role::Strong => "strong",
        Role::Monospace => "code",
        Role::Underlined => "u",
        Role::Subscript => "sub",
        Role::Superscript => "sup",
    };
    let line_end = if role.is_block() { "\n" } else { "" };
    format!("<{tag}>{inner}</{tag}>{line_end}")
}

fn table(table: &Table, text: &Text) -> String {
    let mut html = String::from("<div class=\"scrolling\"><table>\n");
    for (index, row) in table.rows.iter().enumerate() {
        let tag = if table.has_header && index == 0 { "th" } else { "td" };
        let mut column = 0;
        html += "<tr>";
        for cell in row {
            let class = match table.alignments.get(column) {
                Some(Alignment::Centre) => "centre",
                Some(Alignment::Right) => "right",
                _ => "left",
            };
            let content = render(&cell.content, text);
            html +=
                &format!("<{tag} class=\"{class}\" colspan=\"{}\">{content}</{tag}>", cell.span);
            column += cell.span;
        }
        html += "</tr>\n";
    }
    html + "</table></div>\n"
}

fn picture(picture: &Picture, text: &Text) -> String {
    let name = if picture.description.is_empty() { &picture.source } else { &picture.description };
    let Some(media) = text.pictures.get(&picture.source) else {
        return format!("<span class=\"faint\">(picture: {})</span>", escape_prose(name));
    };
    let width = picture.width.filter(|width| (0.01..=2.0).contains(width));
    let style =
        width.map_or(String::new(), |width| format!(" style=\"width: {:.0}%\"", width * 100.0));
    format!("<img src=\"{}\" alt=\"{}\"{style}>", data_url(media), escape_prose(name))
}

pub fn data_url(media: &Media) -> String {
    format!("data:{};base64,{}", media.media_type, STANDARD.encode(&media.bytes))
}

/// One of the boxes in a `sample` element.
pub fn sample_side(label: &'static str, text: &str) -> String {
    // A browser drops the first line end in `pre`, so one is added for that.
    format!("<div><div class=\"label\">{label}</div><pre>\n{}</pre></div>", escape_markup(text))
}

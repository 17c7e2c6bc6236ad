//! A statement's tree as the LaTeX that contest tools typeset.

use crate::statement::document::{Alignment, Node, Role, Table};
use std::collections::BTreeMap;

pub struct LatexWriter {
    /// Contest systems add the samples themselves, unless they are dialogues.
    pub keeps_samples: bool,
    /// The file that each picture has in the package. Other pictures are left out.
    pub pictures: BTreeMap<String, String>,
}

impl LatexWriter {
    pub fn document(&self, nodes: &[Node]) -> String {
        // A sample that has no explanation would leave a heading over nothing.
        let mut kept = Vec::new();
        let mut next_level = 0;
        for node in nodes.iter().rev() {
            let text = self.node(node);
            let level = match node {
                Node::Element(Role::Heading(level), _) => *level,
                _ => usize::MAX,
            };
            if !text.trim().is_empty() && (level == usize::MAX || next_level > level) {
                kept.push(text);
                next_level = level;
            }
        }
        kept.reverse();
        kept.concat().trim_end().to_owned() + "\n"
    }

    fn nodes(&self, nodes: &[Node]) -> String {
        nodes.iter().map(|node| self.node(node)).collect()
    }

    fn node(&self, node: &Node) -> String {
        match node {
            Node::Text(text) => escape(text),
            Node::Code(text) => format!("\\texttt{{{}}}", escape(text)),
            Node::Formula { tex, is_displayed: false } => format!("${tex}$"),
            Node::Formula { tex, is_displayed: true } => format!("\\[{tex}\\]"),
            Node::LineBreak => "\\newline\n".into(),
            Node::Rule => "\\hrulefill\n\n".into(),
            Node::Picture(picture) => {
                self.pictures.get(&picture.source).map_or(String::new(), |file| {
                    let width = picture.width.unwrap_or(0.6);
                    format!("\\includegraphics[width={width:.2}\\textwidth]{{{file}}}")
                })
            }
            Node::Preformatted { .. } if node.sample_side().is_some() && !self.keeps_samples => {
                String::new()
            }
            Node::Preformatted { text, .. } => {
                environment("verbatim", &text.replace("\\end{verbatim}", "\\end {verbatim}"))
            }
            Node::List { first_number, items } => {
                let item =
                    |item: &Vec<Node>| format!("\\item{{}} {}\n", self.nodes(item).trim_end());
                let name = if first_number.is_some() { "enumerate" } else { "itemize" };
                environment(name, &items.iter().map(item).collect::<String>())
            }
            Node::Table(table) => self.table(table),
            Node::Element(role, children) => element(role, &self.nodes(children)),
            Node::Samples => String::new(),
        }
    }

    fn table(&self, table: &Table) -> String {
        let letter = |alignment: &Alignment| match alignment {
            Alignment::Left => 'l',
            Alignment::Centre => 'c',
            Alignment::Right => 'r',
        };
        let mut text = format!(
            "\\begin{{tabular}}{{{}}}\n",
            table.alignments.iter().map(letter).collect::<String>()
        );
        for (index, row) in table.rows.iter().enumerate() {
            let cells = row.iter().map(|cell| match (self.nodes(&cell.content), cell.span) {
                (content, 1) => content,
                (content, span) => format!("\\multicolumn{{{span}}}{{c}}{{{content}}}"),
            });
            let rule = if table.has_header && index == 0 { " \\hline" } else { "" };
            text += &format!("{} \\\\{rule}\n", cells.collect::<Vec<_>>().join(" & "));
        }
        text + "\\end{tabular}\n\n"
    }
}

fn element(role: &Role, inner: &str) -> String {
    let command = match role {
        Role::Paragraph | Role::Caption => return format!("{inner}\n\n"),
        Role::Heading(..=2) => return format!("\\section*{{{inner}}}\n\n"),
        Role::Heading(_) => return format!("\\subsection*{{{inner}}}\n\n"),
        Role::Quotation => return environment("quote", inner),
        Role::Centred => return environment("center", inner),
        Role::Link(target) if escape(target) == inner => return inner.into(),
        Role::Link(target) => return format!("{inner} (\\texttt{{{}}})", escape(target)),
        Role::Emphasis => "emph",
        Role::Strong => "textbf",
        Role::Monospace => "texttt",
        Role::Underlined => "underline",
        Role::Subscript => "textsubscript",
        Role::Superscript => "textsuperscript",
    };
    format!("\\{command}{{{inner}}}")
}

fn environment(name: &str, body: &str) -> String {
    format!("\\begin{{{name}}}\n{}\n\\end{{{name}}}\n\n", body.trim_end())
}

pub fn escape(text: &str) -> String {
    let piece = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' | '>' | '|' => format!("\\ensuremath{{{letter}}}"),
        '≤' => "\\ensuremath{\\le}".into(),
        '≥' => "\\ensuremath{\\ge}".into(),
        '≠' => "\\ensuremath{\\ne}".into(),
        '−' => "\\ensuremath{-}".into(),
        '\u{A0}' => "~".into(),
        other => other.into(),
    };
    text.chars().map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statement::markdown;

    fn latex(text: &str, keeps_samples: bool) -> String {
        let nodes = markdown::parse(text.trim_start_matches("# Title"), &mut Vec::new());
        LatexWriter { keeps_samples, pictures: BTreeMap::new() }.document(&nodes)
    }

    #[test]
    fn samples_go_and_their_explanations_stay() {
        let sample =
            |number| format!("### Sample {number}\n\n```input\n1\n```\n\n```output\n2\n```\n\n");
        let bare = format!("# Title\n\nAdd.\n\n## Samples\n\n{}", sample(1));
        assert_eq!(latex(&bare, false), "Add.\n");
        let explained = format!("{bare}{}Because.\n", sample(2));
        assert_eq!(
            latex(&explained, false),
            "Add.\n\n\\section*{Samples}\n\n\\subsection*{Sample 2}\n\nBecause.\n"
        );
    }

    #[test]
    fn text_is_escaped_and_formulas_are_not() {
        assert_eq!(latex("`a_b` is 5% of $a_b$", false), "\\texttt{a\\_b} is 5\\% of $a_b$\n");
        assert_eq!(
            latex(r"\(a_i\) and \(b_j\), not `\(c\)`", false).get(..15),
            Some("$a_i$ and $b_j$")
        );
        let table = "\\begin{tabular}{ll}\na & b \\\\ \\hline\n1 & \\& \\\\\n\\end{tabular}\n";
        assert_eq!(latex("| a | b |\n|-|-|\n| 1 | & |\n", false), table);
    }
}

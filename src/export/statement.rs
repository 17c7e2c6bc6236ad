//! The package's statement in LaTeX, from which contest tools make PDFs, and its editorial.

use super::Writer;
use crate::error::Result;
use crate::text::read_text;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

impl Writer<'_> {
    pub(super) fn write_statement(&mut self) -> Result<()> {
        let problem = self.session.problem;
        let about = &self.session.problem.about;
        let markdown = |path: &Option<std::path::PathBuf>| {
            let path = path.as_ref().filter(|path| path.extension() == Some("md".as_ref()));
            path.map(|path| read_text(path)).transpose()
        };
        let statement = markdown(&about.statement)?.unwrap_or_else(|| {
            self.warn("there is no statement.md, so the statement is only a title");
            String::new()
        });
        // A system shows an interactive problem's sample as an input, which explains nothing.
        let keeps_samples = self.session.settings.interactor.is_some();
        let title = about.title.as_ref().unwrap_or(&problem.name).replace('\n', " ");
        let mut heading = format!("\\problemname{{{}}}\n\n", escape(&title));
        if escape(&title) != title {
            heading.insert_str(0, &format!("%% plainproblemname: {title}\n"));
        }
        self.write("statement/problem.en.tex", heading + &latex(&statement, keeps_samples))?;
        match markdown(&about.editorial)? {
            Some(text) => self.write("solution/solution.en.md", text),
            None => Ok(()),
        }
    }
}

/// Without the title and the samples' data, which contest systems add themselves.
fn latex(markdown: &str, keeps_samples: bool) -> String {
    let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH);
    let mut text = String::new();
    let mut is_verbatim = false;
    let mut is_first_cell = true;
    while let Some(event) = events.next() {
        let piece: String = match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let inner = events
                    .by_ref()
                    .take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
                let title: String = inner.filter_map(inline).collect();
                match level {
                    HeadingLevel::H1 if text.is_empty() => continue,
                    HeadingLevel::H1 | HeadingLevel::H2 => format!("\\section*{{{title}}}\n\n"),
                    _ => format!("\\subsection*{{{title}}}\n\n"),
                }
            }
            Event::Start(Tag::CodeBlock(pulldown_cmark::CodeBlockKind::Fenced(label)))
                if !keeps_samples && matches!(&*label, "input" | "output") =>
            {
                events.find(|event| *event == Event::End(TagEnd::CodeBlock));
                continue;
            }
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                is_verbatim = !is_verbatim;
                if is_verbatim { "\\begin{verbatim}\n" } else { "\\end{verbatim}\n\n" }.into()
            }
            Event::Text(content) if is_verbatim => {
                content.replace("\\end{verbatim}", "\\end {verbatim}")
            }
            Event::Start(Tag::List(first)) => format!("\\begin{{{}}}\n", list(first.is_some())),
            Event::End(TagEnd::List(is_ordered)) => format!("\\end{{{}}}\n\n", list(is_ordered)),
            Event::Start(Tag::Item) => "\\item{} ".into(),
            Event::Start(Tag::Table(columns)) => {
                format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()))
            }
            Event::End(TagEnd::Table) => "\\end{tabular}\n\n".into(),
            Event::Start(Tag::TableCell) if !std::mem::take(&mut is_first_cell) => " & ".into(),
            Event::End(row @ (TagEnd::TableHead | TagEnd::TableRow)) => {
                is_first_cell = true;
                if row == TagEnd::TableHead { " \\\\ \\hline\n" } else { " \\\\\n" }.into()
            }
            Event::End(TagEnd::Paragraph) => "\n\n".into(),
            Event::End(TagEnd::Item) => "\n".into(),
            other => inline(other).unwrap_or_default(),
        };
        text += &piece;
    }
    without_bare_headings(&text)
}

fn inline(event: Event) -> Option<String> {
    Some(match event {
        Event::Text(content) | Event::InlineHtml(content) | Event::Html(content) => {
            escape(&content)
        }
        Event::Code(content) => format!("\\texttt{{{}}}", escape(&content)),
        Event::InlineMath(formula) => format!("${formula}$"),
        Event::DisplayMath(formula) => format!("\\[{formula}\\]"),
        Event::Start(Tag::Emphasis) => "\\emph{".into(),
        Event::Start(Tag::Strong) => "\\textbf{".into(),
        Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}".into(),
        Event::SoftBreak => "\n".into(),
        Event::HardBreak => "\\newline\n".into(),
        _ => return None,
    })
}

fn list(is_ordered: bool) -> &'static str {
    if is_ordered { "enumerate" } else { "itemize" }
}

/// A sample that has no explanation leaves a heading over nothing.
fn without_bare_headings(text: &str) -> String {
    let level = |block: &str| {
        ["\\section*", "\\subsection*"].iter().position(|mark| block.starts_with(mark))
    };
    let mut kept: Vec<&str> = Vec::new();
    for block in text.rsplit("\n\n").filter(|block| !block.is_empty()) {
        let next = kept.last().map_or(Some(0), |next| level(next));
        if level(block).zip(next).is_none_or(|(own, next)| next > own) {
            kept.push(block);
        }
    }
    kept.reverse();
    kept.join("\n\n") + "\n"
}

fn escape(text: &str) -> String {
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
        other => other.into(),
    };
    text.chars().map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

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
        let table = "\\begin{tabular}{ll}\na & b \\\\ \\hline\n1 & \\& \\\\\n\\end{tabular}\n";
        assert_eq!(latex("| a | b |\n|-|-|\n| 1 | & |\n", false), table);
    }
}

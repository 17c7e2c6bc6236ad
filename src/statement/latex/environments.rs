//! What each LaTeX environment outside a formula means.

use super::Reader;
use super::source::{Source, VERBATIM};
use crate::statement::document::{Alignment, Cell, Node, Role, Table};

const MAX_COLUMNS: usize = 100;
const ROW_ENDS: [&str; 2] = ["\\\\", "\\tabularnewline"];

impl Reader<'_> {
    /// Reads from after `\begin{name}` to the environment's end.
    pub(super) fn environment(&mut self, name: &str, source: &mut Source) -> Vec<Node> {
        if VERBATIM.contains(&name) {
            let body = source.verbatim_until(&format!("\\end{{{name}}}"));
            // The rest of the first line has only options.
            let text = body.split_once('\n').map_or(&*body, |(_, rest)| rest).trim_end().to_owned();
            let block = Node::Preformatted { label: String::new(), text };
            return if name == "comment" { Vec::new() } else { vec![block] };
        }
        let mut body = Source::new(&source.environment_body());
        let mut rest_after = |argument_count: usize| {
            while body.option().is_some() {}
            let arguments: Vec<String> = (0..argument_count).map(|_| body.argument()).collect();
            (arguments, body.take_while(|_| true))
        };
        match name.trim_end_matches('*') {
            "itemize" | "description" | "compactitem" => vec![self.list(None, &rest_after(0).1)],
            "enumerate" | "compactenum" => vec![self.list(Some(1), &rest_after(0).1)],
            "center" | "figure" | "table" => self.styled(Role::Centred, &rest_after(0).1),
            "wrapfigure" | "wraptable" => self.styled(Role::Centred, &rest_after(2).1),
            "quote" | "quotation" | "verse" => self.styled(Role::Quotation, &rest_after(0).1),
            "minipage" | "subfigure" | "multicols" => self.blocks(&rest_after(1).1),
            "document" | "flushleft" | "flushright" | "small" | "samepage" => {
                self.blocks(&rest_after(0).1)
            }
            "tabular" | "longtable" | "tabularx" => {
                let has_width = name == "tabularx" || name == "tabular*";
                let (arguments, rows) = rest_after(1 + usize::from(has_width));
                vec![self.table(arguments.last().map_or("", String::as_str), &rows)]
            }
            "equation" | "displaymath" => self.formula(&body.take_while(|_| true), true),
            kind @ ("align" | "eqnarray" | "gather" | "multline") => {
                let kind =
                    if matches!(kind, "align" | "eqnarray") { "aligned" } else { "gathered" };
                let rows = body.take_while(|_| true);
                self.formula(&format!("\\begin{{{kind}}}{rows}\\end{{{kind}}}"), true)
            }
            // BAPCtools' sections.
            "Input" | "Output" | "Interaction" => {
                [vec![Node::heading(2, name)], self.blocks(&rest_after(0).1)].concat()
            }
            // Polygon's: the title, the files and the limits, and the samples, which are shown anyway.
            "problem" => {
                let (arguments, text) = rest_after(5);
                [self.styled(Role::Heading(1), &arguments[0]), self.blocks(&text)].concat()
            }
            "tutorial" => self.blocks(&rest_after(1).1),
            "example" => Vec::new(),
            "tikzpicture" | "picture" | "asy" => self.leave_out(&format!("the drawing in {name}")),
            _ => {
                self.warnings.push(format!("the environment {name} is shown as plain text"));
                self.blocks(&rest_after(0).1)
            }
        }
    }

    fn list(&mut self, first_number: Option<u64>, body: &str) -> Node {
        let mut source = Source::new(body);
        let mut items = Vec::new();
        // What comes before the first item only sets lengths.
        let (_, mut end) = source.until(&["\\item"]);
        while end.is_some() {
            source.skip_spaces();
            let label =
                source.option().map_or(String::new(), |label| format!("\\textbf{{{label}}} "));
            let item;
            (item, end) = source.until(&["\\item"]);
            items.push(self.compact_blocks(&(label + &item)));
        }
        Node::List { first_number, items }
    }

    fn table(&mut self, columns: &str, body: &str) -> Node {
        let mut table = Table { alignments: alignments(columns), ..Table::default() };
        let mut source = Source::new(body);
        while source.peek().is_some() {
            let (row, _) = source.until(&ROW_ENDS);
            source.option();
            if table.rows.len() == 1 {
                table.has_header =
                    ["\\hline", "\\midrule"].iter().any(|rule| row.trim_start().starts_with(rule));
            }
            let cells = self.cells(&row);
            if cells.len() > 1 || cells.iter().any(|cell| !cell.content.is_empty()) {
                table.rows.push(cells);
            }
        }
        table.has_header &= table.rows.len() > 1;
        Node::Table(table)
    }

    fn cells(&mut self, row: &str) -> Vec<Cell> {
        let mut source = Source::new(row);
        let mut cells = Vec::new();
        loop {
            let (mut text, end) = source.until(&["&"]);
            let mut span = 1;
            if let Some((_, rest)) = text.split_once("\\multicolumn") {
                let mut arguments = Source::new(rest);
                span = arguments.argument().trim().parse().unwrap_or(1).clamp(1, MAX_COLUMNS);
                arguments.argument();
                text = arguments.argument();
            }
            cells.push(Cell { content: self.compact_blocks(&text), span });
            if end.is_none() {
                return cells;
            }
        }
    }
}

/// From a description such as `|l|p{3cm}|r|`.
fn alignments(columns: &str) -> Vec<Alignment> {
    let mut source = Source::new(columns);
    let mut alignments = Vec::new();
    while let Some(next) = source.take() {
        match next {
            'l' | 'p' | 'm' | 'b' | 'X' => alignments.push(Alignment::Left),
            'c' => alignments.push(Alignment::Centre),
            'r' => alignments.push(Alignment::Right),
            '{' => drop(source.until(&["}"])),
            _ => {}
        }
    }
    alignments
}

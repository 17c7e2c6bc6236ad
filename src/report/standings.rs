//! Standings for people: in a terminal, and as a page.

use crate::contest::clock;
use crate::contest::standings::{Cell, Row, Standings, Totals};
use crate::contest::{Contest, Scoring};
use crate::report::columns::Align::{self, Left, Right};
use crate::report::columns::{self, plain};
use crate::report::{Line, Tone, html};
use crate::text::escape_markup;

type Table<'a> = (Vec<(&'a str, Align)>, Vec<Vec<Line>>);

/// The contest's title, and its rules and clock.
pub fn heading(contest: &Contest, scoring: Scoring, now: i64) -> [Line; 2] {
    let rules = match scoring {
        Scoring::Icpc => format!("ICPC rules, {} minutes for a rejected try", contest.plan.penalty),
        Scoring::Solved => "ranked by problems solved".into(),
        Scoring::Score => "ranked by best scores".into(),
        Scoring::Golf => "code golf".into(),
    };
    let tone = if contest.is_running(now) { Tone::Caution } else { Tone::Plain };
    [
        Line::new(Tone::Strong, &contest.plan.title),
        Line::new(tone, contest.state(now)).with(Tone::Faint, format!(" · {rules}")),
    ]
}

pub fn text(contest: &Contest, standings: &Standings, now: i64) -> Vec<Line> {
    let draw = |(headings, rows): Table| columns::table(&headings, rows);
    let mut lines = Vec::from(heading(contest, standings.scoring, now));
    lines.push(Line::default());
    if !standings.rows.is_empty() {
        lines.extend(draw(entrants(standings)));
    }
    lines.extend([Line::new(Tone::Faint, legend(standings)), Line::default()]);
    lines.extend(draw(problems(standings)));
    lines
}

pub fn page(contest: &Contest, standings: &Standings, now: i64) -> String {
    let [title, terms] = heading(contest, standings.scoring, now).map(|line| html::inline(&line));
    let body = format!(
        "<h1>{title}</h1>\n<p>{terms}</p>\n{}<p class=\"faint\">{}</p>\n<h2>Problems</h2>\n{}",
        markup(entrants(standings), standings.problems.len()),
        escape_markup(&legend(standings)),
        markup(problems(standings), 0),
    );
    html::page(&format!("{}: standings", contest.plan.title), &body)
}

/// The last `marks` columns are filled with their cells' colours.
fn markup((headings, rows): Table, marks: usize) -> String {
    let class = |column: usize, cell: &Line| {
        if column + marks >= headings.len() {
            let tone = cell.spans().first().map_or(Tone::Plain, |span| span.0);
            return format!("mark {}", html::class_of(tone));
        }
        match headings[column].1 {
            Right => "number".into(),
            Left => "plain".into(),
        }
    };
    let row = |tag: &str, cells: &[Line]| {
        let cell = |(column, cell): (usize, &Line)| {
            format!("<{tag} class=\"{}\">{}</{tag}>", class(column, cell), html::inline(cell))
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    let head = row("th", &headings.iter().map(|(text, _)| plain(text)).collect::<Vec<_>>());
    let body: String = rows.iter().map(|cells| row("td", cells)).collect();
    format!("<table class=\"grid\">\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table>\n")
}

fn entrants(standings: &Standings) -> Table<'_> {
    let scoring = standings.scoring;
    let mut headings = vec![("rank", Right), ("user", Left), ("solved", Right)];
    headings.extend(match scoring {
        Scoring::Icpc => Some(("penalty", Right)),
        Scoring::Solved => None,
        Scoring::Score => Some(("score", Right)),
        Scoring::Golf => Some(("bytes", Right)),
    });
    headings.extend(standings.problems.iter().map(|problem| (problem.label.as_str(), Left)));
    let cells = |row: &Row| {
        let rank = row.rank.map_or("-".into(), |rank| rank.to_string());
        let mut cells =
            vec![plain(rank), Line::new(Tone::Strong, row.user.name()), plain(row.solved)];
        cells.extend(match scoring {
            Scoring::Icpc => Some(plain(row.penalty)),
            Scoring::Solved => None,
            Scoring::Score => Some(plain(rounded_score(row.score))),
            Scoring::Golf => Some(plain(row.bytes)),
        });
        cells.extend(row.cells.iter().map(|cell| mark(cell, scoring)));
        cells
    };
    (headings, standings.rows.iter().map(cells).collect())
}

/// With at most two decimals.
pub fn rounded_score(score: f64) -> String {
    ((score * 100.0).round() / 100.0).to_string()
}

pub fn mark(cell: &Cell, scoring: Scoring) -> Line {
    let tries = if cell.rejected > 0 { cell.rejected.to_string() } else { String::new() };
    let first = if cell.first_to_solve { "*" } else { "" };
    let line = match (scoring, cell.minute, cell.score) {
        (Scoring::Score, _, Some(score)) if cell.solved || score != 0.0 => {
            let tone = if cell.solved { Tone::Good } else { Tone::Caution };
            Line::new(tone, format!("{}{first}", rounded_score(score)))
        }
        (Scoring::Golf, Some(_), _) => {
            Line::new(Tone::Good, format!("{}{first}", cell.bytes.unwrap_or(0)))
        }
        (Scoring::Icpc, Some(minute), _) => Line::new(Tone::Good, format!("+{tries}{first}"))
            .with(Tone::Faint, format!(" {minute}")),
        (_, Some(_), _) => Line::new(Tone::Good, format!("+{tries}{first}")),
        _ if cell.rejected > 0 => Line::new(Tone::Bad, format!("-{tries}")),
        _ if cell.upsolved => Line::default(),
        _ => Line::new(Tone::Faint, "·"),
    };
    line.with(Tone::Caution, if cell.upsolved { "^" } else { "" })
}

fn legend(standings: &Standings) -> String {
    if standings.rows.is_empty() {
        return "No submissions yet.".into();
    }
    let solved = match standings.scoring {
        Scoring::Icpc => "+1 35 solved at minute 35 after 1 rejection · ",
        Scoring::Solved => "+1 solved after 1 rejection · ",
        Scoring::Score | Scoring::Golf => "",
    };
    let has_upsolving = standings.rows.iter().any(|row| row.upsolved > 0);
    format!("{solved}-1 rejected · * first{}", if has_upsolving { " · ^ upsolved" } else { "" })
}

fn problems(standings: &Standings) -> Table<'_> {
    let headings = vec![
        ("", Left),
        ("problem", Left),
        ("solvers", Right),
        ("submissions", Right),
        ("upsolvers", Right),
        ("first to solve", Left),
    ];
    let cells = |totals: &Totals| {
        let first = totals.first_to_solve.as_ref().map(|first| {
            plain(first.user.name())
                .with(Tone::Faint, format!(" at {}", clock::hours(first.elapsed_ms)))
        });
        vec![
            Line::new(Tone::Strong, &totals.label),
            plain(&totals.name),
            plain(totals.solvers),
            plain(totals.submissions),
            plain(totals.upsolvers),
            first.unwrap_or_default(),
        ]
    };
    (headings, standings.problems.iter().map(cells).collect())
}

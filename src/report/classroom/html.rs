//! Checks and gradebooks as offline pages.

use super::text::{self, passes, score};
use super::{mark, percent};
use crate::classroom::{Gradebook, Heading, Outcome, Sheet};
use crate::report::html::{CLOSING, VIEW, block, class_of, inline, opening, page};
use crate::report::run::isolation;
use crate::text::escape_markup;
use std::io::{self, Write};

pub fn checks(problem: &str, headings: &[Heading], sheet: &Sheet) -> String {
    let title = format!("{} on {problem}", sheet.submission);
    let results = headings.iter().zip(&sheet.checks);
    let lines: Vec<_> =
        results.flat_map(|(heading, result)| text::check(heading, result, VIEW)).collect();
    let summary = inline(&text::summary(headings, sheet));
    page(
        &title,
        &format!("<h1>{}</h1>\n<p>{summary}</p>\n{}", escape_markup(&title), block(&lines)),
    )
}

/// Written a student at a time.
pub fn gradebook(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let title = format!("Grades for {}", book.problem);
    write!(
        out,
        "{}<h1>{}</h1>\n<p>{} <span class=\"faint\">· {}</span></p>\n",
        opening(&title),
        escape_markup(&title),
        inline(&text::class_summary(book)),
        isolation(&book.isolation),
    )?;
    pass_rates(book, out)?;
    grid(book, out)?;
    failures(book, out)?;
    out.write_all(CLOSING.as_bytes())
}

fn pass_rates(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<h2>Checks</h2>\n<table id=\"checks\">")?;
    writeln!(out, "<tr><th>#<th>Check<th>Points<th>Passed<th colspan=\"2\">Pass rate")?;
    let students = book.students.len();
    for (index, check) in book.checks.iter().enumerate() {
        let passed = passes(book, index);
        writeln!(
            out,
            "<tr><td class=\"number\">{}<td>{}{}<td class=\"number\">{}<td class=\"number\">{passed}\
             <td class=\"number\">{}<td><meter value=\"{passed}\" max=\"{students}\"></meter>",
            index + 1,
            escape_markup(&check.name),
            if check.hidden { " <span class=\"faint\">(hidden)</span>" } else { "" },
            check.points,
            percent(passed as f64, students as f64),
        )?;
    }
    writeln!(out, "</table>")
}

fn grid(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "<h2>Students</h2>\n<table class=\"grid\">\n<thead><tr><th>Student<th>Score")?;
    for (index, check) in book.checks.iter().enumerate() {
        write!(out, "<th class=\"mark\" title=\"{}\">{}", escape_markup(&check.name), index + 1)?;
    }
    writeln!(out, "<th>Reason\n<tbody>")?;
    for (row, sheet) in book.students.iter().enumerate() {
        let name = escape_markup(&sheet.student);
        let score = score(sheet);
        write!(out, "<tr id=\"s{row}\"><th scope=\"row\">{name}<td class=\"number\">{score}")?;
        for (column, check) in sheet.checks.iter().enumerate() {
            let (mark, tone) = mark(check.status);
            write!(out, "<td class=\"mark {}\">", class_of(tone))?;
            if has_details(check.status) {
                write!(out, "<a href=\"#s{row}-{column}\">{mark}</a>")?;
            } else {
                write!(out, "{mark}")?;
            }
        }
        writeln!(out, "<td>{}", escape_markup(sheet.reason.as_deref().unwrap_or_default()))?;
    }
    writeln!(out, "</table>")
}

fn failures(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    for (row, sheet) in book.students.iter().enumerate() {
        let results = book.checks.iter().zip(&sheet.checks).enumerate();
        let shown = results.filter(|(_, (_, result))| has_details(result.status));
        for (place, (column, (heading, result))) in shown.enumerate() {
            if place == 0 {
                writeln!(
                    out,
                    "<h2><a href=\"#s{row}\">{}</a></h2>",
                    escape_markup(&sheet.student)
                )?;
            }
            writeln!(
                out,
                "<div id=\"s{row}-{column}\">{}</div>",
                block(&text::check(heading, result, VIEW))
            )?;
        }
    }
    Ok(())
}

fn has_details(status: Outcome) -> bool {
    matches!(status, Outcome::Failed | Outcome::Error)
}

//! Checks and gradebooks as offline pages.

use super::text::{self, marking_notes, passes, remarks, score};
use super::{mark, percent};
use crate::classroom::{Gradebook, Heading, Outcome, Sheet, SourceFile};
use crate::report::Tone;
use crate::report::html::{CLOSING, VIEW, block, class_of, inline, opening, page};
use crate::report::run::isolation;
use crate::text::{escape_markup, escape_prose};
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

/// One student's page, without the details of hidden checks.
pub fn feedback(book: &Gradebook, sheet: &Sheet) -> String {
    let sheet = sheet.concealed(&book.checks);
    let marking = sheet.marking.clone().unwrap_or_default();
    let name = marking.person.as_ref().map_or(&sheet.student, |person| &person.name);
    let mut summary = vec![match sheet.score {
        Some(score) => format!("{score} of {} points", book.max_score()),
        None => "Not graded yet".into(),
    }];
    summary.extend(marking_notes(&sheet));
    let mut body = format!(
        "<h1>{}: {}</h1>\n<p class=\"strong\">{}</p>\n{}",
        escape_prose(&book.problem),
        escape_prose(name),
        escape_prose(&summary.join(" · ")),
        comment(&sheet),
    );
    let mut lines = Vec::new();
    for (heading, result) in book.checks.iter().zip(&sheet.checks) {
        let mut drawn = text::check(heading, result, VIEW);
        if sheet.score.is_some() {
            let points = format!("  {}/{}", marking.points_for(heading, result), heading.points);
            drawn[0] = drawn[0].clone().with(Tone::Faint, points);
        }
        lines.extend(drawn);
    }
    body += &block(&lines);
    body.extend(sheet.hand_in.sources.iter().map(source));
    page(&format!("Feedback on {}", book.problem), &body)
}

fn comment(sheet: &Sheet) -> String {
    let text = sheet.marking.as_ref().and_then(|marking| marking.comment.as_deref());
    let lines = text.into_iter().flat_map(str::lines);
    lines.map(|line| format!("<p class=\"comment\">{}</p>\n", escape_prose(line))).collect()
}

fn source(file: &SourceFile) -> String {
    let numbered = |(index, line): (usize, &str)| {
        let line = escape_prose(&line.replace('\t', "    "));
        format!("<span class=\"line-number\">{:>4}  </span>{line}\n", index + 1)
    };
    let lines: String = file.text.lines().enumerate().map(numbered).collect();
    let note = if file.is_cut { " (its start)" } else { "" };
    format!(
        "<details><summary>{}{note}</summary><pre>{lines}</pre></details>\n",
        escape_prose(&file.name)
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
    identical(book, out)?;
    students(book, out)?;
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
            escape_prose(&check.title()),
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
        write!(out, "<th class=\"mark\" title=\"{}\">{}", escape_prose(&check.title()), index + 1)?;
    }
    writeln!(out, "<th>Reason\n<tbody>")?;
    for (row, sheet) in book.students.iter().enumerate() {
        let name = format!("<a href=\"#w{row}\">{}</a>", escape_prose(&sheet.student));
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
        writeln!(out, "<td>{}", escape_markup(&remarks(sheet)))?;
    }
    writeln!(out, "</table>")
}

fn identical(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let groups = book.identical();
    if groups.is_empty() {
        return Ok(());
    }
    writeln!(out, "<h2>The same code</h2>\n<ul>")?;
    for names in groups {
        writeln!(out, "<li>{}", escape_prose(&names.join(", ")))?;
    }
    writeln!(out, "</ul>")
}

/// Each student's comment, sources and failures.
fn students(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    for (row, sheet) in book.students.iter().enumerate() {
        let name = escape_prose(&sheet.student);
        write!(out, "<h2 id=\"w{row}\"><a href=\"#s{row}\">{name}</a></h2>\n{}", comment(sheet))?;
        for file in &sheet.hand_in.sources {
            out.write_all(source(file).as_bytes())?;
        }
        let results = book.checks.iter().zip(&sheet.checks).enumerate();
        for (column, (heading, result)) in
            results.filter(|(_, (_, result))| has_details(result.status))
        {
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

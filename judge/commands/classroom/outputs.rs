//! What goes into a gradebook besides the checks, and where it goes.

use crate::app::App;
use crate::console::Console;
use clap::{Args, ValueEnum};
use judge::internal::classroom::term::{Term, parse_deadline};
use judge::internal::classroom::{Gradebook, Sheet, Site, file_name_for};
use judge::internal::error::{Context, Error, Result};
use judge::internal::os::RealPath;
use judge::internal::os::files::replacement_in;
use judge::internal::report::classroom::spreadsheet::{SiteImport, gradebook_csv};
use judge::internal::report::classroom::{documents, html, text};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

#[derive(Args)]
pub struct Outputs {
    /// The list of the class: Moodle's or Canvas's export, or a CSV file with `id` and `name`
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The assignment's column in the roster [default: the problem's name]
    #[arg(long, value_name = "NAME", requires = "roster")]
    column: Option<String>,
    /// Your deadline, penalties, extensions, marks and comments [default: the class's marks.toml]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    /// Mark later work as late, as in 2026-03-01 or "2026-03-01 17:00"
    #[arg(long, value_name = "TIME", value_parser = parse_deadline)]
    deadline: Option<i64>,
    /// Write a spreadsheet: a row for each student; with a course site's roster, the file to import
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write every result, for programs and for `judge merge`
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write one offline page with the grid, the pass rates and every failure
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a page for each student, without the details of hidden checks
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Format {
    Text,
    Json,
    Csv,
    Html,
    Junit,
}

/// The reports that were asked for, once it is known that they can be written.
pub struct Reports<'a> {
    outputs: &'a Outputs,
    site_import: Option<SiteImport<'a>>,
}

impl Outputs {
    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    /// `usual_marks` is used if it exists and no other file is named.
    pub fn term(&self, usual_marks: Option<&Path>) -> Result<Term> {
        let marks = self.marks.as_deref().or(usual_marks.filter(|file| file.is_file()));
        Term::read(self.roster.as_deref(), marks, self.deadline)
    }

    fn formats(&self) -> impl Iterator<Item = (&Path, Format)> {
        let files =
            [(&self.csv, Format::Csv), (&self.json, Format::Json), (&self.html, Format::Html)];
        files.into_iter().filter_map(|(path, format)| Some((path.as_deref()?, format)))
    }

    /// The reports that are files.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.formats().map(|(path, _)| path)
    }

    /// Every file and folder that the flags name.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let others = [&self.roster, &self.marks, &self.feedback].into_iter().flatten();
        self.files().chain(others.map(PathBuf::as_path))
    }

    /// Finds a file that cannot be written before the work is done, not after.
    pub fn prepare<'a>(&'a self, app: &App, term: &'a Term, problem: &str) -> Result<Reports<'a>> {
        let inputs: Vec<PathBuf> = [&self.roster, &self.marks]
            .into_iter()
            .flatten()
            .flat_map(|file| file.real_path())
            .collect();
        for (index, path) in self.files().enumerate() {
            if self.files().take(index).any(|other| other == path) {
                return Err(Error::at(path, "is named for two reports"));
            }
            if path.real_path().is_ok_and(|real| inputs.contains(&real)) {
                return Err(Error::at(path, "is your own file; write the report to another"));
            }
            replacement_for(path)?;
        }
        if let Some(folder) = &self.feedback {
            std::fs::create_dir_all(folder).at(folder)?;
        }
        let mut site_import = None;
        if let Some(roster) =
            term.roster.as_ref().filter(|_| self.csv.is_some() || self.format == Format::Csv)
        {
            site_import = SiteImport::new(roster, problem, self.column.as_deref())?;
        }
        if let Some(warning) = site_import.as_ref().and_then(SiteImport::warning) {
            app.console.warn(&warning);
        }
        Ok(Reports { outputs: self, site_import })
    }
}

impl Reports<'_> {
    pub fn write(&self, app: &App, book: &Gradebook) -> Result<()> {
        for (path, format) in self.outputs.formats() {
            replace_file(path, &|out| self.render(format, book, out))?;
        }
        if let Some(folder) = &self.outputs.feedback {
            for sheet in book.students.iter().filter(|sheet| !sheet.is_absent()) {
                let path = folder.join(feedback_path(sheet));
                std::fs::create_dir_all(path.with_file_name("")).at(&path)?;
                replace_file(&path, &|out| out.write_all(html::feedback(book, sheet).as_bytes()))?;
            }
        }
        if self.outputs.is_text() {
            app.console.print(text::gradebook(book, app.console.view));
            return Ok(());
        }
        let mut stdout = ConsoleWriter { console: &app.console, pending: Vec::new() };
        let rendered = self.render(self.outputs.format, book, &mut stdout);
        rendered.and_then(|()| stdout.flush()).doing("write the report")
    }

    fn render(&self, format: Format, book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
        match (format, &self.site_import) {
            (Format::Csv, Some(import)) => import.write(book, out),
            (Format::Csv | Format::Text, _) => gradebook_csv(book, out),
            (Format::Json, _) => documents::gradebook_json(book, out),
            (Format::Html, _) => html::gradebook(book, out),
            (Format::Junit, _) => out.write_all(
                documents::junit_xml(&book.problem, &book.checks, &book.students).as_bytes(),
            ),
        }
    }
}

/// Moodle gives a file to the student whose folder it is in, named as in its own download.
fn feedback_path(sheet: &Sheet) -> PathBuf {
    match (sheet.hand_in.site, sheet.submission.split_once("_assignsubmission_")) {
        (Some(Site::Moodle), Some((student, _))) => {
            Path::new(&format!("{}_assignsubmission_file_", file_name_for(student)))
                .join("feedback.html")
        }
        _ => format!("{}.html", file_name_for(&sheet.student)).into(),
    }
}

/// The file is replaced whole or not at all.
fn replace_file(path: &Path, render: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        render(&mut writer).and_then(|()| writer.flush()).at(path)
    };
    match replacement_for(path)? {
        Some((replacement, target)) => {
            fill(replacement.as_file())?;
            replacement.persist(target).at(path).map(drop)
        }
        None => fill(&File::create(path).at(path)?),
    }
}

/// An empty file to put in the place of `path`, and that place. A device or a pipe needs none.
fn replacement_for(path: &Path) -> Result<Option<(NamedTempFile, PathBuf)>> {
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => return Err(Error::at(path, "is a folder")),
        Ok(metadata) if !metadata.is_file() || path.starts_with("/dev") => return Ok(None),
        _ => {}
    }
    let target = path.real_path().or_else(|_| std::path::absolute(path)).at(path)?;
    let made = replacement_in(&target.with_file_name(""), &target);
    let made =
        made.map_err(|error| Error::at(path, format!("cannot be written ({})", error.kind())));
    Ok(Some((made?, target)))
}

/// Hands the console whole lines, which are whole characters too.
struct ConsoleWriter<'a> {
    console: &'a Console,
    pending: Vec<u8>,
}

impl Write for ConsoleWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend(bytes);
        if bytes.ends_with(b"\n") {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.console.write(&String::from_utf8_lossy(&std::mem::take(&mut self.pending)));
        Ok(())
    }
}

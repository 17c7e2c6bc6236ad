//! Where a gradebook goes.

use crate::app::App;
use crate::console::Console;
use clap::{Args, ValueEnum};
use judge::internal::classroom::Gradebook;
use judge::internal::error::{Context, Error, Result};
use judge::internal::report::classroom::{documents, html, text};
use std::fs::{File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

type Render = fn(&Gradebook, &mut dyn Write) -> io::Result<()>;

#[derive(Args)]
pub struct Outputs {
    /// Write a spreadsheet: a row for each student, a column for each check
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write every result, for programs and for `judge merge`
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write one offline page with the grid, the pass rates and every failure
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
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
}

impl Outputs {
    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    pub fn files(&self) -> impl Iterator<Item = (&Path, Render)> {
        let files: [(_, Render); 3] = [
            (&self.csv, documents::gradebook_csv),
            (&self.json, documents::gradebook_json),
            (&self.html, html::gradebook),
        ];
        files.into_iter().filter_map(|(path, render)| Some((path.as_deref()?, render)))
    }

    /// Finds a file that cannot be written before the work is done, not after.
    pub fn check_writable(&self) -> Result<()> {
        for (index, (path, _)) in self.files().enumerate() {
            if self.files().take(index).any(|(other, _)| other == path) {
                return Err(Error::at(path, "is named for two reports"));
            }
            replacement_for(path)?;
        }
        Ok(())
    }

    /// A file is replaced whole or not at all.
    pub fn write(&self, app: &App, book: &Gradebook) -> Result<()> {
        for (path, render) in self.files() {
            let fill = |file: &File| {
                let mut writer = BufWriter::new(file);
                render(book, &mut writer).and_then(|()| writer.flush()).at(path)
            };
            match replacement_for(path)? {
                Some((replacement, target)) => {
                    fill(replacement.as_file())?;
                    replacement.persist(target).at(path)?;
                }
                None => fill(&File::create(path).at(path)?)?,
            }
        }
        let render: Render = match self.format {
            Format::Text => {
                app.console.print(text::gradebook(book, app.console.view));
                return Ok(());
            }
            Format::Json => documents::gradebook_json,
            Format::Csv => documents::gradebook_csv,
            Format::Html => html::gradebook,
        };
        let mut stdout = ConsoleWriter { console: &app.console, pending: Vec::new() };
        render(book, &mut stdout).and_then(|()| stdout.flush()).doing("write the report")
    }
}

/// An empty file to put in the place of `path`, and that place. A device or a pipe needs none.
fn replacement_for(path: &Path) -> Result<Option<(NamedTempFile, PathBuf)>> {
    let permissions = match path.metadata() {
        Ok(metadata) if metadata.is_dir() => return Err(Error::at(path, "is a folder")),
        Ok(metadata) if !metadata.is_file() || path.starts_with("/dev") => return Ok(None),
        Ok(metadata) => metadata.permissions(),
        Err(_) => Permissions::from_mode(0o666),
    };
    let target = path.canonicalize().or_else(|_| std::path::absolute(path)).at(path)?;
    let made =
        tempfile::Builder::new().permissions(permissions).tempfile_in(target.with_file_name(""));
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

//! Reads a CSV file as spreadsheets save them.

use crate::error::{Context, Error, Result};
use crate::text::clean_reader;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const MAX_BYTES: u64 = 32 << 20;

/// The rows that are not blank, and any warning. `is_heading` tells a cell of the row of headings.
pub fn read_spreadsheet(
    file: &Path,
    is_heading: fn(&str) -> bool,
) -> Result<(Vec<Vec<String>>, Option<String>)> {
    let (text, warning) = read_spreadsheet_text(file)?;
    Ok((rows_of(&text, is_heading).map_err(|error| Error::at(file, error))?, warning))
}

/// Excel's plain "CSV" is in the system's old encoding, which the file does not name.
fn read_spreadsheet_text(file: &Path) -> Result<(String, Option<String>)> {
    if file.metadata().at(file)?.len() > MAX_BYTES {
        return Err(Error::at(file, "is larger than the limit of 32 MiB"));
    }
    let mut bytes = Vec::new();
    clean_reader(File::open(file).at(file)?).take(MAX_BYTES).read_to_end(&mut bytes).at(file)?;
    if bytes.contains(&0) {
        return Err(Error::at(file, "is not text; in the spreadsheet, save it as CSV UTF-8"));
    }
    Ok(match String::from_utf8(bytes) {
        Ok(text) => (text, None),
        Err(error) => {
            let warning = format!(
                "{} is not UTF-8, and is read as Windows-1252; if names look wrong, save it as CSV UTF-8",
                file.display()
            );
            (encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into_owned(), Some(warning))
        }
    })
}

/// The separator depends on the spreadsheet's language, so the headings' commonest is taken.
fn rows_of(text: &str, is_heading: fn(&str) -> bool) -> csv::Result<Vec<Vec<String>>> {
    let mut lines = text.split(['\r', '\n']);
    let heading_line =
        lines.find(|line| line.split([',', ';', '\t']).any(is_heading)).unwrap_or_default();
    let outside_quotes: String = heading_line.split('"').step_by(2).collect();
    let separators = [b'\t', b';', b','].into_iter();
    let separator = separators.max_by_key(|&mark| outside_quotes.matches(char::from(mark)).count());
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator.unwrap_or(b','));
    let mut rows = Vec::new();
    for record in builder.from_reader(text.as_bytes()).records() {
        let cells: Vec<String> = record?.iter().map(String::from).collect();
        if cells.iter().any(|cell| !cell.trim().is_empty()) {
            rows.push(cells);
        }
    }
    Ok(rows)
}

//! Bytes and text: reading them as users save them, and making them safe to show.

mod c_source;
mod clean;
mod control;
mod natural;
mod shell;
mod time;
mod visible;
pub mod yaml;

pub use c_source::{CLine, HeaderName, c_lines};
pub use clean::{clean_reader, is_clean, read_text, read_toml, with_line_feeds};
pub use control::remove_control_sequences;
pub use natural::natural_order;
pub use shell::{pasteable_line, shell_line};
pub use time::time;
pub use visible::{Glyph, glyphs, readable, visible, visible_lines};

/// As in `1 case` and `2 cases`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// `text` made safe inside an HTML or XML element or attribute.
pub fn escape_markup(text: &str) -> String {
    escape_marks(&visible_lines(text.as_bytes()))
}

/// As `escape_markup`, for a name or a remark, in which nothing invisible is of interest.
pub fn escape_prose(text: &str) -> String {
    escape_marks(&readable(text))
}

fn escape_marks(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

//! `--verbose`: the library's log, on stderr.

use judge::internal::report::{Line, Tone};
use log::{LevelFilter, Log, Metadata, Record};
use std::io::Write;

struct Stderr;

pub fn enable() {
    if log::set_logger(&Stderr).is_ok() {
        log::set_max_level(LevelFilter::Debug);
    }
}

impl Log for Stderr {
    /// Dependencies log too, of things that mean nothing to a user.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("judge")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            // Drawing it as a line keeps control characters in file names from the terminal.
            let line = Line::new(Tone::Plain, format!("judge: {}", record.args()));
            let _ = std::io::stderr().write_all((line.render(false) + "\n").as_bytes());
        }
    }

    fn flush(&self) {}
}

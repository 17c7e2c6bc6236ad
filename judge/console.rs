//! The terminal: reports on stdout; progress, warnings and errors on stderr.

use crate::options::{Colour, Global};
use indicatif::{ProgressBar, ProgressState, ProgressStyle, WeakProgressBar};
use judge::internal::cancel::Cancel;
use judge::internal::os::terminal;
use judge::internal::report::{Line, Tone, View};
use judge::internal::sync::lock;
use judge::internal::text::visible;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

/// Work that ends sooner than this shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(400);
const TICK_INTERVAL: Duration = Duration::from_millis(100);
const BAR_CELLS: u64 = 20;

pub struct Console {
    pub view: View,
    pub colours_stdout: bool,
    colours_stderr: bool,
    bar: Mutex<Option<ProgressBar>>,
    step: Arc<Mutex<String>>,
    /// Tripped when stdout fails, since nobody is reading any more.
    cancel: Cancel,
    write_error: OnceLock<io::Error>,
}

impl Console {
    pub fn new(options: &Global, cancel: Cancel) -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let colours = |is_terminal: bool| match options.color {
            Colour::Always => true,
            Colour::Never => false,
            Colour::Auto => is_terminal && !is_set("NO_COLOR") && !is_dumb(),
        };
        let stated_width = || std::env::var("COLUMNS").ok()?.parse().ok();
        let width =
            terminal::width(io::stdout()).or_else(stated_width).unwrap_or(View::default().width);
        Self {
            view: View::new(width, options.is_side_by_side()),
            colours_stdout: colours(terminal::accepts_colours(io::stdout())),
            colours_stderr: colours(terminal::accepts_colours(io::stderr())),
            bar: Mutex::default(),
            step: Arc::default(),
            cancel,
            write_error: OnceLock::new(),
        }
    }

    pub fn print(&self, lines: impl IntoIterator<Item = Line>) {
        self.write(&render(lines, self.colours_stdout));
    }

    /// Writes a document that is already safe to show, such as JSON.
    pub fn write(&self, text: &str) {
        self.write_bytes(text.as_bytes());
    }

    /// Writes a source exactly, except to a terminal, which would obey its control codes.
    pub fn write_source(&self, source: &[u8]) {
        if !io::stdout().is_terminal() {
            return self.write_bytes(source);
        }
        for line in source.strip_suffix(b"\n").unwrap_or(source).split(|byte| *byte == b'\n') {
            let between_tabs: Vec<_> = line.split(|byte| *byte == b'\t').map(visible).collect();
            self.write(&(between_tabs.join("\t") + "\n"));
        }
    }

    fn write_bytes(&self, bytes: &[u8]) {
        let mut stdout = io::stdout();
        if let Err(error) = self.above_bar(|| stdout.write_all(bytes).and_then(|()| stdout.flush()))
        {
            let _ = self.write_error.set(error);
            self.cancel.cancel();
        }
    }

    pub fn write_error(&self) -> Option<&io::Error> {
        self.write_error.get()
    }

    /// Prints to stderr.
    pub fn remark(&self, lines: impl IntoIterator<Item = Line>) {
        let _ = self
            .above_bar(|| io::stderr().write_all(render(lines, self.colours_stderr).as_bytes()));
    }

    pub fn warn(&self, text: &str) {
        self.complain("warning: ", Tone::Caution, text);
    }

    pub fn error(&self, text: &str) {
        self.complain("error: ", Tone::Bad, text);
    }

    fn complain(&self, label: &str, tone: Tone, text: &str) {
        let mut label = Line::new(tone, label);
        self.remark(
            Line::each("", Tone::Plain, text)
                .into_iter()
                .take(40)
                .map(|line| std::mem::take(&mut label).join(line)),
        );
    }

    /// Starts a progress bar of `total` steps, or with no count if that is 0.
    pub fn begin_progress(&self, total: usize) {
        self.end_progress();
        if !io::stderr().is_terminal() || is_dumb() || log::log_enabled!(log::Level::Debug) {
            return;
        }
        let step = self.step.clone();
        let width = terminal::width(io::stderr()).unwrap_or(80);
        let draw = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            if state.elapsed() >= PROGRESS_DELAY {
                let _ = out.write_str(
                    &progress_line(state, &lock(&step)).clipped(width.max(2) - 1).render(false),
                );
            }
        };
        let style = ProgressStyle::with_template("{progress}")
            .expect("the template is fixed")
            .with_key("progress", draw);
        let bar = ProgressBar::new(total as u64).with_style(style);
        keep_ticking(bar.downgrade());
        *lock(&self.bar) = Some(bar);
    }

    /// Says what is being waited for.
    pub fn set_step(&self, text: &str) {
        text.clone_into(&mut lock(&self.step));
    }

    pub fn advance(&self) {
        lock(&self.bar).iter().for_each(|bar| bar.inc(1));
    }

    pub fn end_progress(&self) {
        lock(&self.bar).take().iter().for_each(ProgressBar::finish_and_clear);
        self.set_step("");
    }

    fn above_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match &*lock(&self.bar) {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

/// Redraws the bar's clock until it is finished. The library's own ticker panics when the system
/// refuses a thread; this one then only leaves the clock standing.
fn keep_ticking(bar: WeakProgressBar) {
    let _ = std::thread::Builder::new().spawn(move || {
        loop {
            std::thread::sleep(TICK_INTERVAL);
            match bar.upgrade() {
                Some(bar) if !bar.is_finished() => bar.tick(),
                _ => return,
            }
        }
    });
}

fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

fn render(lines: impl IntoIterator<Item = Line>, is_coloured: bool) -> String {
    lines.into_iter().map(|line| line.render(is_coloured) + "\n").collect()
}

fn progress_line(state: &ProgressState, step: &str) -> Line {
    let gauge = state.len().filter(|&total| total > 0).map_or(String::new(), |total| {
        let filled = (state.pos() * BAR_CELLS / total).min(BAR_CELLS) as usize;
        format!(
            "{}{} {}/{total} ",
            "█".repeat(filled),
            "░".repeat(BAR_CELLS as usize - filled),
            state.pos()
        )
    });
    Line::new(Tone::Plain, format!("  {gauge}{} s  {step}", state.elapsed().as_secs()))
}

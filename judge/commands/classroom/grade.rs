//! `judge grade` and `judge merge`.

use super::outputs::Outputs;
use crate::app::{App, Status};
use crate::options::Rules;
use clap::Args;
use judge::SandboxMode;
use judge::internal::classroom::{
    Audience, Examiner, Gradebook, Grading, ResultSource, Roster, Shard, load_problem,
};

use judge::internal::error::Result;
use judge::internal::formats::Loader;
use judge::internal::report::{Line, Tone};
use judge::internal::text::count;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Args)]
pub struct Arguments {
    /// A folder with checks.yaml, .cs50.yml or cases, or a bundled problem's name
    problem: PathBuf,
    /// A folder or zip that holds a folder, file or zip for each student
    #[arg(value_name = "CLASS_DIR")]
    class: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
    /// Grade only the Kth of N equal parts of the class; `judge merge` joins them
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Grade everyone, even after an interrupted run
    #[arg(long)]
    restart: bool,
    #[command(flatten)]
    rules: Rules,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        // Only a flag lowers this: a setting made for one's own programs must not reach a class's.
        let required = app.global.sandbox.map_or(SandboxMode::Require, Into::into);
        let host = app.host_with(|config| config.sandbox = required)?;
        let console = &app.console;
        let (problem, file) = load_problem(&Loader(host), &self.problem)?;
        let session = super::open_session(app, &problem, &self.rules)?;
        let examiner =
            Examiner::new(session, file.as_deref(), Some(&self.class), Audience::Teacher)?;
        self.outputs.check_writable()?;
        let own: Vec<&Path> =
            self.outputs.files().map(|(path, _)| path).chain([&*problem.root]).collect();
        let roster = Roster::read(&self.class, &own, &host.cache)?;
        super::warn(app, &examiner)?;
        if !roster.passed_over.is_empty() {
            console.warn(&format!("not taken for submissions: {}", roster.passed_over.join(", ")));
        }
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let grading = Grading::begin(&examiner, &self.class, &roster, shard, self.restart)?;
        if self.outputs.is_text() {
            let title = Line::new(Tone::Strong, count(grading.students.len(), "student"));
            let terms = super::terms(&examiner, &count(examiner.suite.checks.len(), "check"))?;
            let title = title.with(Tone::Plain, " on ").with(Tone::Strong, &problem.name);
            console.print([title, terms, Line::default()]);
        }
        let book = grade(app, &grading)?;
        self.outputs.write(app, &book)?;
        // Otherwise the journal stays, so that the next run grades only those who have no score.
        if book.is_complete() && console.write_error().is_none() {
            grading.finish();
        }
        Ok(status(app, &book))
    }
}

fn grade(app: &App, grading: &Grading) -> Result<Gradebook> {
    let console = &app.console;
    let total = grading.students.len();
    let finished = AtomicUsize::new(0);
    let resumed = AtomicUsize::new(0);
    console.begin_progress(total);
    let book = grading.run(&|source| {
        finished.fetch_add(1, Ordering::Relaxed);
        if source == ResultSource::Journal {
            resumed.fetch_add(1, Ordering::Relaxed);
        }
        console.advance();
    });
    console.end_progress();
    let finished = finished.into_inner();
    let resumed = resumed.into_inner();
    let remark = |text: String| console.remark([Line::new(Tone::Faint, text)]);
    if book.is_err() {
        remark(format!("stopped after {finished} of {total}; run the same command to go on"));
    } else if resumed > 0 {
        remark(format!("resumed: {} had been graded already", count(resumed, "student")));
    }
    book
}

/// Students' failures are results, not the command's.
fn status(app: &App, book: &Gradebook) -> Status {
    let Some(sheet) = book.students.iter().find(|sheet| sheet.score.is_none()) else {
        return Status::Passed;
    };
    app.console.error(&format!(
        "{}: {}",
        sheet.student,
        sheet.reason.as_deref().unwrap_or_default()
    ));
    Status::Unjudged
}

#[derive(Args)]
pub struct Merge {
    /// What `judge grade --shard K/N --json FILE` wrote, for every K
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Merge {
    pub fn run(&self, app: &App) -> Result<Status> {
        self.outputs.check_writable()?;
        let book = Gradebook::merge(&self.files)?;
        self.outputs.write(app, &book)?;
        Ok(status(app, &book))
    }
}

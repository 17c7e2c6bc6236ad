//! `judge grade` and `judge merge`.

use super::outputs::Outputs;
use crate::app::{App, Status};
use crate::options::Rules;
use clap::Args;
use judge::SandboxMode;
use judge::internal::classroom::term::{MARKS_FILE, Term};
use judge::internal::classroom::{
    Audience, Class, Examiner, Gradebook, Grading, GradingOptions, ResultSource, Shard,
};
use judge::internal::error::{Error, Result};
use judge::internal::report::{Line, Tone};
use judge::internal::text::count;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    checks: super::Checks,
    /// A folder or zip that holds a folder, file or zip for each student
    #[arg(value_name = "CLASS_DIR")]
    class: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
    /// Grade only this student, into the gradebook that --json names; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "shard")]
    student: Vec<String>,
    /// Add the class, such as a late batch, to the gradebook that --json names
    #[arg(long, requires = "json", conflicts_with = "shard")]
    update: bool,
    /// Write a folder for each student, with the files as they were graded
    #[arg(long, value_name = "DIR")]
    tidy: Option<PathBuf>,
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
        let (problem, file) = self.checks.load(app, host)?;
        let session = super::open_session(app, &problem, &self.rules)?;
        let examiner =
            Examiner::new(session, file.as_deref(), Some(&self.class), Audience::Teacher)?;
        let term = self.outputs.term(Some(&self.class.join(MARKS_FILE)))?;
        term.validate(&examiner.headings())?;
        let reports = self.outputs.prepare(app, &term, &problem.name)?;
        let mut own: Vec<&Path> = self.outputs.paths().chain(self.tidy.as_deref()).collect();
        own.push(&problem.root);
        let class = Class::read(&self.class, &own, &host.cache)?;
        super::warn(app, &examiner)?;
        if !class.passed_over.is_empty() {
            console.warn(&format!("not taken for submissions: {}", class.passed_over.join(", ")));
        }
        let options = GradingOptions {
            shard: self.shard.unwrap_or(Shard::WHOLE),
            names: &self.student,
            restarts: self.restart,
            tidy_folder: self.tidy.as_deref(),
        };
        let grading = Grading::begin(&examiner, &self.class, &class, &options)?;
        let earlier = self.earlier_gradebook(app, &grading, &term)?;
        if self.outputs.is_text() {
            let title = Line::new(Tone::Strong, count(grading.students.len(), "student"));
            let terms =
                self.checks.terms(&examiner, &count(examiner.suite.checks.len(), "check"))?;
            let title = title.with(Tone::Plain, " on ").with(Tone::Strong, &problem.name);
            console.print([title, terms, Line::default()]);
        }
        let mut book = grade(app, &grading)?;
        let mut is_whole_class = self.student.is_empty();
        if let Some(mut earlier) = earlier {
            earlier.update(book);
            book = earlier;
            is_whole_class = true;
        }
        is_whole_class &= book.shard == Shard::WHOLE;
        for warning in term.apply(&mut book, is_whole_class) {
            console.warn(&warning);
        }
        reports.write(app, &book)?;
        // Otherwise the journal stays, so that the next run grades only those who have no score.
        if book.is_complete() && console.write_error().is_none() {
            grading.finish();
        }
        Ok(status(app, &book))
    }

    /// The gradebook that this run adds to, if it grades only a part of the class.
    fn earlier_gradebook(
        &self,
        app: &App,
        grading: &Grading,
        term: &Term,
    ) -> Result<Option<Gradebook>> {
        if self.student.is_empty() && !self.update {
            return Ok(None);
        }
        let Some(file) = self.outputs.json.as_ref().filter(|file| self.update || file.is_file())
        else {
            let advice =
                "would lose the other students; name the class's gradebook with --json too";
            let existing = self.outputs.files().find(|file| file.is_file());
            return existing.map_or(Ok(None), |file| Err(Error::at(file, advice)));
        };
        let earlier = Gradebook::read(file)?;
        let about_file = |error: Error| error.about(file.display());
        term.require_flags_of(&earlier).map_err(about_file)?;
        if !grading.require_fit(&earlier).map_err(about_file)? {
            app.console
                .warn("the checks or their limits have changed since the others were graded");
        }
        Ok(Some(earlier))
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
        let term = self.outputs.term(None)?;
        let mut book = Gradebook::merge(&self.files)?;
        if !term.flags().is_empty() {
            term.require_flags_of(&book)?;
        }
        term.validate(&book.checks)?;
        let reports = self.outputs.prepare(app, &term, &book.problem)?;
        for warning in term.apply(&mut book, true) {
            app.console.warn(&warning);
        }
        reports.write(app, &book)?;
        Ok(status(app, &book))
    }
}

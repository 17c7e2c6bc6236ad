//! Grades a class, several students at a time.

use super::class::{Class, Student};
use super::gradebook::{Gradebook, Shard};
use super::journal::Journal;
use super::submission::Obstacle;
use super::tidy::TidyFolder;
use super::{Examiner, Sheet, Submission};
use crate::cache::{Key, sha256};
use crate::cancel::Cancel;
use crate::engine::in_order;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::evaluate::CaseFile;
use crate::exec::retry_if_disturbed;
use crate::model::{Data, Program};
use crate::os::RealPath;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

const JOURNALS_FOLDER: &str = "grading";
/// A shutdown or a job scheduler signals processes one by one, and may reach the judge last. When
/// it kills a process deep in a `make`, that looks like any other failure. So a failure that came
/// this shortly before the judge was stopped is not kept.
const SIGNAL_DELAY: Duration = Duration::from_secs(1);

/// Where a student's result came from.
#[derive(Clone, Copy, PartialEq)]
pub enum ResultSource {
    ThisRun,
    Journal,
}

/// Which of a class's students are graded, and how.
pub struct GradingOptions<'a> {
    pub shard: Shard,
    /// If there are any, only these students.
    pub names: &'a [String],
    /// Otherwise it goes on from an unfinished run on the same problem, class and students.
    pub restarts: bool,
    pub tidy_folder: Option<&'a Path>,
}

pub struct Grading<'a> {
    examiner: &'a Examiner<'a>,
    pub students: Vec<&'a Student>,
    /// With no students yet.
    empty_book: Gradebook,
    journal: Journal,
    tidy_folder: Option<TidyFolder>,
}

impl<'a> Grading<'a> {
    /// `folder` is where `class` was read from.
    pub fn begin(
        examiner: &'a Examiner<'a>,
        folder: &Path,
        class: &'a Class,
        options: &GradingOptions,
    ) -> Result<Self> {
        let shard = options.shard;
        let host = examiner.session.host;
        let problem = examiner.session.problem;
        let mut name = Key::new("journal");
        name.add(&problem.name).add(folder.real_path().at(folder)?).add(shard.to_string());
        name.add(Path::new(".").join(&problem.root).real_path().at(&problem.root)?);
        for student in options.names {
            name.add(student);
        }
        let path = host.config.data_folder.join(JOURNALS_FOLDER).join(name.finish() + ".jsonl");
        let students = match options.names {
            [] => class.students.iter().skip(shard.index - 1).step_by(shard.count).collect(),
            names => class.named(names)?,
        };
        let empty_book = Gradebook {
            problem: problem.name.clone(),
            checks_digest: checks_digest(examiner)?,
            class_digest: class.digest(),
            shard,
            isolation: host.protections()?,
            checks: examiner.headings(),
            term_flags: Vec::new(),
            students: Vec::new(),
        };
        let journal = Journal::open(&path, options.restarts)?;
        let tidy_folder = options.tidy_folder.map(TidyFolder::open).transpose()?;
        Ok(Self { examiner, students, empty_book, journal, tidy_folder })
    }

    /// An error unless these results can go into `earlier`. Returns whether the checks are unchanged.
    pub fn require_fit(&self, earlier: &Gradebook) -> Result<bool> {
        if earlier.checks != self.empty_book.checks {
            return Err(Error::new("it was graded with other checks; grade the whole class again"));
        }
        Ok(earlier.checks_digest == self.empty_book.checks_digest)
    }

    /// `see` is called, from any thread, as each student is finished.
    pub fn run(&self, see: &(dyn Fn(ResultSource) + Sync)) -> Result<Gradebook> {
        let session = &self.examiner.session;
        let mut book = self.empty_book.clone();
        let work = |index: usize, cancel: &Cancel| {
            let (sheet, source) = self.grade(self.students[index], cancel)?;
            see(source);
            Ok(sheet)
        };
        let jobs = session.host.config.job_count();
        let graded = in_order(self.students.len(), jobs, session.cancel, work, |_, sheet| {
            book.students.push(sheet);
            Ok(ControlFlow::Continue(()))
        });
        if session.cancel.is_cancelled() {
            self.journal.withdraw_recent_failures(SIGNAL_DELAY)?;
            return Err(Error::interrupted());
        }
        graded?;
        Ok(book)
    }

    /// Call this once the results are safe: the next run then starts afresh.
    pub fn finish(self) {
        self.journal.discard();
    }

    fn grade(&self, student: &Student, cancel: &Cancel) -> Result<(Sheet, ResultSource)> {
        let read = || self.examiner.read_handed_in(&student.parts);
        let submission = match retry_if_disturbed(cancel, read, |_| false) {
            Ok(submission) => submission,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => Submission::blocked(Obstacle::Unreadable(error.to_string())),
        };
        if let Some(folder) = &self.tidy_folder {
            folder.write(&student.name, &submission)?;
        }
        let (mut sheet, source) = self.results_of(student, &submission, cancel)?;
        sheet.hand_in = student.hand_in();
        (sheet.hand_in.sources, sheet.hand_in.digest) = self.examiner.sources_of(&submission);
        Ok((sheet, source))
    }

    fn results_of(
        &self,
        student: &Student,
        submission: &Submission,
        cancel: &Cancel,
    ) -> Result<(Sheet, ResultSource)> {
        let mut key = Key::new("sheet");
        key.add(&self.empty_book.checks_digest).add(submission.digest());
        for protection in &self.empty_book.isolation {
            key.add(protection.name());
        }
        let digest = key.finish();
        if let Some(sheet) = self.journal.recall(&student.name, &digest) {
            return Ok((sheet, ResultSource::Journal));
        }

        let mut checks = self.examiner.examine(submission, 1, cancel, &mut |_, _| {})?;
        // No gradebook shows the logs, and those of a large class would take much memory.
        for check in &mut checks {
            check.log = Vec::new();
        }
        let sheet = Sheet::new(&student.name, &student.submission, &self.empty_book.checks, checks);
        if sheet.score.is_some() {
            self.journal.record(digest, &sheet)?;
        }
        Ok((sheet, ResultSource::ThisRun))
    }
}

/// Changes with the checks, cases and limits, but not from one machine to another.
fn checks_digest(examiner: &Examiner) -> Result<String> {
    let session = &examiner.session;
    // Programs count by their contents, since their paths differ between machines.
    let mut settings = session.settings.clone();
    let mut programs = std::mem::take(&mut settings.more_checkers);
    programs.extend(settings.checker.take());
    programs.extend(settings.interactor.take());

    let mut key = Key::new("suite");
    key.add(&examiner.suite.digest);
    key.add(serde_json::to_string(&settings).map_err(Error::new)?);
    let hash = |data: &Data| {
        sha256(CaseFile::open(data, settings.cleans_cases())?.reader()).doing("read a case")
    };
    for file in examiner.suite.python.iter().flat_map(|checks| &checks.files) {
        key.add(sha256(std::fs::File::open(file).at(file)?).at(file)?);
    }
    for case in &session.problem.cases {
        key.add(&case.name);
        for data in case.answer.iter().chain([&case.input]) {
            let Data::Generated(generated) = data else {
                key.add(hash(data)?);
                continue;
            };
            let recipe = (&generated.arguments, &generated.sha256, &generated.file);
            key.add(serde_json::to_string(&recipe).map_err(Error::new)?);
            programs.push(generated.program.clone());
        }
    }
    for path in programs.iter().filter_map(Program::path).filter(|path| path.is_file()) {
        key.add(hash(&Data::File(path.into()))?);
    }
    Ok(key.finish())
}

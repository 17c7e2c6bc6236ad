//! Grades a class, several students at a time.

use super::gradebook::{Gradebook, Shard};
use super::journal::Journal;
use super::roster::{Roster, Student};
use super::{Examiner, Sheet, Submission};
use crate::cache::{Key, sha256};
use crate::cancel::Cancel;
use crate::engine::in_order;
use crate::error::{Context, Result};
use crate::evaluate::CaseFile;
use crate::model::{Data, Program};
use std::ops::ControlFlow;
use std::path::Path;

const JOURNALS: &str = "grading";

/// How a student's result was reached.
#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Graded,
    Resumed,
}

pub struct Grading<'a> {
    examiner: &'a Examiner<'a>,
    pub students: Vec<&'a Student>,
    /// With no students yet.
    blank: Gradebook,
    journal: Journal,
}

impl<'a> Grading<'a> {
    /// Unless it `restarts`, goes on from an unfinished run on the same problem, class and shard.
    pub fn begin(
        examiner: &'a Examiner<'a>,
        (class, roster): (&Path, &'a Roster),
        shard: Shard,
        restarts: bool,
    ) -> Result<Self> {
        let (host, problem) = (examiner.session.host, examiner.session.problem);
        let mut name = Key::new("journal");
        name.add(&problem.name).add(class.canonicalize().at(class)?).add(shard.to_string());
        name.add(Path::new(".").join(&problem.root).canonicalize().at(&problem.root)?);
        let path = host.config.data_folder.join(JOURNALS).join(name.finish() + ".jsonl");
        let students = roster.students.iter().skip(shard.index - 1).step_by(shard.count);
        let blank = Gradebook {
            problem: problem.name.clone(),
            checks_digest: checks_digest(examiner)?,
            class_digest: roster.digest(),
            shard,
            isolation: host.protections()?,
            checks: examiner.headings(),
            students: Vec::new(),
        };
        let journal = Journal::open(&path, restarts)?;
        Ok(Self { examiner, students: students.collect(), blank, journal })
    }

    /// `see` is called, from any thread, as each student is finished.
    pub fn run(&self, see: &(dyn Fn(Progress) + Sync)) -> Result<Gradebook> {
        let session = &self.examiner.session;
        let mut book = self.blank.clone();
        let work = |index: usize, cancel: &Cancel| {
            let (sheet, progress) = self.grade(self.students[index], cancel)?;
            see(progress);
            Ok(sheet)
        };
        let jobs = session.host.config.job_count();
        in_order(self.students.len(), jobs, session.cancel, work, |_, sheet| {
            book.students.push(sheet);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(book)
    }

    /// Call this once the results are safe: the next run then starts afresh.
    pub fn finish(self) {
        self.journal.discard();
    }

    fn grade(&self, student: &Student, cancel: &Cancel) -> Result<(Sheet, Progress)> {
        let submission = self.examiner.read(&student.parts);
        let submission = submission.unwrap_or_else(|error| Submission::blocked(error.to_string()));
        let mut key = Key::new("sheet");
        key.add(&self.blank.checks_digest).add(format!("{:?}", self.blank.isolation));
        let digest = key.add(submission.digest()).finish();
        if let Some(sheet) = self.journal.recall(&student.name, &digest) {
            return Ok((sheet, Progress::Resumed));
        }
        let mut checks = self.examiner.examine(&submission, 1, cancel, &mut |_, _| {})?;
        checks.iter_mut().for_each(|check| check.log = Vec::new());
        let sheet = Sheet::new(&student.name, &student.submission, &self.blank.checks, checks);
        if sheet.score.is_some() {
            self.journal.record(digest, &sheet)?;
        }
        Ok((sheet, Progress::Graded))
    }
}

/// Changes with the checks, cases and limits, but not from one machine to another.
fn checks_digest(examiner: &Examiner) -> Result<String> {
    let session = &examiner.session;
    let mut settings = session.settings.clone();
    let mut programs =
        Vec::from_iter(settings.checker.take().into_iter().chain(settings.interactor.take()));
    programs.append(&mut settings.more_checkers);
    let mut key = Key::new("suite");
    key.add(&examiner.suite.digest).add(format!("{settings:?}"));
    let contents = |data: &Data| {
        sha256(CaseFile::open(data, settings.cleans_cases())?.reader()).doing("read a case")
    };
    for case in &session.problem.cases {
        key.add(&case.name);
        for data in case.answer.iter().chain([&case.input]) {
            match data {
                Data::Generated(made) => {
                    key.add(format!("{:?}", (&made.arguments, &made.sha256)));
                    programs.push(made.program.clone());
                }
                _ => {
                    key.add(contents(data)?);
                }
            }
        }
    }
    for path in programs.iter().filter_map(Program::path).filter(|path| path.is_file()) {
        key.add(contents(&Data::File(path.into()))?);
    }
    Ok(key.finish())
}

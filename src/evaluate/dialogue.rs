//! A solution talking with an interactor, and the one place that decides whose verdict stands.

use super::checker::{CheckerCall, OUTPUT_FILE};
use super::fault::{Judgement, fault};
use super::relay::Relay;
use super::transcript::Transcript;
use super::{Attempt, Trial};
use crate::build::Runnable;
use crate::error::{Context, Result};
use crate::exec::linux::procfs::Activity;
use crate::exec::{Completed, Lease, Stdin};
use crate::model::{Speaker, Verdict};
use crate::os::files;
use crate::os::poll::{self, Interest};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

/// After this much silence, the judge looks at what both sides are doing.
const SILENCE: Duration = Duration::from_millis(5);
/// An interactor that is blocked for this long, on no read that can be seen, is taken to want input.
const SETTLING: Duration = Duration::from_millis(300);
const SHORTEST_DEADLOCK: Duration = Duration::from_secs(1);

/// How a dialogue ended.
#[derive(Default)]
struct Ending {
    /// The solution's crash, or the limit that it passed.
    fault: Option<Judgement>,
    interactor: Option<Judgement>,
    /// The interactor ruled on what was said, before it could know that the solution had ended.
    ruled_unprompted: bool,
}

impl Ending {
    /// Nothing here depends on which process the kernel ran first.
    fn verdict(self) -> Judgement {
        match (self.interactor, self.fault) {
            (Some(judgement), _) if judgement.verdict == Verdict::JudgeError => judgement,
            (Some(judgement), _)
                if judgement.verdict == Verdict::WrongAnswer && self.ruled_unprompted =>
            {
                judgement
            }
            (_, Some(fault)) => fault,
            (judgement, None) => judgement.unwrap_or_else(|| {
                Judgement::new(Verdict::JudgeError, "the interactor gave no verdict")
            }),
        }
    }
}

struct Dialogue<'a> {
    trial: &'a Trial<'a>,
    jury: CheckerCall<'a>,
    program: &'a Runnable,
    solution: Lease<'a>,
    interactor: Lease<'a>,
    questions: Relay,
    replies: Relay,
    transcript: Transcript,
    completed: Option<Completed>,
    ending: Ending,
    /// All the time in which neither side computed: the one deadline over both.
    idle: Duration,
    /// The same, since the last word.
    stalled: Duration,
}

impl Trial<'_> {
    pub(super) fn converse(&self, solution: &Runnable, interactor: &Runnable) -> Result<Attempt> {
        let launchers = &self.evaluator.host.launchers;
        let mut dialogue = Dialogue {
            trial: self,
            jury: CheckerCall::new(self, interactor, "interactor"),
            program: solution,
            solution: launchers.lease()?,
            interactor: launchers.lease()?,
            questions: Relay::new().doing("make a pipe")?,
            replies: Relay::new().doing("make a pipe")?,
            transcript: Transcript::default(),
            completed: None,
            ending: Ending::default(),
            idle: Duration::ZERO,
            stalled: Duration::ZERO,
        };
        dialogue.start()?;
        dialogue.run()?;
        let completed = match dialogue.completed {
            Some(completed) => completed,
            None => {
                dialogue.solution.stop().and_then(|()| dialogue.solution.finish(self.cancel))?
            }
        };
        let judgement = dialogue.ending.verdict();
        let summary = || match files::open_written(&dialogue.interactor.work().join(OUTPUT_FILE)) {
            Ok(mut file) => files::sealed_copy(&mut file),
            Err(_) => files::memory_file(),
        };
        let summary = (judgement.verdict == Verdict::Accepted).then(summary).transpose();
        Ok(Attempt {
            completed,
            judgement,
            output: None,
            difference: None,
            summary: summary.doing("read the interactor's output")?,
            transcript: dialogue.transcript.finish(),
        })
    }
}

impl Dialogue<'_> {
    fn start(&mut self) -> Result<()> {
        let trial = self.trial;
        let arguments = self.jury.arguments(&self.interactor)?;
        let mut jury_job = self.jury.program.job(&self.interactor, &arguments, self.jury.limits)?;
        trial.supply_files(&self.solution)?;
        let mut job = self.program.job(
            &self.solution,
            &trial.case_options.solution_arguments,
            trial.limits,
        )?;
        // Each side waits while the other computes, so the launchers' own deadlines are only a backstop.
        job.wall = (trial.limits.wall() + self.jury.limits.cpu) * 2;
        jury_job.wall = job.wall * 2;
        let stdin = |relay: &Relay| relay.listeners_stdin().map(Stdin::Open).doing("make a pipe");
        self.interactor.start(
            jury_job,
            stdin(&self.questions)?,
            self.replies.speakers_stdout(),
            None,
        )?;
        self.solution.start(job, stdin(&self.replies)?, self.questions.speakers_stdout(), None)
    }

    fn run(&mut self) -> Result<()> {
        let mut may_have_ended = false;
        loop {
            self.trial.cancel.check()?;
            if may_have_ended {
                self.collect()?;
            }
            self.pump();
            if self.questions.total_bytes > self.trial.limits.output && self.ending.fault.is_none()
            {
                let message = format!("wrote more than {} MiB", self.trial.limits.output >> 20);
                self.ending.fault = Some(Judgement::new(Verdict::OutputLimit, message));
                self.solution.stop()?;
            }
            if self.ending.interactor.as_ref().is_some_and(|judgement| {
                self.completed.is_some()
                    || matches!(judgement.verdict, Verdict::WrongAnswer | Verdict::JudgeError)
            }) {
                return Ok(());
            }
            if self.completed.is_some()
                && self.ending.fault.is_none()
                && self.questions.is_delivered()
            {
                self.questions.close();
            }
            if self.ending.interactor.is_some() && self.replies.is_delivered() {
                self.replies.close();
            }
            let live = [
                self.completed.is_none().then(|| self.solution.as_fd()),
                self.ending.interactor.is_none().then(|| self.interactor.as_fd()),
            ];
            let live_count = live.iter().flatten().count();
            let launchers = live.into_iter().flatten().map(Interest::Read);
            let began = Instant::now();
            let ready = poll::wait(
                launchers.chain(self.questions.interests()).chain(self.replies.interests()),
                Some(SILENCE),
            );
            let ready = ready.doing("relay a dialogue")?;
            let is_silent = !ready.contains(&true);
            may_have_ended = is_silent || ready[..live_count].contains(&true);
            if is_silent && self.observe(began.elapsed().min(SILENCE * 4))? {
                return Ok(());
            }
        }
    }

    fn pump(&mut self) {
        for (relay, speaker) in
            [(&mut self.questions, Speaker::Solution), (&mut self.replies, Speaker::Interactor)]
        {
            let said = relay.pump();
            if !said.is_empty() {
                self.transcript.record(speaker, said);
                self.stalled = Duration::ZERO;
            }
        }
    }

    fn collect(&mut self) -> Result<()> {
        let trial = self.trial;
        if self.completed.is_none() && self.solution.has_ended()? {
            let completed = self.solution.finish(trial.cancel)?;
            self.ending.fault =
                self.ending.fault.take().or_else(|| fault(&completed, &trial.limits, self.program));
            self.completed = Some(completed);
            self.replies.close();
        }
        if self.ending.interactor.is_none() && self.interactor.has_ended()? {
            let completed = self.interactor.finish(trial.cancel)?;
            self.ending.interactor =
                Some(self.jury.judgement(&completed, &self.interactor, std::io::empty())?);
            self.ending.ruled_unprompted = !self.questions.is_closed();
            self.questions.close();
        }
        Ok(())
    }

    /// Accounts for a silence. Returns whether the dialogue has run out of time.
    fn observe(&mut self, silence: Duration) -> Result<bool> {
        let solution = self.completed.is_none().then(|| self.solution.activity()).transpose()?;
        let interactor =
            self.ending.interactor.is_none().then(|| self.interactor.activity()).transpose()?;
        let has_just_ended = (solution.is_some() && self.solution.has_ended()?)
            || (interactor.is_some() && self.interactor.has_ended()?);
        if has_just_ended || solution.max(interactor) == Some(Activity::Running) {
            self.stalled = Duration::ZERO;
            return Ok(false);
        }
        self.idle += silence;
        self.stalled += silence;
        let wants_input = |activity| {
            activity == Some(Activity::Reading)
                || (activity == Some(Activity::Blocked) && self.stalled > SETTLING)
        };
        // After a crash the interactor first gets to rule on what was said, as if nothing had happened.
        if solution.is_none()
            && !self.questions.is_closed()
            && self.questions.is_consumed()
            && wants_input(interactor)
        {
            self.questions.close();
            self.idle = Duration::ZERO;
        }
        let limits = &self.trial.limits;
        let both_read =
            (solution, interactor) == (Some(Activity::Reading), Some(Activity::Reading));
        if self.idle < limits.wall()
            && !(both_read && self.stalled > limits.cpu.max(SHORTEST_DEADLOCK))
        {
            return Ok(false);
        }
        let late = |message: &str| Some(Judgement::new(Verdict::TimeLimit, message));
        let stuck = |message: &str| Some(Judgement::new(Verdict::JudgeError, message));
        match (solution, interactor) {
            (None, _) => {
                self.ending.interactor = stuck("the interactor did not end after the solution had")
            }
            (Some(Activity::Reading), Some(Activity::Sleeping)) => {
                self.ending.interactor =
                    stuck("the interactor slept while the solution waited for it");
            }
            (_, None) => self.ending.fault = late("did not end after the interactor had"),
            (Some(Activity::Sleeping), _) => self.ending.fault = late("slept until the deadline"),
            _ => {
                self.ending.fault =
                    late("both sides were waiting for input; did you flush after printing?")
            }
        }
        Ok(true)
    }
}

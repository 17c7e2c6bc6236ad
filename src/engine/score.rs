//! Keeps one solution's score as its results come in, and spares it the cases that cannot matter.

use super::Session;
use crate::cache::Key;
use crate::error::{Error, ErrorKind, Result};
use crate::evaluate::{BatchRun, fault};
use crate::model::{
    Case, CaseOptions, CaseResult, CaseScoring, Data, Limits, Problem, Program, Run, Verdict,
};
use crate::os::RealPath;
use crate::score::{self, Grade, SkipTracker};
use crate::sync::lock;
use std::collections::HashMap;
use std::sync::Mutex;

const GRADER_LIMITS: Limits = Limits::new(60, 2048, 8);
/// A grader's codes for verdicts. It knows no others.
const GRADER_CODES: [(&str, Verdict); 7] = [
    ("AC", Verdict::Accepted),
    ("WA", Verdict::WrongAnswer),
    ("TLE", Verdict::TimeLimit),
    ("RTE", Verdict::RuntimeError),
    ("MLE", Verdict::MemoryLimit),
    ("OLE", Verdict::OutputLimit),
    ("JE", Verdict::JudgeError),
];

/// On a problem that is not scored, it leaves every result as it is.
pub struct ScoreTracker<'a>(Option<Scored<'a>>);

struct Scored<'a> {
    cases: Vec<&'a Case>,
    scorings: HashMap<&'a str, Vec<CaseScoring>>,
    /// For each case, the first that is the same files under the same options. Groups share cases by links.
    originals: Vec<usize>,
    skip_tracker: Mutex<SkipTracker<'a>>,
    judged: Mutex<HashMap<usize, CaseResult>>,
}

impl<'a> ScoreTracker<'a> {
    pub fn new(problem: &'a Problem, cases: &[&'a Case]) -> Self {
        Self(problem.scoring.as_ref().map(|root| {
            let mut scorings: HashMap<&str, Vec<CaseScoring>> = HashMap::new();
            for (name, scoring) in root.cases() {
                scorings.entry(name).or_default().push(scoring);
            }
            let mut firsts = HashMap::new();
            // Answers are handed in by the case's name, so two cases with the same files may get different ones.
            let takes_answers = !problem.build_config.answered_cases.is_empty();
            let mut original = |(index, case): (usize, &&Case)| {
                identity(case)
                    .filter(|_| !takes_answers)
                    .map_or(index, |identity| *firsts.entry(identity).or_insert(index))
            };
            Scored {
                originals: cases.iter().enumerate().map(&mut original).collect(),
                cases: cases.to_vec(),
                scorings,
                skip_tracker: Mutex::new(SkipTracker::new(root)),
                judged: Mutex::default(),
            }
        }))
    }

    /// The result of case `index`, if that is known without running it.
    pub fn known_result(&self, index: usize) -> Option<CaseResult> {
        let scored = self.0.as_ref()?;
        let name = &scored.cases[index].name;
        if lock(&scored.skip_tracker).can_skip(name) {
            return Some(CaseResult::unrun(name, Verdict::Skipped, None));
        }
        let same = lock(&scored.judged).get(&scored.originals[index]).cloned();
        same.map(|result| CaseResult { name: name.clone(), ..result })
    }

    /// `result` as it counts. Call this in case order, so that the number of jobs changes nothing.
    pub fn record(&self, index: usize, mut result: CaseResult) -> CaseResult {
        let Some(scored) = &self.0 else { return result };
        let name = &scored.cases[index].name;
        let mut skip_tracker = lock(&scored.skip_tracker);
        if skip_tracker.can_skip(name) || result.verdict == Verdict::Skipped {
            return CaseResult::unrun(name, Verdict::Skipped, None);
        }
        lock(&scored.judged).entry(scored.originals[index]).or_insert_with(|| result.clone());
        let ruled = result.verdict;
        for &scoring in scored.scorings.get(name.as_str()).into_iter().flatten() {
            match score::of_case(scoring, ruled, result.checker_score) {
                Ok((verdict, points)) => {
                    let is_own = result.checker_score.is_some() && scoring.uses_checker_score();
                    result.verdict = verdict;
                    if is_own {
                        result.score.get_or_insert(points);
                    }
                }
                Err(cause) => {
                    result.verdict = Verdict::JudgeError;
                    result.message = Some(format!("the checker {cause}"));
                    break;
                }
            }
        }
        if result.verdict != Verdict::Accepted {
            skip_tracker.note_failure(name);
        }
        result
    }
}

/// Equal for cases on which any solution fares alike.
fn identity(case: &Case) -> Option<String> {
    let real = |data: &Data| data.path()?.real_path().ok();
    let options = case.case_options.as_deref().unwrap_or(CaseOptions::PLAIN);
    let mut key = Key::new("same case");
    key.add(real(&case.input)?).add(real(case.answer.as_ref()?)?).add_value(options);
    Some(key.finish())
}

impl Session<'_> {
    /// Gives `run`, which has a result for every case, its score and the verdict that goes with it.
    pub fn score(&self, run: &mut Run) -> Result<()> {
        let Some(root) = &self.problem.scoring else { return Ok(()) };
        let mut obstacle = None;
        run.groups = score::of_groups(root, &run.cases, &mut |program, arguments, grades| {
            self.ask_grader(program, arguments, grades).map_err(|error| {
                // Only the grader's own failure is a judge error; the machine's is no verdict at all.
                if error.kind() != ErrorKind::Other {
                    obstacle.get_or_insert(error.clone());
                }
                error.to_string()
            })
        });
        obstacle.map_or(self.cancel.check(), Err)?;
        let total = &run.groups[0];
        let is_fault = |verdict| verdict == Verdict::JudgeError;
        if is_fault(total.verdict) {
            let case = run.cases.iter().find(|case| is_fault(case.verdict));
            run.message = case.map_or(&total.message, |case| &case.message).clone();
        }
        run.verdict = score::verdict(run.verdict, root, total);
        run.score = if is_fault(run.verdict) { None } else { Some(total.score) };
        Ok(())
    }

    fn ask_grader(
        &self,
        program: &Program,
        arguments: &[String],
        grades: &[Grade],
    ) -> Result<Grade> {
        let line = |&(verdict, score): &Grade| {
            let code = match verdict {
                Verdict::MemoryLimit => "RTE",
                _ => GRADER_CODES[..4]
                    .iter()
                    .find(|(_, own)| *own == verdict)
                    .map_or("WA", |(code, _)| code),
            };
            format!("{code} {score}\n")
        };
        let lines: String = grades.iter().map(line).collect();
        let grader = self.helper(program)?;
        let (completed, _) = BatchRun::new(&grader, arguments, GRADER_LIMITS)
            .stdin(lines.as_str().into())
            .run(self.host, self.cancel)?;
        if let Some(fault) = fault(&completed, &grader) {
            let cause = fault.message.unwrap_or_default();
            let message = format!("the grader failed: {cause}\n{}", completed.stderr_text());
            return Err(Error::new(message.trim_end()));
        }
        let printed = String::from_utf8_lossy(&completed.stdout.head(1000)?).into_owned();
        let grade = printed.trim().split_once(char::is_whitespace).and_then(|(code, score)| {
            let (_, verdict) = GRADER_CODES.iter().find(|(own, _)| *own == code)?;
            Some((*verdict, score.trim().parse().ok().filter(|score: &f64| score.is_finite())?))
        });
        grade.ok_or_else(|| {
            Error::new(format!("the grader printed {printed:?}, not a verdict and a score"))
        })
    }
}

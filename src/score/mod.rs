//! Turns the results of cases into the points of groups and of the problem.

mod skip;
#[cfg(test)]
mod tests;

pub use skip::SkipTracker;

use crate::model::{
    CaseResult, CaseScoring, CheckerScore, Group, GroupResult, Member, Program, Verdict,
};
use std::collections::HashMap;

/// Scores this close are equal: shares of a group seldom add up exactly.
const ROUNDING: f64 = 1e-9;
const GRAVEST_FIRST: [Verdict; 6] = [
    Verdict::JudgeError,
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
    Verdict::WrongAnswer,
];

pub type Grade = (Verdict, f64);
/// Runs a group's own grader on its members' grades. An error is the problem's fault.
pub type Grader<'a> = dyn FnMut(&Program, &[String], &[Grade]) -> Result<Grade, String> + 'a;

/// A score for people: at most four decimals, and no trailing zeros.
pub fn points(score: f64) -> String {
    format!("{}", (score * 1e4).round() / 1e4 + 0.0)
}

pub fn is_below(score: f64, bound: f64) -> bool {
    score < bound - ROUNDING * bound.abs().clamp(1.0, f64::MAX)
}

/// A case's verdict and score. An error is a mark that the problem's rules forbid.
pub fn of_case(
    scoring: CaseScoring,
    verdict: Verdict,
    checker_score: Option<CheckerScore>,
) -> Result<Grade, String> {
    let is_rejected = !matches!(verdict, Verdict::Accepted | Verdict::Partial);
    let score = match (scoring, checker_score) {
        (CaseScoring::Unscored, Some(CheckerScore::Points(_))) if !is_rejected => {
            return Ok((Verdict::Accepted, 0.0));
        }
        (CaseScoring::Open, Some(CheckerScore::Points(points))) if !is_rejected => {
            return Ok((Verdict::Accepted, points));
        }
        (CaseScoring::Nothing | CaseScoring::Unscored | CaseScoring::Open, _) => 0.0,
        (CaseScoring::Usually { rejected, .. }, _) if is_rejected => rejected,
        (_, Some(CheckerScore::Unreadable(cause))) => return Err(cause.into()),
        (_, Some(_)) if verdict == Verdict::WrongAnswer => {
            return Err("scored an output that it rejected".into());
        }
        _ if is_rejected => 0.0,
        (_, None) if verdict == Verdict::Partial => {
            return Err("called the output partly correct, but gave no points".into());
        }
        (CaseScoring::PassFail, None) => 0.0,
        (CaseScoring::PassFail, Some(_)) => return Err("scored a case of a pass-fail group".into()),
        (CaseScoring::Usually { accepted, .. }, None) => accepted,
        (CaseScoring::Usually { .. }, Some(CheckerScore::Points(points))) => points,
        (CaseScoring::Usually { accepted, .. }, Some(CheckerScore::Share(share))) => {
            accepted * share
        }
        (_, Some(CheckerScore::Points(points))) if points < 0.0 => {
            return Err(format!("gave the negative score {points}"));
        }
        (CaseScoring::Unbounded, Some(CheckerScore::Points(points))) => points,
        (CaseScoring::Unbounded, _) => {
            return Err("wrote no score.txt for an unbounded score".into());
        }
        (CaseScoring::UpTo { max_score, .. }, None) => max_score,
        (CaseScoring::UpTo { max_score, .. }, Some(CheckerScore::Share(share))) => {
            max_score * share
        }
        (CaseScoring::UpTo { max_score, full_points }, Some(CheckerScore::Points(given))) => {
            if is_below(full_points, given - 1e-6) {
                return Err(format!("gave {given} points, out of {}", points(full_points)));
            }
            if !is_below(given, full_points) {
                return Ok((Verdict::Accepted, max_score));
            }
            max_score * given / full_points
        }
    };
    Ok((verdict, score))
}

/// The result of every group, outer ones first. `cases` must hold every case of the problem.
pub fn of_groups(root: &Group, cases: &[CaseResult], grader: &mut Grader) -> Vec<GroupResult> {
    let cases = cases.iter().map(|case| (case.name.as_str(), case)).collect();
    let mut tally = Tally { groups: root.walk(), cases, grader, results: Vec::new() };
    tally.visit(root, 0);
    tally.results
}

/// A scored run's verdict, given that of its first failing case and the outermost group's result.
pub fn verdict(of_cases: Verdict, root: &Group, total: &GroupResult) -> Verdict {
    let is_full = total.max_score.map(|max_score| !is_below(total.score, max_score));
    match (of_cases, is_full) {
        _ if total.verdict == Verdict::JudgeError => Verdict::JudgeError,
        (Verdict::JudgeError | Verdict::Unchecked, _) => of_cases,
        _ if root.is_minimised => of_cases,
        (Verdict::Accepted, Some(false)) => Verdict::Partial,
        (Verdict::Accepted, _) | (_, Some(true)) => of_cases,
        _ if total.score > 0.0 => Verdict::Partial,
        _ => of_cases,
    }
}

struct Tally<'a, 'g> {
    groups: Vec<&'a Group>,
    cases: HashMap<&'a str, &'a CaseResult>,
    grader: &'a mut Grader<'g>,
    results: Vec<GroupResult>,
}

impl Tally<'_, '_> {
    fn visit(&mut self, group: &Group, depth: usize) -> Grade {
        match unmet(group, &self.groups, &|name| self.verdict_of(name) != Verdict::Accepted) {
            Some(name) => self.skip(group, depth, Some(format!("needs {name}"))),
            None => self.grade(group, depth),
        }
    }

    fn verdict_of(&self, case: &str) -> Verdict {
        self.cases.get(case).map_or(Verdict::Skipped, |case| case.verdict)
    }

    fn skip(&mut self, group: &Group, depth: usize, message: Option<String>) -> Grade {
        self.results.push(GroupResult {
            name: group.name.clone(),
            depth,
            verdict: Verdict::Skipped,
            score: 0.0,
            max_score: group.max_score,
            message,
        });
        for inner in group.subgroups() {
            self.skip(inner, depth + 1, None);
        }
        (Verdict::Skipped, 0.0)
    }

    fn grade(&mut self, group: &Group, depth: usize) -> Grade {
        let row = self.results.len();
        self.skip(&Group { name: group.name.clone(), ..Group::default() }, depth, None);
        let mut grades = Vec::new();
        let mut has_stopped = false;
        for member in &group.members {
            let grade = match member {
                Member::Group(inner) if has_stopped => self.skip(inner, depth + 1, None),
                Member::Group(inner) => self.visit(inner, depth + 1),
                Member::Case(name, scoring) => {
                    let checker_score =
                        self.cases.get(name.as_str()).and_then(|case| case.checker_score);
                    of_case(*scoring, self.verdict_of(name), checker_score)
                        .unwrap_or((Verdict::JudgeError, 0.0))
                }
            };
            let is_ignored = matches!(member, Member::Group(inner) if inner.is_ignored);
            if !has_stopped && !is_ignored {
                grades.push(grade);
                has_stopped = group.stops_on_reject && grade.0 != Verdict::Accepted;
            }
        }
        let inner_fault = self.results[row..].iter().find(|row| row.verdict == Verdict::JudgeError);
        let (grade, message) = match inner_fault.map(|row| row.message.clone()) {
            Some(message) => ((Verdict::JudgeError, 0.0), message),
            None => match self.combine(group, &grades) {
                Ok(grade) => (grade, self.first_failure(group)),
                Err(cause) => ((Verdict::JudgeError, 0.0), Some(cause)),
            },
        };
        let (verdict, score) = if group.is_ignored { (grade.0, 0.0) } else { grade };
        let is_short = !group.is_minimised
            && group.max_score.is_some_and(|max_score| is_below(score, max_score));
        let has_some = verdict == Verdict::Accepted || score > 0.0;
        let result = &mut self.results[row];
        result.verdict = if is_short && has_some { Verdict::Partial } else { verdict };
        result.score = score;
        result.max_score = group.max_score;
        result.message = message;
        grade
    }

    fn first_failure(&self, group: &Group) -> Option<String> {
        let mut cases = group.cases().into_iter().map(|(name, _)| (name, self.verdict_of(name)));
        let (name, verdict) = cases.find(|(_, verdict)| verdict.is_failure())?;
        Some(format!("{verdict} on {name}"))
    }

    fn combine(&mut self, group: &Group, grades: &[Grade]) -> Result<Grade, String> {
        if grades.iter().any(|(verdict, _)| *verdict == Verdict::JudgeError) {
            return Ok((Verdict::JudgeError, 0.0));
        }
        let (verdict, mut score) = match &group.grader {
            Some((program, arguments)) if !grades.is_empty() => {
                (self.grader)(program, arguments, grades)?
            }
            _ => usual_grade(group, grades),
        };
        if group.must_pass_to_score && verdict != Verdict::Accepted {
            return Ok((verdict, 0.0));
        }
        if let Some(max_score) =
            group.max_score.filter(|&m| !is_below(score, m) && !is_below(m, score))
        {
            score = max_score;
        }
        let range = if grades.is_empty() { None } else { group.range };
        match range {
            Some((low, high)) if is_below(score, low) || is_below(high, score) => Err(format!(
                "{} scored {}, outside its range of {low} to {high}",
                group.name,
                points(score)
            )),
            _ => Ok((verdict, score)),
        }
    }
}

fn usual_grade(group: &Group, grades: &[Grade]) -> Grade {
    let (verdicts, scores): (Vec<Verdict>, Vec<f64>) = grades.iter().copied().unzip();
    let first = verdicts.iter().copied().find(|verdict| *verdict != Verdict::Accepted);
    let worst = GRAVEST_FIRST.into_iter().find(|verdict| verdicts.contains(verdict));
    let passing = group.passing;
    let is_excused =
        passing.always || (passing.if_any_passes && verdicts.contains(&Verdict::Accepted));
    let rejection = if is_excused {
        None
    } else if passing.is_by_worst {
        worst.or(first)
    } else {
        first
    };
    (rejection.unwrap_or(Verdict::Accepted), group.total.of(&scores, first.is_none()))
}

/// The first group that `group` requires and that, with all that it requires, did not pass.
fn unmet<'a>(group: &'a Group, all: &[&Group], fails: &dyn Fn(&str) -> bool) -> Option<&'a str> {
    let has_failure = |start: &str| {
        let mut seen = Vec::new();
        let mut pending = vec![start];
        while let Some(name) = pending.pop() {
            let found = all.iter().find(|group| group.name == name && !seen.contains(&name));
            seen.push(name);
            if found.is_some_and(|group| group.cases().iter().any(|(case, _)| fails(case))) {
                return true;
            }
            pending.extend(found.iter().flat_map(|group| &group.requires).map(String::as_str));
        }
        false
    };
    group.requires.iter().map(String::as_str).find(|name| has_failure(name))
}

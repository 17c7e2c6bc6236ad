//! The format's two ways of scoring: graders over every folder, or groups with a `max_score`.

use super::Package;
use super::data::{Folder, Item};
use crate::error::{Error, Result};
use crate::formats::keys::Keys;
use crate::model::{CaseScoring, Group, Member, Total};

const GRADER_KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
const MAXIMUM_KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];
const USUAL_MAXIMUM: f64 = 100.0;

impl Package<'_> {
    pub(super) fn read_scoring(&mut self, data: &Folder) -> Result<()> {
        let files: Vec<&Keys> =
            data.walk().iter().filter_map(|folder| folder.own.as_ref()).collect();
        let using = |keys: &[&str]| {
            files.iter().find(|file| keys.iter().any(|key| file.get(key).is_some()))
        };
        if !self.is("scoring") {
            let is_lenient = |file: &&&Keys| {
                let flags = file.list("grader_flags").ok().flatten().unwrap_or_default();
                flags.iter().any(|flag| flag.contains("accept") || flag == "ignore_sample")
                    || file.get("grading").is_some_and(|grading| grading == "custom")
            };
            if let Some(file) = files.iter().find(is_lenient).or(using(&MAXIMUM_KEYS)) {
                self.warn(
                    &file.path,
                    "its scoring is ignored, since problem.yaml lacks `type: scoring`",
                );
            }
            return Ok(());
        }
        let has_graders =
            using(&MAXIMUM_KEYS).is_none() && (self.is_legacy || using(&GRADER_KEYS).is_some());
        if !has_graders && let Some(file) = using(&GRADER_KEYS) {
            self.warn(&file.path, "its legacy scoring keys are ignored, since max_score is in use");
        }
        if self.is_draft && !has_graders && self.problem.settings.protocol.is_some() {
            // While drafts had the key `scoring`, score.txt held a share. Later it held points.
            self.scores_are_shares = using(&["scoring"]).is_some();
            if using(&MAXIMUM_KEYS).is_none() {
                self.warn_of_config(
                    "score.txt is read as points; drafts before 2025 meant a share",
                );
            }
        }
        let root = if has_graders { self.graded(data)? } else { self.with_maxima(data)? };
        root.validate().map_err(|cause| Error::at(&self.path("data"), cause))?;
        self.problem.scoring = Some(root);
        Ok(())
    }

    fn graded(&mut self, folder: &Folder) -> Result<Group> {
        let keys = &self.with_problem_grading(&folder.inherited)?;
        let objective = self.config.inner("grading")?.text("objective")?;
        let objective = objective.or(self.config.inner("scoring")?.text("objective")?);
        let mut group = Group {
            name: folder.name.clone(),
            stops_on_reject: choice(keys, "on_reject", &["break", "continue"])? == "break",
            must_pass_to_score: true,
            range: range(keys)?,
            is_minimised: objective.as_deref() == Some("min"),
            ..Group::default()
        };
        let flags = keys.list("grader_flags")?.unwrap_or_default();
        match choice(keys, "grading", &["default", "custom"])? {
            "custom" => group.grader = Some((self.grader()?, flags.clone())),
            _ => self.apply_grader_flags(&mut group, &flags, keys),
        }
        let accepted = keys.number("accept_score")?.unwrap_or(1.0);
        let rejected = keys.number("reject_score")?.unwrap_or(0.0);
        let uses_checker_score =
            self.is("score") || (!self.is_legacy && self.problem.settings.protocol.is_some());
        let ignores_sample =
            group.grader.is_none() && flags.iter().any(|flag| flag == "ignore_sample");
        let mut maxima = Vec::new();
        for item in &folder.items {
            group.members.push(match item {
                Item::Case(case) => {
                    maxima.push(if uses_checker_score { None } else { Some(accepted) });
                    Member::Case(case.name.clone(), CaseScoring::Usually { accepted, rejected })
                }
                Item::Folder(folder) => {
                    let mut inner = self.graded(folder)?;
                    inner.is_ignored = ignores_sample && inner.name == "sample";
                    inner.max_score = if inner.is_ignored { Some(0.0) } else { inner.max_score };
                    if !inner.is_ignored {
                        maxima.push(inner.max_score);
                    }
                    Member::Group(inner)
                }
            });
        }
        let maxima = if group.grader.is_none() {
            maxima.into_iter().collect::<Option<Vec<f64>>>()
        } else {
            None
        };
        let declared = group.range.map(|(_, high)| high).filter(|high| high.is_finite());
        let reachable = maxima.map(|maxima| group.total.of(&maxima, true));
        let highest = reachable.into_iter().chain(declared).reduce(f64::min);
        group.max_score = if group.is_minimised { None } else { highest };
        Ok(group)
    }

    /// Old packages keep these keys in problem.yaml, where they outrank those of every group.
    fn with_problem_grading(&self, keys: &Keys) -> Result<Keys> {
        let grading = self.config.inner("grading")?;
        let mut keys = keys.clone();
        for key in ["accept_score", "reject_score", "range"] {
            keys.map.extend(grading.get(key).map(|value| (key.to_owned(), value.clone())));
        }
        let on_reject = match grading.text("on_reject")?.as_deref() {
            Some("first_error") => "break",
            Some("grade") => "continue",
            _ => return Ok(keys),
        };
        keys.map.insert("on_reject".into(), on_reject.into());
        Ok(keys)
    }

    fn apply_grader_flags(&mut self, group: &mut Group, flags: &[String], keys: &Keys) {
        let passing = &mut group.passing;
        passing.is_by_worst = true;
        for flag in flags {
            match flag.as_str() {
                "worst_error" | "no_errors" => {
                    passing.is_by_worst = true;
                    passing.always = false;
                }
                "first_error" => {
                    passing.is_by_worst = false;
                    passing.always = false;
                }
                "always_accept" => passing.always = true,
                "accept_if_any_accepted" => passing.if_any_passes = true,
                "sum" => group.total = Total::Sum,
                "avg" => group.total = Total::Average,
                "min" => group.total = Total::Min,
                "max" => group.total = Total::Max,
                "ignore_sample" => {}
                // A group may inherit the flags of a custom grader above it.
                _ if self.path("graders").exists() => {}
                other => {
                    self.warn(&keys.path, format!("the default grader ignores the flag {other}"))
                }
            }
        }
    }

    /// Samples never score, so the problem's score is that of `secret`.
    fn with_maxima(&mut self, data: &Folder) -> Result<Group> {
        let mut root = Group::default();
        for folder in data.folders() {
            let group = match &*folder.name {
                "secret" => {
                    self.bounded(folder, Some(USUAL_MAXIMUM), &["sum", "min", "pass-fail"])?
                }
                _ => Group {
                    name: folder.name.clone(),
                    members: cases_worth(folder, CaseScoring::Nothing),
                    is_ignored: true,
                    max_score: Some(0.0),
                    ..Group::default()
                },
            };
            root.max_score = group.max_score;
            root.members.push(Member::Group(group));
        }
        Ok(root)
    }

    /// `usual` is the maximum if the folder names none, and the first of `modes` the aggregation.
    fn bounded(
        &mut self,
        folder: &Folder,
        usual: Option<f64>,
        modes: &[&'static str],
    ) -> Result<Group> {
        let keys = maximum_keys(folder)?;
        let max_score = maximum(&keys)?.unwrap_or(usual);
        let mode = choice(&keys, "score_aggregation", modes)?;
        let total = match (mode, max_score) {
            ("sum", _) => Total::Sum,
            ("min", _) => Total::Min,
            (_, Some(max_score)) => Total::AllOrNothing(max_score),
            (_, None) => return Err(keys.refuse("max_score", "a number in a pass-fail group")),
        };
        let mut group = Group {
            name: folder.name.clone(),
            total,
            max_score,
            range: max_score.map(|max_score| (0.0, max_score)),
            requires: keys.list("require_pass")?.unwrap_or_default(),
            ..Group::default()
        };
        if !self.path("data/sample").is_dir() {
            group.requires.retain(|name| name != "sample");
        }
        if folder.name == "secret" && folder.folders().any(|inner| inner.own.is_some()) {
            group.members = self.subgroups(folder, max_score)?;
            return Ok(group);
        }
        let for_cases = max_score.map(|max_score| {
            max_score - keys.number("static_validation_score").ok().flatten().unwrap_or(0.0)
        });
        let share = if total == Total::Sum { folder.cases().len() as f64 } else { 1.0 };
        let scoring = match for_cases.map(|max_score| max_score / share) {
            _ if mode == "pass-fail" => CaseScoring::PassFail,
            Some(max_score) if self.scores_are_shares => {
                CaseScoring::UpTo { max_score, full_points: 1.0 }
            }
            Some(max_score) => CaseScoring::UpTo { max_score, full_points: max_score },
            None => CaseScoring::Unbounded,
        };
        group.members = cases_worth(folder, scoring);
        Ok(group)
    }

    fn subgroups(&mut self, secret: &Folder, max_score: Option<f64>) -> Result<Vec<Member>> {
        let path = self.path("data/secret");
        if secret.folders().count() < secret.items.len() {
            return Err(Error::at(&path, "has both cases and groups, so its score is undefined"));
        }
        let declared = secret.folders().map(|folder| maximum(&maximum_keys(folder)?));
        let declared = declared.collect::<Result<Vec<_>>>()?;
        let open = declared.iter().filter(|max_score| max_score.is_none()).count();
        let taken: f64 = declared.iter().flatten().flatten().sum();
        let share = max_score.map(|max_score| (max_score - taken).max(0.0) / open.max(1) as f64);
        if share.is_some() && open > 0 {
            self.warn(&path, "groups without a max_score share the points that are left");
        }
        let modes = ["pass-fail", "sum", "min"];
        secret
            .folders()
            .map(|folder| self.bounded(folder, share, &modes).map(Member::Group))
            .collect()
    }
}

fn cases_worth(folder: &Folder, scoring: CaseScoring) -> Vec<Member> {
    folder.cases().iter().map(|case| Member::Case(case.name.clone(), scoring)).collect()
}

/// A folder's own keys. Drafts had these under `scoring`, by other names.
fn maximum_keys(folder: &Folder) -> Result<Keys> {
    let mut keys = folder
        .own
        .clone()
        .unwrap_or_else(|| Keys { map: <_>::default(), ..folder.inherited.clone() });
    for (old, value) in keys.inner("scoring")?.map {
        let new = match &*old {
            "score" => "max_score",
            "aggregation" => "score_aggregation",
            "require-pass" => "require_pass",
            same => same,
        };
        keys.map.entry(new).or_insert(value);
    }
    Ok(keys)
}

/// The inner `None` is `unbounded`.
fn maximum(keys: &Keys) -> Result<Option<Option<f64>>> {
    if keys.text("max_score")?.as_deref() == Some("unbounded") {
        return Ok(Some(None));
    }
    match keys.number("max_score")? {
        Some(max_score) if max_score < 0.0 => Err(keys.refuse("max_score", "0 or more")),
        max_score => Ok(max_score.map(Some)),
    }
}

/// The first choice is the default.
fn choice(keys: &Keys, key: &str, choices: &[&'static str]) -> Result<&'static str> {
    let given = keys.text(key)?;
    let found = choices.iter().find(|choice| given.as_ref().is_none_or(|given| given == *choice));
    found.copied().ok_or_else(|| keys.refuse(key, &choices.join(" or ")))
}

fn range(keys: &Keys) -> Result<Option<(f64, f64)>> {
    let Some(words) = keys.list("range")? else { return Ok(None) };
    match words.iter().map(|word| word.parse().ok()).collect::<Vec<Option<f64>>>()[..] {
        [Some(low), Some(high)] if low <= high => Ok(Some((low, high))),
        _ => Err(keys.refuse("range", "two numbers, the lower first")),
    }
}

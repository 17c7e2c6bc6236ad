//! Example submissions: what their folders, their comments and submissions.yaml declare.

use super::verdicts::{self, Glob};
use super::{Package, listing};
use crate::error::Result;
use crate::formats::keys::Keys;
use crate::formats::package::file_name;
use crate::model::{
    BuildConfig, CaseSet, Claim, Expectation, Program, Recipe, ReferenceSolution, Verdict,
};
use crate::text::read_text;
use std::path::Path;

const CLAIM_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];
const ANY: [Verdict; 4] =
    [Verdict::Accepted, Verdict::WrongAnswer, Verdict::TimeLimit, Verdict::RuntimeError];

/// An entry of submissions.yaml.
struct Rule {
    pattern: String,
    glob: Glob,
    keys: Keys,
}

impl Package<'_> {
    pub(super) fn read_submissions(&mut self) -> Result<()> {
        let file = Keys::read(&self.path("submissions/submissions.yaml"), &BuildConfig::default())?;
        let rule = |(pattern, value): (&String, _)| {
            Ok(Rule {
                pattern: pattern.clone(),
                glob: glob(&file, pattern)?,
                keys: file.of(pattern, value)?,
            })
        };
        let rules = file.map.iter().map(rule).collect::<Result<Vec<_>>>()?;
        let mut names = Vec::new();
        for folder in listing(&self.path("submissions"))?.iter().filter(|path| path.is_dir()) {
            for path in self.programs_in(folder)? {
                let name = format!("{}/{}", file_name(folder), file_name(&path));
                let matching: Vec<&Rule> =
                    rules.iter().filter(|rule| rule.glob.matches(&name)).collect();
                self.add_submission(&path, &name, &matching)?;
                names.push(name);
            }
        }
        for rule in rules.iter().filter(|rule| verdicts::of_folder(&rule.pattern, false).is_none())
        {
            if !names.iter().any(|name| rule.glob.matches(name)) {
                self.problem
                    .notes
                    .push(format!("submissions.yaml: {} matches no submission", rule.pattern));
            }
        }
        let problem = &mut self.problem;
        problem.solution =
            problem.solution.take().or_else(|| self.loader.best_solution(&problem.submissions));
        Ok(())
    }

    fn add_submission(&mut self, path: &Path, name: &str, rules: &[&Rule]) -> Result<()> {
        let source =
            if path.is_file() { read_text(path).unwrap_or_default() } else { String::new() };
        let folder = name.split('/').next().unwrap_or_default();
        let Some(expected) = self.expectation(folder, &source, rules)? else {
            self.problem
                .notes
                .push(format!("submissions/{name} is not run: nothing declares its verdict"));
            return Ok(());
        };
        let last = |key: &str| {
            rules.iter().rev().find_map(|rule| rule.keys.text(key).transpose()).transpose()
        };
        let mut program = self.program(path);
        if let Program::Source { language, .. } = &mut program {
            let declared = last("language")?;
            let is_python = match declared.as_deref() {
                Some(code) => code == "python3",
                None => language.is_none() && path.extension() == Some("py".as_ref()),
            };
            // Contests run Python on PyPy, and set their time limits by it.
            let fits_pypy = !source.contains("numpy") && self.loader.is_installed("pypy");
            *language = match declared {
                _ if is_python && fits_pypy => Some("pypy".into()),
                Some(code) => Some(code.replace("python3numpy", "python3")),
                None => language.take(),
            };
        }
        self.problem
            .build_config
            .set_recipe(path, Recipe { entry: last("entrypoint")?, ..Recipe::default() });
        if last("model_solution")?.as_deref() == Some("true") {
            self.problem.solution.get_or_insert(program.clone());
        }
        self.problem.submissions.push(ReferenceSolution {
            name: format!("submissions/{name}"),
            program,
            expected,
        });
        Ok(())
    }

    fn expectation(
        &self,
        folder: &str,
        source: &str,
        rules: &[&Rule],
    ) -> Result<Option<Expectation>> {
        let commented = verdicts::in_comment(source);
        let is_of_whole_run =
            commented.is_some() || (self.predates_case_verdicts && rules.is_empty());
        let usual = commented.or_else(|| verdicts::of_folder(folder, self.is_legacy));
        if usual.is_none() && rules.is_empty() {
            return Ok(None);
        }
        let mut expected = usual.unwrap_or_else(|| Expectation::of(&ANY));
        expected.is_coarse = true;
        expected.is_of_whole_run = is_of_whole_run;
        let mut bounds_time = true;
        let mut bounded = Vec::new();
        for rule in rules {
            let is_scope =
                |key: &&String| !CLAIM_KEYS.iter().chain(&OTHER_KEYS).any(|own| own == key);
            let mut parts = vec![(CaseSet::All, rule.keys.clone())];
            for pattern in rule.keys.map.keys().filter(is_scope) {
                parts.push((self.scope(&rule.keys, pattern)?, rule.keys.inner(pattern)?));
            }
            for (scope, keys) in parts {
                let mut claim = claim(&keys, scope)?;
                let opts_out =
                    matches!(keys.text("use_for_time_limit")?.as_deref(), Some("false" | "no"));
                if rule.pattern == folder && claim.scope == CaseSet::All {
                    replace_defaults(&mut expected, &mut claim);
                    bounds_time = !opts_out;
                }
                if !opts_out
                    && claim
                        .permitted
                        .as_ref()
                        .is_some_and(|all| !all.contains(&Verdict::TimeLimit))
                {
                    bounded.push(claim.scope.clone());
                }
                expected.claims.push(claim);
            }
        }
        let must_fit = if self.is_legacy {
            expected.is_correct()
        } else {
            !expected.permits(Verdict::TimeLimit)
        };
        if must_fit && bounds_time {
            bounded.push(CaseSet::All);
        }
        expected.fits_time_on = bounded.into_iter().reduce(union);
        // A folder of the author's own takes its label from what is claimed of it.
        if expected.required == ANY {
            let mut whole = expected.claims.iter().filter(|claim| claim.scope == CaseSet::All);
            let said = whole.find_map(|claim| claim.required.clone().or(claim.permitted.clone()));
            expected.required = said.unwrap_or(ANY.into());
            expected.tolerated = ANY.into();
        }
        Ok(Some(expected))
    }

    fn scope(&self, keys: &Keys, pattern: &str) -> Result<CaseSet> {
        let glob = glob(keys, pattern)?;
        let cases =
            self.problem.cases.iter().map(|case| &case.name).filter(|name| glob.matches(name));
        let groups =
            self.problem.scoring.iter().flat_map(|root| root.walk()).map(|group| &group.name);
        let names =
            cases.chain(groups.filter(|name| glob.matches_exactly(name))).cloned().collect();
        Ok(CaseSet::Some { pattern: pattern.into(), names })
    }
}

/// A rule named after a folder replaces what the folder usually means, key by key.
fn replace_defaults(expected: &mut Expectation, claim: &mut Claim) {
    if expected.required == ANY {
        return;
    }
    let usually_permitted = [&expected.required[..], &expected.tolerated].concat();
    let is_rewritten = claim.permitted.is_some() || claim.required.is_some();
    let permitted = claim.permitted.clone().unwrap_or(usually_permitted);
    // `accepted` requires nothing, but only permits.
    let usually_required = if expected.is_correct() { &permitted } else { &expected.required };
    if is_rewritten {
        expected.required = claim.required.take().unwrap_or_else(|| usually_required.clone());
        expected.tolerated = permitted.clone();
        claim.permitted = Some(permitted);
    }
}

fn union(left: CaseSet, right: CaseSet) -> CaseSet {
    match (left, right) {
        (CaseSet::Some { pattern, mut names }, CaseSet::Some { names: more, .. }) => {
            names.extend(more);
            CaseSet::Some { pattern, names }
        }
        _ => CaseSet::All,
    }
}

fn glob(keys: &Keys, pattern: &str) -> Result<Glob> {
    Glob::new(pattern)
        .ok_or_else(|| keys.refuse(pattern, "a pattern without **, and of few alternatives"))
}

fn claim(keys: &Keys, scope: CaseSet) -> Result<Claim> {
    let verdicts = |key: &str| -> Result<Option<Vec<Verdict>>> {
        let parse = |words: Vec<String>| {
            words.iter().map(|word| verdicts::named(word)).collect::<Option<_>>()
        };
        let refusal = || keys.refuse(key, "a list of AC, WA, TLE and RTE");
        keys.list(key)?.map(|words| parse(words).ok_or_else(refusal)).transpose()
    };
    let numbers =
        |words: Vec<String>| words.iter().map(|word| word.parse().ok()).collect::<Vec<_>>();
    let score = match keys.list("score")?.map(numbers).as_deref() {
        None => None,
        Some(&[Some(exact)]) => Some((exact, exact)),
        Some(&[Some(low), Some(high)]) => Some((low, high)),
        Some(_) => return Err(keys.refuse("score", "a number, or a list of two")),
    };
    let mut permitted = verdicts("permitted")?;
    let mut required = verdicts("required")?;
    match keys.text("use_for_time_limit")?.as_deref() {
        Some("lower") => permitted.get_or_insert(ANY.into()).retain(|v| *v != Verdict::TimeLimit),
        Some("upper") => required = Some(vec![Verdict::TimeLimit]),
        _ => {}
    }
    let message = keys.text("message")?.filter(|text| !text.is_empty());
    Ok(Claim { scope, permitted, required, score, message })
}

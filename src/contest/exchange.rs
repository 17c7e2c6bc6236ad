//! Results files, by which friends on other machines join one table.

use super::{Contest, ContestEntry, ContestProblem, Plan, Scoring, counts_in_contest};
use crate::contest::history::Writer;
use crate::contest::{ProblemId, User, clock};
use crate::error::{Context, Error, Result};
use crate::formats::Bundle;
use crate::host::Host;
use crate::text::clean_reader;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

const SCHEMA: u32 = 1;
const LARGEST_FILE: u64 = 64 << 20;
const MAX_USERS: usize = 10_000;
const LARGEST_SCORE: f64 = 1e15;

/// It holds no source, and nothing about any case.
#[derive(Debug, Serialize, Deserialize)]
pub struct Results {
    schema: u32,
    contest: Description,
    submissions: Vec<ContestEntry>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Description {
    name: String,
    title: String,
    sitting: String,
    scoring: Scoring,
    penalty: u32,
    duration_ms: i64,
    problems: Vec<String>,
}

/// Which contest takes the results.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// The one here with the same problems; a new one if this history has no contest at all.
    Matching,
    Called(&'a str),
    /// As `Matching`, but a new one whenever none matches.
    MatchingOrNew,
}

/// What merging one file did.
#[derive(Debug)]
pub struct Merged {
    pub path: PathBuf,
    pub contest: Contest,
    pub added: usize,
    pub renamed: usize,
    pub known: usize,
    /// Users who now have entries from several sittings, and so may be several people.
    pub namesakes: BTreeSet<User>,
}

impl Results {
    pub fn of(contest: &Contest, submissions: Vec<ContestEntry>) -> Self {
        let Plan { name, title, scoring, penalty, duration_ms, problems } = contest.plan.clone();
        let problems = problems.into_iter().map(|problem| problem.id.name).collect();
        let sitting = contest.sitting.clone();
        let contest = Description { name, title, sitting, scoring, penalty, duration_ms, problems };
        Self { schema: SCHEMA, contest, submissions }
    }

    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            schema: u32,
        }
        let file = path.metadata().at(path)?;
        if !file.is_file() || file.len() > LARGEST_FILE {
            return Err(Error::at(path, "is not a file within the limit of 64 MiB"));
        }
        let mut bytes = Vec::new();
        clean_reader(File::open(path).at(path)?).read_to_end(&mut bytes).at(path)?;
        let foreign =
            |cause| Error::at(path, format!("is not from `judge contest export`: {cause}"));
        let Version { schema } = serde_json::from_slice(&bytes).map_err(foreign)?;
        if schema > SCHEMA {
            let cause =
                format!("was exported by a newer judge (schema {schema}); upgrade to merge it");
            return Err(Error::at(path, cause));
        }
        let results: Self = serde_json::from_slice(&bytes).map_err(foreign)?;
        results.validate().map_err(|cause| Error::at(path, cause))?;
        Ok(results)
    }

    fn validate(&self) -> std::result::Result<(), String> {
        self.plan().validate()?;
        let mut ids = HashSet::new();
        let mut users = HashSet::new();
        for (number, entry) in (1..).zip(&self.submissions) {
            users.insert(&entry.user);
            let fault = if entry.problem >= self.contest.problems.len() {
                "is for a problem that is not listed"
            } else if entry.elapsed_ms < 0 {
                "was made before the start"
            } else if !counts_in_contest(entry.verdict) {
                "has a verdict that does not count in a contest"
            } else if entry.score.is_some_and(|score| score.abs() > LARGEST_SCORE) {
                "has a score beyond 1e15"
            } else if !ids.insert(&entry.id) {
                "has the id of an earlier one"
            } else if users.len() > MAX_USERS {
                "is past the limit of 10,000 users"
            } else {
                continue;
            };
            return Err(format!("submission {number} {fault}"));
        }
        Ok(())
    }

    fn plan(&self) -> Plan {
        let problem = |name: &String| {
            let bundle = Bundle::named(name).filter(|bundle| bundle.name == name);
            let place = if bundle.is_some() { "" } else { "(merged)" };
            ContestProblem {
                id: ProblemId { name: name.clone(), place: place.into() },
                reference: bundle.map_or("", |bundle| bundle.name).into(),
            }
        };
        let Description { name, title, scoring, penalty, duration_ms, problems, .. } =
            &self.contest;
        Plan {
            name: name.clone(),
            title: title.clone(),
            scoring: *scoring,
            penalty: *penalty,
            duration_ms: *duration_ms,
            problems: problems.iter().map(problem).collect(),
        }
    }

    /// Where each of these problems is in `contest`, if it has just the same ones in any order.
    fn positions_in(&self, contest: &Contest) -> Option<Vec<usize>> {
        let problems = &contest.plan.problems;
        if problems.len() != self.contest.problems.len() {
            return None;
        }
        let mut positions = Vec::new();
        for name in &self.contest.problems {
            // Two problems may share a name, so each position is used once.
            let is_match = |at: &usize| problems[*at].id.name == *name && !positions.contains(at);
            positions.push((0..problems.len()).find(is_match)?);
        }
        Some(positions)
    }

    fn contest_in(&self, history: &Writer, target: Target) -> Result<Option<Contest>> {
        if let Target::Called(name) = target {
            return history.contest_called(name).map(Some);
        }
        let mut contests = history.contests()?;
        let may_add = contests.is_empty() || matches!(target, Target::MatchingOrNew);
        contests.retain(|contest| self.positions_in(contest).is_some());
        // Sitting the same contest again must not draw the old results into the new table.
        for contest in &contests {
            if history.knows_sitting(contest, &self.contest.sitting)? {
                return Ok(Some(contest.clone()));
            }
        }
        if !contests.is_empty() || !may_add {
            return Ok(contests.into_iter().next());
        }
        let now = clock::now();
        history.insert_contest(self.contest.sitting.clone(), now..now, self.plan()).map(Some)
    }
}

/// Merges all the files, or none. `renames` gives users in them other names.
pub fn merge(
    host: &Host,
    paths: &[PathBuf],
    target: Target,
    renames: &HashMap<User, User>,
) -> Result<Vec<Merged>> {
    let history = &Writer::open(&host.config.data_folder, &host.cache)?;
    let files = paths.iter().map(|path| Results::read(path)).collect::<Result<Vec<_>>>()?;
    history.all_or_nothing(|| {
        let files = paths.iter().zip(files);
        files.map(|(path, results)| merge_file(history, path, results, target, renames)).collect()
    })
}

fn merge_file(
    history: &Writer,
    path: &Path,
    results: Results,
    target: Target,
    renames: &HashMap<User, User>,
) -> Result<Merged> {
    let contest = results.contest_in(history, target)?;
    let matched = contest.and_then(|contest| Some((results.positions_in(&contest)?, contest)));
    let Some((positions, contest)) = matched else {
        let problems = results.contest.problems.join(", ");
        let advice = "`--new` keeps it as a contest of its own";
        return Err(Error::at(
            path,
            format!("is from a contest with other problems ({problems}); {advice}"),
        ));
    };
    let before = history.entries(&contest)?;
    let mut sittings: HashMap<User, String> =
        before.into_iter().map(|entry| (entry.user, entry.sitting)).collect();
    let mut added = 0;
    let mut renamed = 0;
    let mut known = 0;
    let mut namesakes = BTreeSet::new();
    for mut entry in results.submissions {
        let new_name = renames.get(&entry.user);
        entry.user = new_name.cloned().unwrap_or(entry.user);
        entry.problem = positions[entry.problem];
        if history.insert_entry(&contest, &entry, None)? {
            added += 1;
            let first = sittings.entry(entry.user.clone()).or_insert_with(|| entry.sitting.clone());
            if *first != entry.sitting {
                namesakes.insert(entry.user);
            }
        } else if new_name.is_some() && history.rename_entry(&contest, &entry)? {
            renamed += 1;
        } else {
            known += 1;
        }
    }
    Ok(Merged { path: path.to_owned(), contest, added, renamed, known, namesakes })
}

/// Writes `json`, the text of some [`Results`], in one step. Only an earlier export is replaced.
pub fn save(path: &Path, json: &str) -> Result<()> {
    if path.exists() && Results::read(path).is_err() {
        let cause = "already exists and is not an earlier export, so it is left as it is";
        return Err(Error::at(path, cause));
    }
    let folder = Path::new(".").join(path).with_file_name("");
    // Unlike a usual temporary file, this one gets the permissions of any new file.
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).at(path)?;
    file.write_all(json.as_bytes()).at(path)?;
    file.persist(path).at(path)?;
    Ok(())
}

//! The problems within reach, and how far a user has come with each.

use super::history::Progress;
use super::{ProblemId, hides_topics, is_minimised};
use crate::error::{Context, Error, Result};
use crate::formats::{COLLECTION, Loader, is_problem};
use crate::host::Host;
use crate::model::{Difficulty, Problem};
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// A problem and one user's progress. Serialised, it is an item of `judge list`'s JSON.
#[derive(Debug, Serialize)]
pub struct CatalogueItem {
    /// What to pass to `judge show`.
    pub name: String,
    pub title: Option<String>,
    pub difficulty: Option<Difficulty>,
    pub topics: Vec<String>,
    pub bundled: bool,
    #[serde(flatten)]
    pub progress: Progress,
}

#[derive(Debug, Default)]
pub struct Catalogue {
    pub items: Vec<CatalogueItem>,
    /// Why each problem that is left out does not load.
    pub errors: Vec<Error>,
}

impl Catalogue {
    /// The bundled problems, then those in `place` and in its `problems` folder.
    pub fn of(host: &Host, place: &Path, progress: &HashMap<ProblemId, Progress>) -> Result<Self> {
        let loader = Loader(host);
        let mut references = loader.list(place);
        if is_problem(place) || (references.is_empty() && crate::archive::is_zip(place)) {
            references.push(place.to_owned());
        } else if references.is_empty() {
            place.read_dir().at(place)?;
        }
        for reference in loader.list(&place.join(COLLECTION)) {
            if !references.contains(&reference) {
                references.push(reference);
            }
        }
        let bundled = loader.bundled().into_iter().map(|listed| listed.loaded);
        let local = references.iter().map(|reference| loader.load(reference));
        let mut catalogue = Self::default();
        let mut seen = HashSet::new();
        for loaded in bundled.chain(local) {
            let mut problem = match loaded {
                Ok(problem) => problem,
                Err(error) => {
                    catalogue.errors.push(error);
                    continue;
                }
            };
            if hides_topics(host, &problem) {
                problem.about.topics.clear();
            }
            let id = ProblemId::of(host, &problem)?;
            let progress = progress.get(&id).cloned().unwrap_or_default();
            if seen.insert(id) {
                catalogue.items.push(CatalogueItem::of(&problem, progress));
            }
        }
        Ok(catalogue)
    }
}

impl CatalogueItem {
    fn of(problem: &Problem, mut progress: Progress) -> Self {
        if is_minimised(problem) {
            progress.best_score = progress.lowest_score;
        }
        let about = problem.about.clone();
        Self {
            name: problem.reference().trim_start_matches("./").to_owned(),
            title: about.title,
            difficulty: about.difficulty,
            topics: about.topics,
            bundled: problem.whole().is_bundled,
            progress,
        }
    }

    /// Whether any of its topics contains `text`, in any letter case.
    pub fn has_topic(&self, text: &str) -> bool {
        let wanted = text.to_lowercase();
        self.topics.iter().any(|topic| topic.to_lowercase().contains(&wanted))
    }
}

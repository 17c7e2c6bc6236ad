//! Starting and ending a contest, and looking one up with its entries.

use super::history::{History, Writer};
use super::standings::Standings;
use super::{Contest, ContestEntry, Plan, RuleChoices, Scoring, clock};
use crate::error::{Error, Result};
use crate::host::Host;
use std::path::{Path, PathBuf};

/// A contest, and the entries that its standings are made from.
pub struct ContestLog {
    pub contest: Contest,
    /// In the order in which they were made.
    pub entries: Vec<ContestEntry>,
}

/// Starts the clock, unless a problem does not load or another contest is running.
/// `references` are as for [`Plan::of`].
pub fn start(host: &Host, references: &[PathBuf], choices: &RuleChoices) -> Result<Contest> {
    let mut plan = Plan::of(host, references)?;
    plan.adjust(choices)?;
    Writer::open(&host.config.data_folder, &host.cache)?.start_contest(plan)
}

/// Ends the running contest now.
pub fn end(host: &Host) -> Result<ContestLog> {
    let history = Writer::open(&host.config.data_folder, &host.cache)?;
    let contest = history.end_contest()?;
    let entries = history.entries(&contest)?;
    Ok(ContestLog { contest, entries })
}

/// Every contest in history, the oldest first.
pub fn all_contests(data_folder: &Path) -> Result<Vec<Contest>> {
    let Some(history) = History::read(data_folder)? else {
        return Ok(Vec::new());
    };
    let mut contests = history.contests()?;
    contests.reverse();
    Ok(contests)
}

impl ContestLog {
    /// The contest with this name or number. Without one, the running contest, or else the newest.
    pub fn read(data_folder: &Path, name: Option<&str>) -> Result<Self> {
        let no_contest = || {
            Error::new(
                "there is no contest yet; start one, as in `judge contest start advent-2013`",
            )
        };
        let history = History::read(data_folder)?.ok_or_else(no_contest)?;
        let contest = match name {
            Some(name) => history.contest_called(name)?,
            None => history.current_contest(clock::now())?.ok_or_else(no_contest)?,
        };
        let entries = history.entries(&contest)?;
        Ok(Self { contest, entries })
    }

    /// By the contest's own rules, unless `scoring` gives others.
    pub fn standings(&self, scoring: Option<Scoring>) -> Standings {
        let plan = &self.contest.plan;
        Standings::of(plan, scoring.unwrap_or(plan.scoring), &self.entries)
    }
}

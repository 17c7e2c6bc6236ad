//! The store's records in memory, so that drawing a page asks the database nothing.
//!
//! Nothing is decided from the mirror, which may be a moment behind. A change reads what it needs
//! in its own transaction.

use super::judging::queue::WorkerInfo;
use super::records::{
    Account, Contest, Entrant, Judging, Message, Package, Rejudge, ServedProblem, Session,
    Standing, Submission,
};
use super::store::{Record, Transaction, values};
use crate::contest::clock;
use crate::error::Result;
use crate::model::Verdict;
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Default)]
pub struct Mirror {
    pub revision: i64,
    pub accounts: BTreeMap<i64, Account>,
    pub contests: BTreeMap<i64, Contest>,
    pub packages: HashMap<i64, Package>,
    pub problems: BTreeMap<i64, ServedProblem>,
    pub submissions: BTreeMap<i64, Submission>,
    pub judgings: BTreeMap<i64, Judging>,
    pub rejudges: BTreeMap<i64, Rejudge>,
    /// By their tokens' hashes.
    pub sessions: HashMap<String, Session>,
    /// The judgings that are queued or running.
    pub waiting: BTreeSet<i64>,
    /// The current judgings whose verdict is JE.
    judge_errors: BTreeSet<i64>,
    /// Those that have shown signs of life lately.
    pub workers: Vec<WorkerInfo>,
    by_username: HashMap<String, i64>,
    by_contest: HashMap<i64, ContestIndex>,
    by_submission: HashMap<i64, Vec<i64>>,
    accounts_revision: i64,
}

#[derive(Default)]
struct ContestIndex {
    /// By their accounts.
    entrants: BTreeMap<i64, Entrant>,
    submissions: Vec<i64>,
    submissions_by_account: HashMap<i64, Vec<i64>>,
    messages: BTreeMap<i64, Message>,
    languages: BTreeSet<String>,
    /// Of the last change to anything that its scoreboard shows.
    results_revision: i64,
}

/// The rows that have changed since some revision.
pub struct Changes {
    revision: i64,
    accounts: Vec<Account>,
    sessions: Vec<Session>,
    contests: Vec<Contest>,
    packages: Vec<Package>,
    problems: Vec<ServedProblem>,
    entrants: Vec<Entrant>,
    submissions: Vec<Submission>,
    judgings: Vec<Judging>,
    rejudges: Vec<Rejudge>,
    messages: Vec<Message>,
}

impl Changes {
    /// `None` if there are none.
    pub fn since(known: i64, transaction: &mut Transaction) -> Result<Option<Self>> {
        fn newer<R: Record>(transaction: &mut Transaction, known: i64) -> Result<Vec<R>> {
            // Sorted here, since ORDER BY would tempt the database to read the whole table by id.
            let mut records: Vec<R> = transaction.select("revision > $1", &values![known])?;
            records.sort_by_key(R::id);
            Ok(records)
        }
        let revision = transaction.value("SELECT revision FROM store", &[])?;
        if revision == known {
            return Ok(None);
        }
        Ok(Some(Self {
            revision,
            accounts: newer(transaction, known)?,
            sessions: newer(transaction, known)?,
            contests: newer(transaction, known)?,
            packages: newer(transaction, known)?,
            problems: newer(transaction, known)?,
            entrants: newer(transaction, known)?,
            submissions: newer(transaction, known)?,
            judgings: newer(transaction, known)?,
            rejudges: newer(transaction, known)?,
            messages: newer(transaction, known)?,
        }))
    }
}

impl Mirror {
    /// Returns the judgings that have newly ended in JE.
    pub fn apply(&mut self, changes: Changes) -> Vec<i64> {
        self.revision = changes.revision;
        for account in changes.accounts {
            self.accounts_revision = changes.revision;
            self.by_username.insert(account.folded_username.clone(), account.id);
            self.accounts.insert(account.id, account);
        }
        for session in changes.sessions {
            if session.expires_ms > clock::now() {
                self.sessions.insert(session.token_hash.clone(), session);
            } else {
                self.sessions.remove(&session.token_hash);
            }
        }
        self.contests.extend(changes.contests.into_iter().map(|row| (row.id, row)));
        self.packages.extend(changes.packages.into_iter().map(|row| (row.id, row)));
        self.rejudges.extend(changes.rejudges.into_iter().map(|row| (row.id, row)));
        for problem in changes.problems {
            self.changed_index(problem.contest);
            self.problems.insert(problem.id, problem);
        }
        for entrant in changes.entrants {
            self.changed_index(entrant.contest).entrants.insert(entrant.account, entrant);
        }
        for message in changes.messages {
            self.by_contest
                .entry(message.contest)
                .or_default()
                .messages
                .insert(message.id, message);
        }
        changes.submissions.into_iter().for_each(|submission| self.add_submission(submission));
        changes.judgings.into_iter().filter_map(|judging| self.add_judging(judging)).collect()
    }

    fn changed_index(&mut self, contest: i64) -> &mut ContestIndex {
        let index = self.by_contest.entry(contest).or_default();
        index.results_revision = self.revision;
        index
    }

    fn add_submission(&mut self, submission: Submission) {
        let is_new = !self.submissions.contains_key(&submission.id);
        let index = self.changed_index(submission.contest);
        if is_new {
            index.submissions.push(submission.id);
            index.submissions_by_account.entry(submission.account).or_default().push(submission.id);
            index.languages.insert(submission.language.clone());
        }
        self.submissions.insert(submission.id, submission);
    }

    fn add_judging(&mut self, judging: Judging) -> Option<i64> {
        let id = judging.id;
        self.changed_index(self.submissions[&judging.submission].contest);
        if !self.judgings.contains_key(&id) {
            self.by_submission.entry(judging.submission).or_default().push(id);
        }
        if judging.is_waiting() {
            self.waiting.insert(id);
        } else {
            self.waiting.remove(&id);
        }
        let is_error =
            judging.standing == Standing::Current && judging.verdict == Some(Verdict::JudgeError);
        self.judgings.insert(id, judging);
        if !is_error {
            self.judge_errors.remove(&id);
            return None;
        }
        self.judge_errors.insert(id).then_some(id)
    }

    pub fn account_called(&self, folded_username: &str) -> Option<&Account> {
        self.accounts.get(self.by_username.get(folded_username)?)
    }

    pub fn contest_called(&self, slug: &str) -> Option<&Contest> {
        self.contests.values().find(|contest| contest.slug == slug)
    }

    pub fn problems_of(&self, contest: &Contest) -> impl Iterator<Item = &ServedProblem> {
        let contest = contest.id;
        self.problems.values().filter(move |problem| problem.contest == contest)
    }

    /// By its id in addresses, or else its letter.
    pub fn problem_called(&self, contest: &Contest, name: &str) -> Option<&ServedProblem> {
        let by_slug = self.problems_of(contest).find(|problem| problem.slug == name);
        by_slug.or_else(|| {
            self.problems_of(contest).find(|problem| problem.label.eq_ignore_ascii_case(name))
        })
    }

    pub fn package_of(&self, problem: &ServedProblem) -> &Package {
        &self.packages[&problem.package]
    }

    fn index(&self, contest: &Contest) -> Option<&ContestIndex> {
        self.by_contest.get(&contest.id)
    }

    pub fn entrants_of(&self, contest: &Contest) -> impl Iterator<Item = &Entrant> {
        self.index(contest).into_iter().flat_map(|index| index.entrants.values())
    }

    pub fn has_entered(&self, contest: &Contest, account: i64) -> bool {
        self.index(contest).is_some_and(|index| index.entrants.contains_key(&account))
    }

    /// The oldest first. With `account`, only that account's.
    pub fn submission_ids(&self, contest: &Contest, account: Option<i64>) -> &[i64] {
        let ids = self.index(contest).and_then(|index| match account {
            Some(account) => index.submissions_by_account.get(&account),
            None => Some(&index.submissions),
        });
        ids.map_or(&[], Vec::as_slice)
    }

    pub fn submissions_of(
        &self,
        contest: &Contest,
        account: Option<i64>,
    ) -> impl DoubleEndedIterator<Item = &Submission> {
        self.submission_ids(contest, account).iter().map(|id| &self.submissions[id])
    }

    /// The oldest first.
    pub fn judgings_of(
        &self,
        submission: &Submission,
    ) -> impl DoubleEndedIterator<Item = &Judging> {
        self.by_submission.get(&submission.id).into_iter().flatten().map(|id| &self.judgings[id])
    }

    pub fn current_judging(&self, submission: &Submission) -> &Judging {
        let mut judgings = self.judgings_of(submission);
        let current = judgings.rfind(|judging| judging.standing == Standing::Current);
        current.expect("a submission is stored together with its current judging")
    }

    pub fn messages_of(&self, contest: &Contest) -> impl DoubleEndedIterator<Item = &Message> {
        self.index(contest).into_iter().flat_map(|index| index.messages.values())
    }

    pub fn message(&self, contest: &Contest, id: i64) -> Option<&Message> {
        self.index(contest)?.messages.get(&id)
    }

    /// Those in which something has been submitted.
    pub fn languages_used(&self, contest: &Contest) -> impl Iterator<Item = &String> {
        self.index(contest).into_iter().flat_map(|index| &index.languages)
    }

    /// Grows with every change that the scoreboard might show.
    pub fn results_revision(&self, contest: &Contest) -> i64 {
        self.index(contest).map_or(0, |index| index.results_revision).max(self.accounts_revision)
    }

    /// The submissions that wait for an organiser to mend a JE.
    pub fn judge_errors(&self) -> impl Iterator<Item = &Submission> {
        let submissions =
            self.judge_errors.iter().map(|id| &self.submissions[&self.judgings[id].submission]);
        submissions.filter(|submission| !submission.is_struck)
    }
}

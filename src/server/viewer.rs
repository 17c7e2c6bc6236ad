//! Who may see what. Pages, the API and the event feed all ask here, so they cannot disagree.

use super::records::{Account, Contest, Message, Role, Submission, SubmissionKind};

/// Whoever made a request: an account, or the public.
#[derive(Debug, Clone, Default)]
pub struct Viewer(pub Option<Account>);

impl Viewer {
    pub const PUBLIC: Self = Self(None);

    pub fn id(&self) -> Option<i64> {
        self.0.as_ref().map(|account| account.id)
    }

    pub fn role(&self) -> Option<Role> {
        self.0.as_ref().map(|account| account.role)
    }

    /// A judge or an admin.
    pub fn is_staff(&self) -> bool {
        self.role() >= Some(Role::Judge)
    }

    pub fn is_admin(&self) -> bool {
        self.role() == Some(Role::Admin)
    }

    pub fn sees_contest(&self, contest: &Contest) -> bool {
        let is_private = contest.is_assignment && self.0.is_none();
        self.is_staff() || !(contest.is_hidden || is_private)
    }

    /// Their names and limits. A statement is also only for those who have signed in.
    pub fn sees_problems(&self, contest: &Contest, now: i64) -> bool {
        self.is_staff() || contest.schedule.has_started(now)
    }

    /// Students see nothing of each other.
    pub fn sees_other_teams(&self, contest: &Contest) -> bool {
        self.is_staff() || !contest.is_assignment
    }

    /// Its source and its report.
    pub fn sees_inside(&self, submission: &Submission) -> bool {
        self.is_staff() || self.id() == Some(submission.account)
    }

    /// That it was made, by whom, when and in which language.
    pub fn sees_submission(&self, contest: &Contest, submission: &Submission) -> bool {
        let is_public = self.sees_other_teams(contest) && submission.kind == SubmissionKind::InTime;
        self.sees_inside(submission) || is_public
    }

    /// Its verdict and score.
    pub fn sees_result(&self, contest: &Contest, submission: &Submission) -> bool {
        let is_public =
            self.sees_submission(contest, submission) && !is_frozen(contest, submission);
        self.sees_inside(submission) || is_public
    }

    pub fn sees_message(&self, message: &Message) -> bool {
        match message.from_team.or(message.to_team) {
            Some(team) => self.is_staff() || self.id() == Some(team),
            // What is said to all the teams may quote a statement.
            None => self.0.is_some(),
        }
    }
}

/// Whether the freeze hides the result of `submission` from the other teams.
pub fn is_frozen(contest: &Contest, submission: &Submission) -> bool {
    contest.schedule.is_after_freeze(submission.elapsed_ms)
        && contest.thawed_ms.is_none()
        && !submission.is_revealed
}

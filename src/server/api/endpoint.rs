//! The API's collections, and the properties of their objects.

pub const CONTEST_PROPERTIES: &str = "id name formal_name start_time duration scoreboard_freeze_duration \
     scoreboard_thaw_time scoreboard_type penalty_time";
pub const STATE_PROPERTIES: &str = "started frozen ended thawed finalized end_of_updates";

#[derive(Clone, Copy, PartialEq)]
pub enum Endpoint {
    JudgementTypes,
    Languages,
    Problems,
    /// The judge has none of these two, but clients ask for them.
    Groups,
    Organizations,
    Teams,
    Accounts,
    Submissions,
    Judgements,
    Runs,
    Clarifications,
}

impl Endpoint {
    /// Each refers only to those before it.
    pub const ALL: [Self; 11] = [
        Self::JudgementTypes,
        Self::Languages,
        Self::Problems,
        Self::Groups,
        Self::Organizations,
        Self::Teams,
        Self::Accounts,
        Self::Submissions,
        Self::Judgements,
        Self::Runs,
        Self::Clarifications,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::JudgementTypes => "judgement-types",
            Self::Languages => "languages",
            Self::Problems => "problems",
            Self::Groups => "groups",
            Self::Organizations => "organizations",
            Self::Teams => "teams",
            Self::Accounts => "accounts",
            Self::Submissions => "submissions",
            Self::Judgements => "judgements",
            Self::Runs => "runs",
            Self::Clarifications => "clarifications",
        }
    }

    pub fn is_of_submissions(self) -> bool {
        matches!(self, Self::Submissions | Self::Judgements | Self::Runs)
    }

    /// `is_scored` is true if points rank.
    pub fn properties(self, is_scored: bool) -> String {
        let only_if = |condition: bool, names: &'static str| if condition { names } else { "" };
        let (always, sometimes) = match self {
            Self::JudgementTypes => ("id name penalty solved", ""),
            Self::Languages => ("id name entry_point_required extensions", ""),
            Self::Problems => (
                "id label name ordinal time_limit memory_limit code_limit test_data_count",
                only_if(is_scored, "max_score"),
            ),
            Self::Groups | Self::Organizations => ("id name", ""),
            Self::Teams => ("id name label", ""),
            Self::Accounts => ("id username name type team_id", ""),
            Self::Submissions => {
                ("id language_id problem_id team_id time contest_time entry_point files", "")
            }
            Self::Judgements => (
                "id submission_id judgement_type_id current start_time start_contest_time end_time end_contest_time max_run_time",
                only_if(is_scored, "score"),
            ),
            Self::Runs => {
                ("id judgement_id ordinal judgement_type_id time contest_time run_time", "")
            }
            Self::Clarifications => {
                ("id from_team_id to_team_id reply_to_id problem_id text time contest_time", "")
            }
        };
        format!("{always} {sometimes}")
    }
}

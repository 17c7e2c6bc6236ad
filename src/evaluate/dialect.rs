//! What the checkers of DMOJ's and Hydro's problems mean, where that is not what testlib's would.

use super::fault::Judgement;
use super::protocol::{JuryResult, LONGEST_MESSAGE, number, testlib_points, text};
use crate::exec::Exit;
use crate::model::Dialect;

impl JuryResult<'_> {
    /// `None` if the protocol alone decides.
    pub(super) fn by_dialect(&self) -> Option<Judgement> {
        let dialect = self.dialect?;
        let Exit::Exited(status) = self.completed.exit else { return None };
        let stderr = self.completed.stderr_text();
        Some(match dialect {
            Dialect::WithArguments | Dialect::Dmoj => return None,
            Dialect::Coci if status == 7 => self.with_share(coci_share(&stderr)),
            Dialect::Coci => return None,
            Dialect::Hydro => self.with_whole_points(Some(hydro_share(&stderr)?)),
            _ if self.has_crashed => self.failure("crashed"),
            Dialect::Hustoj | Dialect::Qduoj => self.with_share(Some(f64::from(status == 0))),
            Dialect::Peg if status <= 1 => {
                let fraction = peg_share(&text(&self.completed.stdout, LONGEST_MESSAGE));
                self.with_share(fraction.or(Some(f64::from(status == 0))))
            }
            Dialect::Syzoj if status == 0 => {
                self.with_whole_points(self.printed_score().map(|percent| percent / 100.0))
            }
            Dialect::Lemon if status == 0 => {
                let file = self.feedback.file("score.txt");
                let given = file.and_then(|file| number(&text(file, LONGEST_MESSAGE)));
                let points = self.case_points.unwrap_or(0.0);
                let share = |given: f64| if given == points { 1.0 } else { given / points };
                self.with_whole_points(given.map(share))
            }
            Dialect::Peg | Dialect::Syzoj | Dialect::Lemon => {
                self.failure(&self.completed.exit.to_string())
            }
        })
    }

    /// Hydro rounds a case's points down.
    fn with_whole_points(&self, share: Option<f64>) -> Judgement {
        let rounded = |share: f64| match self.case_points {
            Some(points) if points > 0.0 && share < 1.0 => (share * points + 1e-9).floor() / points,
            _ => share,
        };
        self.with_share(share.map(rounded))
    }

    fn with_share(&self, share: Option<f64>) -> Judgement {
        let Some(share) = share.filter(|share| (0.0..=1.0).contains(share)) else {
            return self.failure("gave no score between none and all of the points");
        };
        self.scored(share, self.message())
    }
}

/// From a line such as `partial 1/3`.
fn coci_share(stderr: &str) -> Option<f64> {
    let fraction = stderr.lines().find_map(|line| line.strip_prefix("partial "))?;
    let (part, whole) = fraction.split_once('/')?;
    Some(number(part)? / number(whole)?)
}

/// From the first two successive lines that are numbers with a positive ratio.
fn peg_share(stdout: &str) -> Option<f64> {
    let pairs = stdout.lines().zip(stdout.lines().skip(1));
    let mut ratios = pairs.filter_map(|(part, whole)| Some(number(part)? / number(whole)?));
    ratios.find(|ratio| *ratio > 0.0 && ratio.is_finite())
}

/// From `points 0.5` or `partially correct (50)`.
fn hydro_share(stderr: &str) -> Option<f64> {
    let given = match stderr.strip_prefix("partially correct (") {
        Some(rest) => number(rest.split(')').next()?)?,
        None if stderr.starts_with("points ") => testlib_points(stderr)?,
        None => return None,
    };
    Some(if given > 1.0 { given / 100.0 } else { given })
}

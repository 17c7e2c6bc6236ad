//! Makes a folder for each of a server's problems.

use super::{Login, RemoteContest, RemoteProblem};
use crate::archive::{self, UnpackLimits};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::text::read_toml;
use crate::workspace::new::MARKER;
use crate::workspace::starter::Starter;
use crate::workspace::{new, quoted};
use std::path::{Path, PathBuf};
use ureq::http::Method;

const LIMITS: UnpackLimits = UnpackLimits { bytes: 256 << 20, entries: 5000 };

pub struct Fetched {
    pub problem: RemoteProblem,
    pub folder: PathBuf,
    /// False if the folder was there already, and is left as it is.
    pub is_new: bool,
}

/// The address of the page of the problem that `folder` was fetched for.
pub(super) fn origin_of(folder: &Path) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Marker {
        origin: String,
    }
    read_toml::<Marker>(&folder.join(MARKER)).ok().map(|marker| marker.origin)
}

/// The clock is running, so a folder that cannot be made does not stop the others.
pub fn fetch_problems(
    login: &Login,
    contest: Option<&str>,
    parent: &Path,
    starter: &Starter,
    cancel: &Cancel,
) -> Result<(RemoteContest, Vec<Result<Fetched>>)> {
    let connection = login.connect(cancel)?;
    let contest = connection.contest(contest)?;
    let fetch = |problem: RemoteProblem| {
        let folder = parent.join(&problem.id);
        let origin = format!("{}/c/{}/problems/{}", login.address, contest.id, problem.id);
        if origin_of(&folder).as_ref() == Some(&origin) {
            return Ok(Fetched { problem, folder, is_new: false });
        }
        let path = format!("contests/{}/problems/{}/samples.zip", contest.id, problem.id);
        let files =
            archive::files_in_zip(&connection.send(Method::GET, &path, Vec::new())?, LIMITS)?;
        let mut files = files
            .ok_or_else(|| Error::new(format!("the samples of {} are too large", problem.id)))?;
        // Settings from another machine must not reach the user's own tools.
        files.retain(|name, _| name == MARKER || name == "statement.html" || name.contains('/'));
        let marker = files.entry(MARKER.into()).or_default();
        marker.splice(0..0, format!("origin = {}\n", quoted(&origin)).into_bytes());
        new::with_files(&folder, &files, starter, &problem.name, &origin)?;
        Ok(Fetched { problem, folder, is_new: true })
    };
    let outcomes = connection.problems(&contest)?.into_iter().map(fetch).collect();
    cancel.check()?;
    Ok((contest, outcomes))
}

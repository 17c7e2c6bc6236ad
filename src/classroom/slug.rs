//! check50's slugs, such as `cs50/problems/2024/x/cash`: an owner and a repository on GitHub, a
//! branch, and a folder. They are fetched by the user's own git, with the user's own settings.

use crate::cache::{Cache, Key};
use crate::cancel::Cancel;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::language::find_on_path;
use crate::os::RealPath;
use crate::os::files;
use crate::tool::run_tool;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const HOST: &str = "https://github.com";
const CHECKOUTS: &str = "checks";
const CHECKOUT_FOLDER: &str = "checkout";
const LISTING_TIMEOUT: Duration = Duration::from_secs(15);
const CLONE_TIMEOUT: Duration = Duration::from_secs(600);

/// The commit at the tip of each branch.
type Branches = BTreeMap<String, String>;

pub struct Slug<'a> {
    text: &'a str,
    url: String,
    /// The branch and the folder. Both may hold slashes, so only the repository can tell them apart.
    rest: &'a str,
}

pub struct FetchedChecks {
    pub folder: PathBuf,
    /// Says why an earlier copy is used.
    pub warning: Option<String>,
}

impl<'a> Slug<'a> {
    /// A path whose first folder exists is taken for a mistyped path, and is never looked up.
    pub fn parse(reference: &'a Path) -> Option<Self> {
        let text = reference.to_str()?.trim_end_matches('/');
        let is_plain = |part: &str| {
            let is_allowed = |next: char| next.is_ascii_alphanumeric() || "-_.+".contains(next);
            !part.is_empty() && !part.starts_with(['.', '-']) && part.chars().all(is_allowed)
        };
        let [owner, repository, rest] = text.splitn(3, '/').collect::<Vec<_>>()[..] else {
            return None;
        };
        let is_path = Path::new(owner).join(repository).exists();
        if is_path || !rest.contains('/') || !text.split('/').all(is_plain) {
            return None;
        }
        Some(Self { text, url: format!("{HOST}/{owner}/{repository}"), rest })
    }

    /// The newest checks that can be had. If `is_offline`, only a copy from before will do.
    pub fn fetch(&self, cache: &Cache, is_offline: bool, cancel: &Cancel) -> Result<FetchedChecks> {
        let mut key = Key::new("fetched branches");
        key.add(&self.url);
        let mut fetched: Branches = cache.note(&key).unwrap_or_default();
        let mut failure = None;
        if !is_offline {
            match self.update(&mut fetched, cache, cancel) {
                Ok(()) => cache.write_note(&key, &fetched),
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                Err(error) => failure = Some(error),
            }
        }
        let copy = self.split(&fetched).and_then(|(branch, inner)| {
            Some((cache.get(CHECKOUTS, &self.key_of(&fetched[branch]))?, branch, inner))
        });
        let Some((entry, branch, inner)) = copy else {
            let cause = failure.unwrap_or_else(|| Error::new("they have not been fetched yet"));
            return Err(
                cause.about(format!("{} is no folder here, nor checks on GitHub", self.text))
            );
        };
        let checkout =
            cache.pin(entry).join(CHECKOUT_FOLDER).real_path().doing("read the checks")?;
        // A link in the repository must not lead to the user's own folders.
        let folder = checkout.join(inner).real_path().ok();
        let folder = folder.filter(|folder| folder.starts_with(&checkout) && folder.is_dir());
        let absent =
            || Error::new(format!("the branch {branch} of {} has no folder {inner}", self.url));
        let warning = failure.map(|error| format!("using the checks as last fetched: {error}"));
        Ok(FetchedChecks { folder: folder.ok_or_else(absent)?, warning })
    }

    /// Puts the tip of the slug's branch in the cache, and notes it in `fetched`.
    fn update(&self, fetched: &mut Branches, cache: &Cache, cancel: &Cancel) -> Result<()> {
        let listing = git(&["ls-remote", "--heads", &self.url], LISTING_TIMEOUT, cancel)?;
        let tips = listing.lines().filter_map(|line| line.split_once("\trefs/heads/"));
        let branches: Branches = tips.map(|(commit, name)| (name.into(), commit.into())).collect();
        let no_branch =
            || Error::new(format!("{} has no branch that {} begins with", self.url, self.rest));
        let (branch, _) = self.split(&branches).ok_or_else(no_branch)?;
        let clone = |folder: &Path| {
            let checkout = folder.join(CHECKOUT_FOLDER);
            let target = checkout.to_string_lossy();
            let arguments =
                ["clone", "--quiet", "--depth=1", "--branch", branch, &self.url, &target];
            git(&arguments, CLONE_TIMEOUT, cancel)?;
            // The empty folder still marks the repository's top.
            files::empty_folder(&checkout.join(".git")).doing("keep the checks")?;
            files::remove_links_leaving(&checkout).doing("keep the checks")
        };
        cache.get_or_make(CHECKOUTS, &self.key_of(&branches[branch]), clone)?;
        fetched.retain(|name, _| branches.contains_key(name));
        fetched.insert(branch.into(), branches[branch].clone());
        Ok(())
    }

    /// The branch and the folder.
    fn split(&self, branches: &Branches) -> Option<(&'a str, &'a str)> {
        let slashes = self.rest.match_indices('/');
        let mut splits = slashes.map(|(index, _)| (&self.rest[..index], &self.rest[index + 1..]));
        splits.find(|(branch, _)| branches.contains_key(*branch))
    }

    fn key_of(&self, commit: &str) -> String {
        Key::new("checkout").add(&self.url).add(commit).finish()
    }
}

fn git(arguments: &[&str], timeout: Duration, cancel: &Cancel) -> Result<String> {
    let missing =
        || Error::of_kind(ErrorKind::MissingToolchain, "fetching them needs git; install it");
    let mut command = Command::new(find_on_path("git").ok_or_else(missing)?);
    // GitHub asks for a password where a repository does not exist.
    command.args(arguments).env("GIT_TERMINAL_PROMPT", "0").current_dir("/");
    let output = run_tool(&mut command, b"", timeout, cancel)?;
    if !output.succeeded {
        let complaint = output.stderr.lines().next().unwrap_or_default();
        return Err(Error::new(format!("git says: {complaint}")));
    }
    Ok(output.stdout)
}

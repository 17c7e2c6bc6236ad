//! What to run.

use super::{Blob, FileEntry, FileSet, Policy};
use crate::cache::{Key, sha256};
use crate::error::{Context, Result};
use crate::model::Limits;
use crate::os::paths;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// The processes and threads that a program may have at once.
pub const MAX_TASKS: u64 = 256;

/// Stands for the working folder until a run starts. No real argument can hold a NUL byte.
const WORKSPACE_PLACEHOLDER: &str = "/\0workspace";

/// Everything that decides what a run does.
#[derive(Debug, Clone)]
pub struct Invocation {
    /// The program's full path, then its arguments.
    pub argv: Vec<OsString>,
    /// `NAME=value` entries. `HOME` and `TMPDIR` are the working folder unless given.
    pub env: Vec<OsString>,
    /// The program gets it as a file that it can seek in and map, but not change.
    pub stdin: Blob,
    /// Put in the working folder before the run.
    pub files_in: FileSet,
    /// Names of files and folders at the top of the working folder, to read back after the run.
    pub files_out: Vec<PathBuf>,
    /// Runs here in place of the working folder.
    pub current_folder: Option<PathBuf>,
    /// A folder on disk that other runs use too. It is bounded as the working folder is.
    pub shared_folder: Option<PathBuf>,
    /// Whether it may make terminals of its own, as `script` and `expect` do. That needs namespaces.
    pub opens_terminals: bool,
    pub limits: Limits,
    /// Bytes that it may use on top of the memory limit, because its runtime takes them.
    pub memory_allowance: u64,
    /// How long it may compute and sleep together. Waiting for a core does not count.
    pub wall: Duration,
    /// What it may touch outside the working folder.
    pub policy: Arc<Policy>,
}

impl Invocation {
    pub fn new(
        argv: Vec<OsString>,
        env: Vec<OsString>,
        policy: Arc<Policy>,
        limits: Limits,
    ) -> Self {
        Self {
            argv,
            env,
            stdin: Blob::default(),
            files_in: FileSet::default(),
            files_out: Vec::new(),
            current_folder: None,
            shared_folder: None,
            opens_terminals: false,
            limits,
            memory_allowance: 0,
            wall: limits.wall(),
            policy,
        }
    }

    /// Sets an environment variable, in place of any earlier value.
    pub fn set_env(&mut self, name: &str, value: impl AsRef<OsStr>) {
        let mut entry = OsString::from(format!("{name}="));
        self.env.retain(|other| !other.as_encoded_bytes().starts_with(entry.as_encoded_bytes()));
        entry.push(value);
        self.env.push(entry);
    }

    /// A cache key for the run's output. It covers the program's path but not its contents, so add
    /// the program's identity to it.
    pub fn digest(&self) -> Result<Key> {
        let hash = |blob: &Blob| sha256(blob.reader()).doing("read a program's input");
        let mut key = Key::new("invocation");
        for list in [&self.argv, &self.env] {
            key.add_bytes(&list.len().to_le_bytes());
            for item in list {
                key.add(item);
            }
        }
        key.add(hash(&self.stdin)?);
        for (name, entry) in self.files_in.entries() {
            match entry {
                FileEntry::Folder => key.add("folder"),
                FileEntry::Link(target) => key.add("link").add(target),
                FileEntry::File { contents, is_executable } => {
                    key.add(if *is_executable { "program" } else { "file" }).add(hash(contents)?)
                }
            };
            key.add(name);
        }
        for name in &self.files_out {
            key.add("out").add(name);
        }
        key.add(self.current_folder.as_deref().unwrap_or(Path::new("")));
        // Some runtimes are told the memory limit. The other limits can only end a run.
        key.add_bytes(&self.limits.memory.to_le_bytes());
        Ok(key)
    }
}

/// The full path of `name` in the working folder, for use in an invocation's arguments,
/// environment and current folder. The executor fills in the folder when the run starts.
pub fn in_workspace(name: impl AsRef<Path>) -> PathBuf {
    Path::new(WORKSPACE_PLACEHOLDER).join(name)
}

/// `text` with the real working folder in place of the placeholder.
pub(super) fn fill_in_workspace(text: &OsStr, workspace: &Path) -> OsString {
    let placeholder = WORKSPACE_PLACEHOLDER.as_bytes();
    let workspace = workspace.as_os_str().as_encoded_bytes();
    paths::from_bytes(replace(text.as_encoded_bytes(), placeholder, workspace))
}

pub(super) fn replace(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut replaced = Vec::with_capacity(bytes.len());
    let mut copied = 0;
    for start in memchr::memmem::find_iter(bytes, old) {
        replaced.extend(&bytes[copied..start]);
        replaced.extend(new);
        copied = start + old.len();
    }
    replaced.extend(&bytes[copied..]);
    replaced
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::{PolicyBuilder, Secrets};

    fn invocation() -> Invocation {
        let policy = PolicyBuilder::new(&Secrets::default()).finish();
        Invocation::new(vec!["/bin/a".into()], Vec::new(), policy, Limits::new(1, 64, 1))
    }

    #[test]
    fn every_difference_in_what_a_program_is_given_changes_the_digest() {
        let changes: [fn(&mut Invocation); 9] = [
            |_| {},
            |run| run.argv.push("A=1".into()),
            |run| run.set_env("A", "1"),
            |run| run.stdin = "1".into(),
            |run| run.files_in.add("in.txt", "1"),
            |run| run.files_in.add("in.txt", "2"),
            |run| run.files_in.add("data.txt", "1"),
            |run| run.files_out.push("in.txt".into()),
            |run| run.limits.memory *= 2,
        ];
        let digest_after = |change: &fn(&mut Invocation)| {
            let mut run = invocation();
            change(&mut run);
            run.digest().unwrap().finish()
        };
        let digests: std::collections::HashSet<_> = changes.iter().map(digest_after).collect();
        assert_eq!(digests.len(), changes.len());
        assert!(digests.contains(&invocation().digest().unwrap().finish()));
    }

    #[test]
    fn the_working_folder_is_filled_in_anywhere_in_an_argument() {
        let mut argument = OsString::from("-I");
        argument.push(in_workspace("out/"));
        assert_eq!(fill_in_workspace(&argument, Path::new("/box/work")), "-I/box/work/out/");
    }
}

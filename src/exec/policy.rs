//! The paths granted to one program. Everything else is denied.

use super::Secrets;
use crate::os::RealPath;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Where compilers and libraries live. A user's project may too, so secrets are cut out.
const SYSTEM_FOLDERS: &[&str] = if cfg!(target_os = "macos") {
    &["/usr", "/bin", "/sbin", "/nix/store", "/Library/Developer", "/Library/Java"]
} else {
    &["/usr", "/lib", "/lib64", "/bin", "/sbin", "/nix/store", "/gnu/store"]
};

const SYSTEM_READABLE: &[&str] = &[
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    /// See the names in a folder, but not their contents.
    List,
    Read,
    Write,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Grant {
    pub path: OsString,
    pub access: Access,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Policy {
    /// Lets a launcher reuse its ruleset. Equal paths would not do: a path may name a new file.
    pub(super) id: u64,
    pub(super) grants: Vec<Grant>,
}

impl Policy {
    /// Whether a program may read the file at `real_path`, in which no link is left.
    pub fn allows_reading(&self, real_path: &Path) -> bool {
        let covers =
            |grant: &Grant| grant.access != Access::List && real_path.starts_with(&grant.path);
        self.grants.iter().any(covers)
    }

    /// Whether reading is granted under exactly this path, which may be that of a link.
    pub fn names(&self, path: &Path) -> bool {
        self.grants.iter().any(|grant| grant.access != Access::List && path == grant.path)
    }
}

impl std::fmt::Display for Policy {
    /// Follows "allowed to".
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("use its working folder")?;
        for (access, verb) in
            [(Access::Write, "write"), (Access::Read, "read"), (Access::List, "list")]
        {
            let granted = self.grants.iter().filter(|grant| grant.access == access);
            let paths: Vec<_> = granted.map(|grant| grant.path.to_string_lossy()).collect();
            if !paths.is_empty() {
                write!(formatter, "; {verb} {}", paths.join(" "))?;
            }
        }
        Ok(())
    }
}

#[derive(Clone)]
pub struct PolicyBuilder<'a> {
    secrets: &'a Secrets,
    grants: Vec<Grant>,
}

impl<'a> PolicyBuilder<'a> {
    /// Starts from what every program needs.
    pub fn new(secrets: &'a Secrets) -> Self {
        let mut builder = Self { secrets, grants: Vec::new() };
        for folder in SYSTEM_FOLDERS {
            builder.read_except_secrets(Path::new(folder));
        }
        for path in SYSTEM_READABLE {
            builder.grant(Path::new(path), Access::Read);
        }
        builder.grant(Path::new("/dev/null"), Access::Write);
        builder
    }

    /// Grants a file, or everything beneath a folder, secrets included.
    pub fn read(&mut self, path: &Path) {
        self.grant(path, Access::Read);
    }

    /// Grants the names in a folder and beneath it, but no file's contents.
    pub fn list(&mut self, folder: &Path) {
        self.grant(folder, Access::List);
    }

    pub fn write(&mut self, path: &Path) {
        self.grant(path, Access::Write);
    }

    /// Grants all that `other` does.
    pub fn include(&mut self, other: &Policy) {
        self.grants.extend(other.grants.iter().cloned());
    }

    fn grant(&mut self, path: &Path, access: Access) {
        self.grants.push(Grant { path: path.into(), access });
    }

    /// Grants a file or folder. A grant can have no exceptions, so a folder that holds a secret is
    /// granted entry by entry.
    pub fn read_except_secrets(&mut self, path: &Path) {
        if let Ok(real) = path.real_path() {
            self.carve(&real);
        }
    }

    fn carve(&mut self, real: &Path) {
        if !self.secrets.lie_under(real) {
            return self.grant(real, Access::Read);
        }
        if self.secrets.contains(real) {
            return;
        }
        self.grant(real, Access::List);
        for entry in real.read_dir().into_iter().flatten().flatten() {
            // A link's target is readable only if it is granted in its own right.
            if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                self.carve(&entry.path());
            }
        }
    }

    pub fn finish(self) -> Arc<Policy> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Arc::new(Policy { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), grants: self.grants })
    }
}

//! What a program may touch, and how much of that the kernel lets the judge enforce.

use crate::exec::linux::landlock::Abi;
use crate::model::Protection;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SandboxMode {
    /// Uses what the kernel allows, and warns once of what is missing.
    #[default]
    Auto,
    /// Refuses to run with less than every protection.
    Require,
    Off,
}

/// The kernel features that a launcher found working, by trying them.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Features {
    pub landlock: Option<Abi>,
    pub seccomp: bool,
    pub namespaces: bool,
}

impl Features {
    pub fn protections(self) -> Vec<Protection> {
        let enforced = |protection: &Protection| self.enforces(*protection);
        Protection::ALL.into_iter().filter(enforced).collect()
    }

    fn enforces(self, protection: Protection) -> bool {
        let landlock = self.landlock.is_some();
        match protection {
            // Landlock leaves a file's mode and times open; either of the others closes that.
            Protection::Files => landlock && (self.namespaces || self.seccomp),
            Protection::Network => self.seccomp,
            Protection::Processes => self.namespaces || (self.seccomp && landlock),
        }
    }

    /// The protections that are missing and why, if any is.
    pub fn shortfall(self) -> Option<String> {
        let missing = Protection::ALL.into_iter().filter(|p| !self.enforces(*p));
        let missing: Vec<&str> = missing.map(Protection::name).collect();
        let features = [
            (self.landlock.is_some(), "Landlock"),
            (self.seccomp, "seccomp"),
            (self.namespaces, "namespaces"),
        ];
        let absent = features.into_iter().filter(|(works, _)| !works);
        let absent: Vec<&str> = absent.map(|(_, name)| name).collect();
        (!missing.is_empty()).then(|| {
            let (missing, absent) = (missing.join(", "), absent.join(", "));
            format!("no isolation of {missing}: this system does not allow {absent}")
        })
    }
}

/// Advice for a program whose complaint, `text`, looks like the sandbox's doing.
pub fn denial_hint(text: &str) -> Option<&'static str> {
    let says = |markers: &[&str]| markers.iter().any(|marker| text.contains(marker));
    if says(&["Read-only file system", "EROFS"]) {
        return Some("the sandbox lets a program write only in its working folder");
    }
    says(&["Permission denied", "permission denied", "EACCES", "AccessDenied", "ModuleNotFoundError", "MODULE_NOT_FOUND"])
        .then_some("if the sandbox hid a file that the program needs, add its folder to `readable` in judge.toml")
}

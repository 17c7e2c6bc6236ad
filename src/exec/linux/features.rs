//! The kernel features that a launcher found working, and the protections that they give.

use super::landlock::Abi;
use crate::exec::{Backend, Capabilities};
use crate::model::Protection;

#[derive(Debug, Clone, Copy, Default)]
pub struct Features {
    pub landlock: Option<Abi>,
    pub seccomp: bool,
    pub namespaces: bool,
}

impl Features {
    pub fn capabilities(self) -> Capabilities {
        let (protections, missing): (Vec<_>, Vec<_>) =
            Protection::ALL.into_iter().partition(|protection| self.enforces(*protection));
        let mut mechanisms = Vec::new();
        let mut absent = Vec::new();
        match self.landlock {
            Some(Abi(version)) => mechanisms.push(format!("Landlock {version}")),
            None => absent.push("Landlock"),
        }
        for (works, name) in [(self.seccomp, "seccomp"), (self.namespaces, "namespaces")] {
            if works {
                mechanisms.push(name.to_owned());
            } else {
                absent.push(name);
            }
        }
        let mut shortfall = None;
        if !missing.is_empty() {
            let missing = missing.into_iter().map(Protection::name).collect::<Vec<_>>().join(", ");
            let absent = absent.join(", ");
            shortfall =
                Some(format!("no isolation of {missing}: this system does not allow {absent}"));
        }
        Capabilities {
            backend: Backend::Linux,
            protections,
            mechanisms,
            shortfall,
            caveats: Vec::new(),
        }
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
}

//! How much isolation the user asks for, and how much this machine gives.

use crate::error::{Error, Result};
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

/// What the executor found to work, by trying it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capabilities {
    pub backend: Backend,
    pub protections: Vec<Protection>,
    /// The names of the system's features that enforce them.
    pub mechanisms: Vec<String>,
    /// The protections that are missing and why, if any is.
    pub shortfall: Option<String>,
    /// A warning for each figure that the system does not measure as it should.
    pub caveats: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    Linux,
    /// For macOS. It uses little more than POSIX.
    Portable,
    Windows,
}

impl Backend {
    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Portable => "portable",
            Self::Windows => "windows",
        }
    }
}

impl Capabilities {
    /// An error if `mode` asks for more than these.
    pub(super) fn satisfy(&self, mode: SandboxMode) -> Result<()> {
        match (mode, &self.shortfall) {
            (SandboxMode::Require, Some(shortfall)) => {
                Err(Error::new(format!("{shortfall}; `--sandbox auto` runs without it")))
            }
            _ => Ok(()),
        }
    }
}

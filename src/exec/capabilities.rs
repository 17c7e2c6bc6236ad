//! How much isolation the user asks for, and how much this machine gives.

use crate::model::Protection;
use serde::Deserialize;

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
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Capabilities {
    pub protections: Vec<Protection>,
    /// The names of the system's features that enforce them.
    pub mechanisms: Vec<String>,
    /// The protections that are missing and why, if any is.
    pub shortfall: Option<String>,
}

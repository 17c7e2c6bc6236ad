//! A learner's folder for a problem that is kept elsewhere: its problem.toml says `based_on`.

use super::native::MARKER;
use super::{Bundle, Loader};
use crate::error::{Context, Error, Result};
use crate::model::Problem;
use crate::text::read_toml;
use std::path::Path;

impl Loader<'_> {
    /// A bundled problem, whatever the current folder holds.
    pub fn bundled_named(&self, name: &str) -> Result<Option<Problem>> {
        Bundle::named(name).map(|bundle| self.bundle(bundle)).transpose()
    }

    /// `own`, judged by the rules of `reference`: a bundled problem's name, or a path from its folder.
    pub(super) fn base(&self, own: Problem, reference: &Path) -> Result<Problem> {
        let base = match self.bundled_named(&reference.to_string_lossy())? {
            Some(bundled) => bundled,
            None => {
                let path = own.root.join(reference);
                let path = path.canonicalize().at(&path)?;
                refuse_chain(&path)?;
                self.load(&path)?
            }
        };
        Ok(Problem {
            name: base.name.clone(),
            about: base.about.clone(),
            settings: own.settings.over(&base.settings),
            base: Some(Box::new(base)),
            ..own
        })
    }
}

/// A chain of folders could be a loop.
fn refuse_chain(base: &Path) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Link {
        based_on: Option<String>,
    }
    let marker = if base.ends_with(MARKER) { base.to_owned() } else { base.join(MARKER) };
    match marker.is_file() && read_toml::<Link>(&marker)?.based_on.is_some() {
        true => Err(Error::at(base, "is itself based on another problem; name that one")),
        false => Ok(()),
    }
}

//! A learner's folder for a problem that is kept elsewhere: its problem.toml says `based_on`.

use super::boundary::Boundary;
use super::native::MARKER;
use super::pairs::Depth;
use super::{Bundle, Loader};
use crate::error::{Context, Error, Result};
use crate::model::{Case, Problem};
use crate::os::RealPath;
use crate::text::read_toml;
use std::path::Path;

impl Loader<'_> {
    /// A bundled problem, whatever the current folder holds.
    pub fn bundled_named(&self, name: &str) -> Result<Option<Problem>> {
        Bundle::named(name).map(|bundle| self.bundle(bundle)).transpose()
    }

    /// `own`, judged by the rules of `reference`: a bundled problem's name, or a path from its folder.
    pub(super) fn base(
        &self,
        mut own: Problem,
        reference: &Path,
        boundary: Boundary,
    ) -> Result<Problem> {
        let marker = own.root.join(MARKER);
        let base = match self.bundled_named(&reference.to_string_lossy())? {
            Some(bundled) => bundled,
            None => {
                boundary.check(&marker, "based_on", reference)?;
                self.base_at(&own.root.join(reference), boundary)
                    .map_err(|error| error.about(marker.display()))?
            }
        };
        own.cases.iter_mut().for_each(|case| inherit_case_options(case, &base));
        Ok(Problem {
            name: base.name.clone(),
            about: base.about.clone(),
            settings: own.settings.over(&base.settings),
            base: Some(Box::new(base)),
            ..own
        })
    }

    fn base_at(&self, path: &Path, boundary: Boundary) -> Result<Problem> {
        // A path into a zip file has no real form.
        let path = path.real_path().or_else(|_| std::path::absolute(path)).at(path)?;
        refuse_chain(&path)?;
        match boundary {
            Boundary::None => self.load(&path),
            Boundary::Zip(_) => self.folder_within(&path, Depth::Nested, boundary),
        }
    }
}

/// A package may set a tolerance or a checker's arguments group by group. `sample-N` takes those of
/// the sample that it copies, and any other case those of the first.
fn inherit_case_options(case: &mut Case, base: &Problem) {
    let number = case.name.strip_prefix("sample-").and_then(|text| text.parse::<usize>().ok());
    let mut samples = base.cases.iter().filter(|case| case.is_sample);
    let copied = number.and_then(|number| samples.nth(number.checked_sub(1)?));
    case.case_options = copied.or(base.cases.first()).and_then(|model| model.case_options.clone());
}

/// A chain of folders could be a loop.
fn refuse_chain(base: &Path) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Link {
        based_on: Option<String>,
    }
    let marker = if base.ends_with(MARKER) { base.to_owned() } else { base.join(MARKER) };
    if marker.is_file() && read_toml::<Link>(&marker)?.based_on.is_some() {
        Err(Error::at(base, "is itself based on another problem; name that one"))
    } else {
        Ok(())
    }
}

//! Turns a path or a name into a `Problem`. Loading runs nothing.

mod boundary;
mod bundled;
mod cms;
mod discover;
mod dmoj;
mod folder_cases;
mod generated;
mod hydro;
mod icpc;
mod keys;
pub mod kit;
mod library_checker;
mod list;
mod native;
mod package;
mod pairs;
mod polygon;
pub mod saved;
mod started;
mod subtasks;

pub use bundled::{BUNDLES, Bundle};
pub use discover::own_case_folder;
pub use folder_cases::is_named_for_cases;
pub use list::{COLLECTION, ListedProblem};

use crate::error::{Context, Error, Result};
use crate::host::Host;
use crate::model::Problem;
use crate::os::RealPath;
use crate::text::natural_order;
use boundary::Boundary;
use pairs::Depth;
use std::path::{Path, PathBuf};

type Recognise = fn(&Path) -> bool;
type Load = fn(&Loader, &Path, Boundary) -> Result<Problem>;

/// Other tools' formats. A problem.toml comes before them all.
const PACKAGES: [(Recognise, Load); 6] = [
    // Those without a boundary name only files beneath their own folder.
    (icpc::is_package, |loader, root, _| icpc::load(loader, root)),
    (polygon::is_package, |loader, root, _| polygon::load(loader, root)),
    (library_checker::is_package, |_, root, boundary| library_checker::load(root, boundary)),
    (cms::is_package, |loader, root, _| cms::load(loader, root)),
    (dmoj::is_package, |loader, root, _| dmoj::load(loader, root)),
    (hydro::is_package, |loader, root, _| hydro::load(loader, root)),
];
const MARKERS: [&str; 7] = [
    native::MARKER,
    "problem.yaml",
    "problem.xml",
    "info.toml",
    cms::MARKER,
    dmoj::MARKER,
    hydro::MARKER,
];

pub struct Loader<'a>(pub &'a Host);

impl Loader<'_> {
    /// `reference` is a path, or the name of a problem under ./problems or of a bundled one.
    pub fn load(&self, reference: &Path) -> Result<Problem> {
        let bundle = reference.to_str().and_then(Bundle::named);
        if reference.is_dir() {
            let problem = self.folder(reference, Depth::Nested)?;
            if !is_problem(reference) {
                package::refuse_collection(reference, &problem)?;
            }
            // A student's folder may well be named after the problem.
            if bundle.is_none() || is_problem(reference) || !problem.cases.is_empty() {
                return Ok(problem);
            }
        }
        if let Some(problem) = self.zipped(reference) {
            return problem;
        }
        let collected = Path::new("problems").join(reference);
        if reference.is_relative() && is_problem(&collected) {
            return self.folder(&collected, Depth::Loose);
        }
        match (bundle, reference.metadata().at(reference)) {
            (Some(bundle), _) => self.bundle(bundle),
            (None, Ok(_)) if MARKERS.iter().any(|marker| reference.ends_with(marker)) => {
                self.folder(reference.parent().unwrap_or(reference), Depth::Loose)
            }
            (None, Ok(_)) => Err(Error::at(
                reference,
                "is a file; a problem is a folder of cases, or a zip file",
            )),
            (None, Err(error)) if reference.iter().count() > 1 => Err(error),
            (None, Err(error)) => {
                let names: Vec<&str> = BUNDLES.iter().map(|bundle| bundle.name).collect();
                Err(Error::new(format!(
                    "{error}, nor is it a bundled problem ({})",
                    names.join(", ")
                )))
            }
        }
    }

    /// The empty path is the current folder.
    fn folder(&self, root: &Path, loose: Depth) -> Result<Problem> {
        self.folder_within(root, loose, Boundary::None)
    }

    fn folder_within(&self, root: &Path, loose: Depth, boundary: Boundary) -> Result<Problem> {
        match PACKAGES.iter().find(|(is_package, _)| is_package(root)) {
            Some((_, load)) if !is_native(root) => load(self, root, boundary),
            _ => native::load(self, root, loose, boundary),
        }
    }

    fn bundle(&self, bundle: &Bundle) -> Result<Problem> {
        let problem = self.folder(&bundle.unpack(&self.0.cache)?, Depth::Loose)?;
        Ok(Problem { is_bundled: true, ..problem })
    }

    fn is_source(&self, path: &Path) -> bool {
        self.0.languages.of_path(path).is_some() && path.is_file()
    }
}

/// Whether `folder` has a problem's marker file.
pub fn is_problem(folder: &Path) -> bool {
    is_native(folder) || PACKAGES.iter().any(|(is_package, _)| is_package(folder))
}

fn is_native(folder: &Path) -> bool {
    folder.join(native::MARKER).symlink_metadata().is_ok()
}

/// What is in `folder` and not hidden, in natural order.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = Path::new(".").join(folder).read_dir().at(folder)?;
    let mut names =
        listing.map(|entry| Ok(entry.at(folder)?.file_name())).collect::<Result<Vec<_>>>()?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(names.iter().map(|name| folder.join(name)).collect())
}

fn name_of(root: &Path) -> String {
    let real = || Path::new(".").join(root).real_path().ok()?.file_name().map(ToOwned::to_owned);
    let name = root.file_name().map(ToOwned::to_owned).or_else(real);
    name.map_or("/".into(), |name| name.to_string_lossy().into_owned())
}

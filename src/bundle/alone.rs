//! Puts a bundle where a site would: in a folder of its own, with no library in reach.

use super::Bundle;
use crate::build::{cargo, includes};
use crate::cache::{Entry, Key};
use crate::error::Result;
use crate::host::Host;
use crate::language::{Argv, Layer, Row};
use std::path::{Path, PathBuf};

/// The cache keeps the file while this is held.
pub struct StoredBundle {
    pub path: PathBuf,
    _entry: Entry,
}

/// The file has the solution's name, which Java and the sites' own tools go by.
pub fn store(host: &Host, bundle: &Bundle) -> Result<StoredBundle> {
    let name = Path::new("src").join(bundle.source.file_name().unwrap_or_default());
    let mut files = vec![(name.clone(), bundle.text.clone())];
    if name.extension().is_some_and(|extension| extension == "rs") {
        files.extend(cargo::published_part(&bundle.source));
    }
    let mut key = Key::new("bundle");
    for (path, contents) in &files {
        key.add(path).add_bytes(contents);
    }
    let cache = &host.cache;
    let entry = cache.get_or_make("bundle", &key.finish(), |folder| {
        cache.writing(std::fs::create_dir(folder.join("src")))?;
        let write = |(path, contents): &(PathBuf, Vec<u8>)| {
            cache.writing(std::fs::write(folder.join(path), contents))
        };
        files.iter().try_for_each(write)
    })?;
    Ok(StoredBundle { path: entry.path().join(name), _entry: entry })
}

/// `host`, but with none of the user's libraries or macros in the bundle's language.
pub fn bare_host(host: &Host, bundle: &Bundle) -> Result<Host> {
    let language = host.languages.named(&bundle.language)?;
    let mut row = Row { path_variables: Some(Vec::new()), ..Row::default() };
    if language.has_headers() {
        row.flags = Some(Argv(includes::without_own_set_up(&language.flags)));
        row.extra_flags = Some(Argv(includes::without_own_set_up(&language.extra_flags)));
    }
    let mut config = host.config.clone();
    config.include.clear();
    // The file is built once, so a header made for it would never be used.
    config.precompile = false;
    config.explain = false;
    let rows = [(language.id.clone(), row)].into();
    config.layers.push(Layer { file: PathBuf::new(), rows });
    Host::new(config)
}

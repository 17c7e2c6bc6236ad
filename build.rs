//! Embeds problems/ in the library, so that an installed judge has the problems too.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=problems");
    let mut table = String::from("&[");
    for folder in sorted_entries(&env::current_dir()?.join("problems"))? {
        if !folder.join("problem.toml").is_file() {
            continue;
        }
        let mut hasher = DefaultHasher::new();
        let mut files = String::new();
        for path in files_under(&folder)? {
            let name = path.strip_prefix(&folder).map_err(io::Error::other)?;
            (name, fs::read(&path)?).hash(&mut hasher);
            let _ = write!(files, "({name:?}, include_bytes!({path:?})),");
        }
        let (name, digest) = (folder.file_name().unwrap_or_default(), hasher.finish());
        let _ = write!(
            table,
            "Bundle {{ name: {name:?}, digest: \"{digest:016x}\", files: &[{files}] }},"
        );
    }
    let output = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(output.join("bundles.rs"), table + "]")
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] != b'.'));
    paths.sort();
    Ok(paths)
}

fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in sorted_entries(folder)? {
        match path.is_dir() {
            true => files.extend(files_under(&path)?),
            false => files.push(path),
        }
    }
    Ok(files)
}

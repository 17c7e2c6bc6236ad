//! Unpacks zip files, within limits, and packs them.

use crate::error::{Context, Error, Result};
use crate::os::files::is_executable;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// Folders within folders.
const MAX_DEPTH: usize = 32;
const LONGEST_LINK: u64 = 4096;
/// Where macOS keeps its notes on the other entries.
const RESOURCE_FORKS: &str = "__MACOSX";

#[derive(Debug, Clone, Copy)]
pub struct UnpackLimits {
    /// Of all files together, counted as they are written.
    pub bytes: u64,
    pub entries: usize,
}

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
        && path.is_file()
}

/// Fills `target`, an empty or missing folder. After an error it may hold some of the files.
pub fn unpack(zip: &Path, target: &Path, limits: UnpackLimits) -> Result<()> {
    let file = BufReader::new(File::open(zip).at(zip)?);
    let mut archive = ZipArchive::new(file)
        .map_err(|error| Error::at(zip, format!("is not a readable zip file ({error})")))?;
    if archive.len() > limits.entries {
        return Err(Error::at(zip, format!("has more than the limit of {} files", limits.entries)));
    }
    let too_large =
        || Error::at(zip, format!("unpacks to more than the limit of {} MiB", limits.bytes >> 20));
    if archive.decompressed_size().is_some_and(|declared| declared > limits.bytes.into()) {
        return Err(too_large());
    }
    fs::create_dir_all(target).at(target)?;
    let mut room = limits.bytes;
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(|error| Error::at(zip, error))?;
        let name = entry.name().map_err(|error| Error::at(zip, error))?.into_owned();
        let inner = relative_path(&name).map_err(|cause| Error::at(zip, cause))?;
        if inner.as_os_str().is_empty() || inner.starts_with(RESOURCE_FORKS) {
            continue;
        }
        let path = target.join(&inner);
        let shown = zip.join(&inner);
        if entry.is_dir() {
            fs::create_dir_all(&path).at(&shown)?;
            continue;
        }
        fs::create_dir_all(path.with_file_name("")).at(&shown)?;
        if entry.is_symlink() {
            let mut destination = String::new();
            entry.take(LONGEST_LINK).read_to_string(&mut destination).at(&shown)?;
            links.push((inner, destination));
            continue;
        }
        let is_program = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let mode = if is_program { 0o755 } else { 0o644 };
        let file = File::options().write(true).create_new(true).mode(mode).open(&path);
        let written = io::copy(&mut (&mut entry).take(room + 1), &mut file.at(&shown)?);
        room = room.checked_sub(written.at(&shown)?).ok_or_else(too_large)?;
    }
    make_links(zip, target, &links)
}

/// Makes `zip` of what is in `folder`, keeping run bits.
pub fn pack(folder: &Path, zip: &Path) -> Result<()> {
    let write = || {
        let mut writer = ZipWriter::new(io::BufWriter::new(File::create_new(zip)?));
        let mut pending = vec![PathBuf::new()];
        while let Some(inner) = pending.pop() {
            let path = folder.join(&inner);
            let name = inner.to_string_lossy();
            if path.is_dir() {
                let names = path.read_dir()?.map(|entry| Ok(inner.join(entry?.file_name())));
                let mut names = names.collect::<io::Result<Vec<_>>>()?;
                names.sort();
                pending.extend(names.into_iter().rev());
                continue;
            }
            let mode = if is_executable(&path) { 0o755 } else { 0o644 };
            writer.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            io::copy(&mut File::open(path)?, &mut writer)?;
        }
        writer.finish()?.flush()
    };
    write().doing("write the zip file")
}

/// Windows tools may separate folders with a backslash.
fn relative_path(name: &str) -> std::result::Result<PathBuf, String> {
    let parts: Vec<&str> =
        name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if name.starts_with(['/', '\\']) || parts.contains(&"..") {
        return Err(format!("the entry {name:?} lies outside the archive"));
    }
    if parts.len() > MAX_DEPTH {
        return Err(format!("has folders nested deeper than the limit of {MAX_DEPTH}"));
    }
    Ok(parts.iter().collect())
}

/// Links come last, so nothing is written through one. They stay only if all lead to a place inside.
fn make_links(zip: &Path, target: &Path, links: &[(PathBuf, String)]) -> Result<()> {
    let root = target.canonicalize().at(target)?;
    let mut made = Vec::new();
    let mut make_and_check = || {
        for (inner, destination) in links {
            std::os::unix::fs::symlink(destination, root.join(inner)).at(&zip.join(inner))?;
            made.push(root.join(inner));
        }
        let leaves = |(inner, destination): &&(PathBuf, String)| {
            Path::new(destination).is_absolute()
                || !root.join(inner).canonicalize().is_ok_and(|real| real.starts_with(&root))
        };
        links.iter().find(leaves).map_or(Ok(()), |(inner, destination)| {
            let cause = format!("is a link to {destination}, which is not in the archive");
            Err(Error::at(&zip.join(inner), cause))
        })
    };
    make_and_check().inspect_err(|_| made.iter().for_each(|link| drop(fs::remove_file(link))))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOMY: UnpackLimits = UnpackLimits { bytes: 1 << 20, entries: 10 };

    /// Contents that start with `->` make a link.
    fn unpacked(entries: &[(&str, &str)], limits: UnpackLimits) -> (tempfile::TempDir, Result<()>) {
        let folder = tempfile::tempdir().unwrap();
        let zip = folder.path().join("a.zip");
        let mut writer = ZipWriter::new(File::create(&zip).unwrap());
        for (name, contents) in entries {
            let options = SimpleFileOptions::default();
            match contents.strip_prefix("->") {
                Some(destination) => writer.add_symlink(*name, destination, options).unwrap(),
                None => {
                    writer.start_file(*name, options).unwrap();
                    writer.write_all(contents.as_bytes()).unwrap();
                }
            }
        }
        writer.finish().unwrap();
        let result = unpack(&zip, &folder.path().join("out"), limits);
        (folder, result)
    }

    fn refusal(entries: &[(&str, &str)], limits: UnpackLimits) -> String {
        let (folder, result) = unpacked(entries, limits);
        assert!(!folder.path().join("x").exists());
        assert!(!folder.path().join("out/link").is_symlink());
        result.unwrap_err().to_string()
    }

    #[test]
    fn files_and_inner_links_are_unpacked() {
        let entries = [("b/link", "->../a/1.in"), ("a\\1.in", "7"), ("__MACOSX/a", "")];
        let (folder, result) = unpacked(&entries, ROOMY);
        result.unwrap();
        assert_eq!(fs::read(folder.path().join("out/b/link")).unwrap(), b"7");
        assert!(!folder.path().join("out/__MACOSX").exists());
    }

    #[test]
    fn nothing_leads_outside() {
        assert!(refusal(&[("../x", "")], ROOMY).contains("outside the archive"));
        assert!(refusal(&[("link", "->../a.zip")], ROOMY).contains("not in the archive"));
        assert!(refusal(&[("here", "->."), ("link", "->here/..")], ROOMY).contains("not in the"));
        assert!(refusal(&[("link", "->.."), ("link/x", "")], ROOMY).contains("a.zip/link"));
    }

    #[test]
    fn limits_are_named() {
        let half = "0".repeat(600_000);
        assert!(refusal(&[("a", &half), ("b", &half)], ROOMY).contains("limit of 1 MiB"));
        let few = UnpackLimits { entries: 1, ..ROOMY };
        assert!(refusal(&[("a", ""), ("b", "")], few).contains("limit of 1 files"));
        assert!(refusal(&[(&["a"; 33].join("/"), "")], ROOMY).contains("limit of 32"));
    }
}

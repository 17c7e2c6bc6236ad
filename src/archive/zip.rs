//! Zip files.

use super::{FileFacts, UnpackLimits, Unpacker, relative_path};
use crate::error::{Context, Error, Result};
use crate::os::RealPath;
use crate::os::files::{is_executable, make_link};
use crate::os::with_slashes;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const LONGEST_LINK: u64 = 4096;
/// Where macOS keeps its notes on the other entries.
const RESOURCE_FORKS: &str = "__MACOSX";

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
        && path.is_file()
}

fn open(zip: &Path) -> Result<ZipArchive<BufReader<File>>> {
    ZipArchive::new(BufReader::new(File::open(zip).at(zip)?))
        .map_err(|error| Error::at(zip, format!("is not a readable zip file ({error})")))
}

pub fn names(zip: &Path) -> Result<Vec<PathBuf>> {
    names_in(zip, &open(zip)?)
}

fn names_in(zip: &Path, archive: &ZipArchive<BufReader<File>>) -> Result<Vec<PathBuf>> {
    let names = archive.file_names().map(|name| name.map_err(|error| Error::at(zip, error)));
    names.map(|name| relative_path(zip, &name?)).collect()
}

pub fn unpack(unpacker: &mut Unpacker, is_wanted: &dyn Fn(&Path) -> bool) -> Result<()> {
    let zip = unpacker.archive;
    let mut archive = open(zip)?;
    let mut wanted: Vec<_> = names_in(zip, &archive)?.into_iter().enumerate().collect();
    wanted.retain(|(_, inner)| is_wanted(inner));
    unpacker.check_count(wanted.len())?;
    if wanted.len() == archive.len() {
        let declared = archive.decompressed_size().unwrap_or_default();
        unpacker.check_size(declared.try_into().unwrap_or(u64::MAX))?;
    }
    let mut links = Vec::new();
    for (index, inner) in wanted {
        if inner.as_os_str().is_empty() || inner.starts_with(RESOURCE_FORKS) {
            continue;
        }
        let entry = archive.by_index(index).map_err(|error| Error::at(zip, error))?;
        if entry.is_dir() {
            unpacker.add_folder(&inner)?;
        } else if entry.is_symlink() {
            unpacker.add_folder(&inner.with_file_name(""))?;
            let mut destination = String::new();
            entry.take(LONGEST_LINK).read_to_string(&mut destination).at(&zip.join(&inner))?;
            links.push((inner, destination));
        } else {
            let facts = FileFacts {
                size: entry.size(),
                is_program: entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0),
                modified: entry
                    .last_modified()
                    .filter(|_| unpacker.keeps_times)
                    .and_then(system_time),
            };
            unpacker.add_file(&inner, entry, &facts)?;
        }
    }
    make_links(zip, unpacker.target, &links)
}

/// A zip gives no time zone, so the user's is taken.
fn system_time(time: zip::DateTime) -> Option<SystemTime> {
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()]
            .map(|part| part as i8);
    let local =
        jiff::civil::DateTime::new(time.year() as i16, month, day, hour, minute, second, 0).ok()?;
    let moment = jiff::tz::TimeZone::system().to_timestamp(local).ok()?;
    Some(SystemTime::UNIX_EPOCH + Duration::from_millis(moment.as_millisecond().try_into().ok()?))
}

/// Makes `zip` of what is in `folder`, keeping run bits.
pub fn pack(folder: &Path, zip: &Path) -> Result<()> {
    let mut builder = ZipBuilder::new(io::BufWriter::new(File::create_new(zip).doing(WRITING)?));
    let mut pending = vec![PathBuf::new()];
    while let Some(inner) = pending.pop() {
        let path = folder.join(&inner);
        if path.is_dir() {
            let names =
                path.read_dir().doing(WRITING)?.map(|entry| Ok(inner.join(entry?.file_name())));
            let mut names = names.collect::<io::Result<Vec<_>>>().doing(WRITING)?;
            names.sort();
            pending.extend(names.into_iter().rev());
            continue;
        }
        builder.add(
            &with_slashes(&inner),
            File::open(&path).doing(WRITING)?,
            is_executable(&path),
        )?;
    }
    builder.finish().map(drop)
}

const WRITING: &str = "write the zip file";

/// Writes a zip file, one entry after another.
pub struct ZipBuilder<W: Write + Seek>(ZipWriter<W>);

impl<W: Write + Seek> ZipBuilder<W> {
    pub fn new(target: W) -> Self {
        Self(ZipWriter::new(target))
    }

    pub fn add(&mut self, name: &str, mut contents: impl Read, is_program: bool) -> Result<()> {
        let mode = if is_program { 0o755 } else { 0o644 };
        self.0
            .start_file(name, SimpleFileOptions::default().unix_permissions(mode))
            .doing(WRITING)?;
        io::copy(&mut contents, &mut self.0).map(drop).doing(WRITING)
    }

    pub fn finish(self) -> Result<W> {
        let mut target = self.0.finish().doing(WRITING)?;
        target.flush().doing(WRITING)?;
        Ok(target)
    }
}

/// The files of a zip that is held in memory, by their relative paths. `None` if it is past `limits`.
pub fn files_in_zip(
    bytes: &[u8],
    limits: UnpackLimits,
) -> Result<Option<BTreeMap<String, Vec<u8>>>> {
    let label = Path::new("the zip file");
    let mut archive = ZipArchive::new(io::Cursor::new(bytes)).at(label)?;
    if archive.len() > limits.entries {
        return Ok(None);
    }
    let mut files = BTreeMap::new();
    let mut room = limits.bytes;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).at(label)?;
        let name = relative_path(label, &entry.name().at(label)?)?;
        if !entry.is_file() || name.starts_with("__MACOSX") {
            continue;
        }
        let mut contents = Vec::new();
        // The declared size may be false.
        let size = entry.take(room + 1).read_to_end(&mut contents).at(label)?;
        let Some(left) = room.checked_sub(size as u64) else { return Ok(None) };
        room = left;
        files.insert(with_slashes(&name), contents);
    }
    Ok(Some(files))
}

/// Links come last, so nothing is written through one. They stay only if all lead to a place inside.
fn make_links(zip: &Path, target: &Path, links: &[(PathBuf, String)]) -> Result<()> {
    let root = target.real_path().at(target)?;
    let mut made = Vec::new();
    let mut make_and_check = || {
        for (inner, destination) in links {
            make_link(destination.as_ref(), &root.join(inner)).at(&zip.join(inner))?;
            made.push(root.join(inner));
        }
        let leaves = |(inner, destination): &&(PathBuf, String)| {
            Path::new(destination).is_absolute()
                || !root.join(inner).real_path().is_ok_and(|real| real.starts_with(&root))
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
    use crate::archive::unpack;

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

//! A case's input or answer, opened for a trial.

use crate::error::{Context, Error, Result};
use crate::exec::{Launcher, Stdin};
use crate::model::Data;
use crate::os::files;
use crate::text::{clean_reader, is_clean};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file up to this size is read once, whole.
const SMALL: u64 = 256 << 10;

pub struct CaseFile {
    content: Content,
    /// Whether a file saved on Windows is to act like a clean one.
    cleans: bool,
    path: Option<PathBuf>,
    pub size: u64,
}

enum Content {
    Bytes(Arc<[u8]>),
    File(File),
}

impl CaseFile {
    pub fn open(data: &Data, cleans: bool) -> Result<Self> {
        let path = match data {
            Data::File(path) => path,
            Data::Bytes(bytes) => return Ok(Self::of_bytes(bytes.clone(), cleans, None)),
            Data::Generated(_) => {
                return Err(Error::new("a case was used before it was generated"));
            }
        };
        // Opening a pipe would otherwise wait for a writer.
        let mut file =
            File::options().read(true).custom_flags(files::NONBLOCKING).open(path).at(path)?;
        let metadata = file.metadata().at(path)?;
        if !metadata.is_file() {
            return Err(Error::at(path, "is not a plain file"));
        }
        if metadata.len() > SMALL {
            return Ok(Self {
                content: Content::File(file),
                cleans,
                path: Some(path.clone()),
                size: metadata.len(),
            });
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        (&mut file).take(SMALL).read_to_end(&mut bytes).at(path)?;
        Ok(Self::of_bytes(bytes.into(), cleans, Some(path.clone())))
    }

    pub(super) fn of_file(file: File) -> io::Result<Self> {
        Ok(Self {
            size: file.metadata()?.len(),
            content: Content::File(file),
            cleans: false,
            path: None,
        })
    }

    fn of_bytes(bytes: Arc<[u8]>, cleans: bool, path: Option<PathBuf>) -> Self {
        let cleans = cleans && !is_clean(&bytes[..]).unwrap_or(false);
        Self { size: bytes.len() as u64, content: Content::Bytes(bytes), cleans, path }
    }

    pub fn empty() -> Self {
        Self::of_bytes(Arc::default(), false, None)
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Reads from the start.
    pub fn reader(&self) -> Box<dyn Read + '_> {
        let raw: Box<dyn Read> = match &self.content {
            Content::Bytes(bytes) => Box::new(&bytes[..]),
            Content::File(file) => Box::new(files::read_from_start(file)),
        };
        if self.cleans { Box::new(clean_reader(raw)) } else { raw }
    }

    /// This as a program's standard input: a file that it can seek in and map, but not change.
    pub fn stdin(&self, launcher: &Launcher) -> Result<Stdin> {
        if let (Content::File(file), Some(path)) = (&self.content, &self.path)
            && launcher.features().namespaces
            && (!self.cleans
                || is_clean(io::BufReader::with_capacity(1 << 17, files::read_from_start(file)))
                    .at(path)?)
        {
            let real = path.canonicalize().at(path)?;
            // The launcher has its own /dev/shm.
            if !real.starts_with("/dev") {
                return Ok(Stdin::Path(real));
            }
        }
        Ok(Stdin::Open(files::sealed_copy(&mut self.reader()).doing("copy an input")?.into()))
    }

    /// Puts a copy in `launcher`'s working folder, and returns its path there.
    pub fn copy_into(&self, launcher: &Launcher, name: &str) -> Result<PathBuf> {
        // Decoding UTF-16 can add half as much again.
        launcher.make_room(self.size * 2)?;
        copy_into(self.reader(), launcher, name)
    }
}

/// Copies what is beneath `folder` into `launcher`'s working folder.
pub fn supply_files(folder: &Path, launcher: &Launcher) -> Result<()> {
    for (name, data) in crate::build::files_under(folder)? {
        std::fs::create_dir_all(launcher.work().join(&name).with_file_name("")).at(folder)?;
        CaseFile::open(&data, false)?.copy_into(launcher, &name.to_string_lossy())?;
    }
    Ok(())
}

pub fn copy_into(mut source: impl Read, launcher: &Launcher, name: &str) -> Result<PathBuf> {
    let copy = File::create_new(launcher.work().join(name))
        .and_then(|mut file| io::copy(&mut source, &mut file));
    copy.doing(&format!("put {name} in a working folder"))?;
    Ok(launcher.work_inside().join(name))
}

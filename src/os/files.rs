//! Files in memory, and folders that an untrusted program has had its way with.

use rustix::fs::{MemfdFlags, Mode, OFlags, RawDir, SealFlags};
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

pub const NONBLOCKING: i32 = libc::O_NONBLOCK;

/// A nameless file that vanishes with its last descriptor.
pub fn memory_file() -> io::Result<File> {
    // On some kernels only an opened file locks its position, which keeps writers apart.
    File::options().read(true).write(true).open(path_of(unopened_memory_file()?.as_fd()))
}

fn unopened_memory_file() -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    Ok(rustix::fs::memfd_create("judge", flags)?.into())
}

/// A memory file of `source`'s bytes that nobody can change, positioned at its start.
pub fn sealed_copy(source: &mut impl Read) -> io::Result<File> {
    let mut file = unopened_memory_file()?;
    io::copy(source, &mut file)?;
    seal(&file)
}

/// Makes a memory file unchangeable, and opens it afresh at its start.
pub fn seal(file: &File) -> io::Result<File> {
    let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK;
    if !rustix::fs::fcntl_get_seals(file)?.contains(seals) {
        rustix::fs::fcntl_add_seals(file, seals)?;
    }
    // Before Linux 6.7, a shared mapping of a sealed file needs a read-only descriptor.
    File::open(path_of(file.as_fd()))
}

/// Reads a file from its start, whatever its shared position.
pub fn read_from_start(file: &File) -> impl Read + '_ {
    struct Positioned<'a>(&'a File, u64);
    impl Read for Positioned<'_> {
        fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
            let length = self.0.read_at(target, self.1)?;
            self.1 += length as u64;
            Ok(length)
        }
    }
    Positioned(file, 0)
}

/// A path to what `descriptor` has open, even in another mount namespace.
pub fn path_of(descriptor: BorrowedFd) -> PathBuf {
    format!("/proc/self/fd/{}", descriptor.as_raw_fd()).into()
}

/// Opens a file that a program wrote. A link or a pipe could leak an answer or hang the judge.
pub fn open_written(path: &Path) -> io::Result<File> {
    if !path.symlink_metadata()?.is_file() {
        return Err(io::Error::other("not a plain file"));
    }
    let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK;
    let mut options = File::options();
    options.read(true).custom_flags(flags.bits() as i32).open(path)
}

/// Whether the folder `name` in `parent` is as `empty_folder` would leave it. This is much quicker.
pub fn is_tidy(parent: BorrowedFd, name: &str) -> io::Result<bool> {
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let folder = rustix::fs::openat(parent, name, flags, Mode::empty())?;
    let mut buffer = [MaybeUninit::uninit(); 512];
    let mut entries = RawDir::new(&folder, &mut buffer);
    while let Some(entry) = entries.next() {
        if !matches!(entry?.file_name().to_bytes(), b"." | b"..") {
            return Ok(false);
        }
    }
    Ok(rustix::fs::fstat(&folder)?.st_mode & 0o7777 == 0o700)
}

/// Empties `folder`, whatever the permissions and depth of what is in it.
pub fn empty_folder(folder: &Path) -> io::Result<()> {
    let open_up = |path: &Path| fs::set_permissions(path, Permissions::from_mode(0o700));
    open_up(folder)?;
    let mut pending = Vec::new();
    let mut lifted = 0_u64;
    let mut current = folder.to_owned();
    loop {
        for entry in fs::read_dir(&current)?.collect::<io::Result<Vec<_>>>()? {
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            open_up(&path)?;
            // Lifting each folder to the top keeps paths short at any depth.
            while path.parent() != Some(folder) {
                lifted += 1;
                let target = folder.join(lifted.to_string());
                if !target.exists() {
                    fs::rename(&path, &target)?;
                    path = target;
                }
            }
            pending.push(path);
        }
        if current != folder {
            fs::remove_dir(&current)?;
        }
        match pending.pop() {
            Some(next) => current = next,
            None => return Ok(()),
        }
    }
}

/// The bytes and the number of entries beneath `path`. Links are not followed.
pub fn disk_usage(path: &Path) -> (u64, u64) {
    let (mut bytes, mut entries) = (0, 0);
    let mut pending = vec![path.to_owned()];
    while let Some(path) = pending.pop() {
        let Ok(metadata) = path.symlink_metadata() else {
            continue;
        };
        bytes += metadata.blocks() * 512;
        entries += 1;
        if metadata.is_dir() {
            let children = fs::read_dir(&path).into_iter().flatten().flatten();
            pending.extend(children.map(|entry| entry.path()));
        }
    }
    (bytes, entries)
}

/// Removes each link beneath `folder` that does not lead to something in it. `folder` is a real path.
pub fn remove_links_leaving(folder: &Path) -> io::Result<()> {
    let mut pending = vec![folder.to_owned()];
    while let Some(inner) = pending.pop() {
        // A program may be changing the folder meanwhile, or have closed a part of it.
        for entry in fs::read_dir(&inner).into_iter().flatten().flatten() {
            let path = entry.path();
            let Ok(kind) = entry.file_type() else { continue };
            if kind.is_dir() {
                pending.push(path);
            } else if kind.is_symlink()
                && !path.canonicalize().is_ok_and(|real| real.starts_with(folder))
            {
                fs::set_permissions(&inner, Permissions::from_mode(0o700))?;
                fs::remove_file(path)?;
            }
        }
    }
    Ok(())
}

/// Copies the plain files and folders beneath `source` into `target`, leaving out links.
pub fn copy_folder(source: &Path, target: &Path) -> io::Result<()> {
    fs::create_dir_all(target)?;
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        let (kind, target) = (entry.file_type()?, target.join(entry.file_name()));
        if kind.is_dir() {
            copy_folder(&entry.path(), &target)?;
        } else if kind.is_file() {
            // Some systems leave a linker no way to mark its output; see `modes`.
            let run_bit = if is_program(&entry.path()) { 0o100 } else { 0 };
            let mode = entry.metadata()?.mode() & 0o777 | 0o600 | run_bit;
            io::copy(&mut File::open(entry.path())?, &mut File::create(&target)?)?;
            fs::set_permissions(target, Permissions::from_mode(mode))?;
        }
    }
    Ok(())
}

/// Makes `path` and any folders above it. Those that are new are for their owner alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Makes a file that does not exist yet.
pub fn create_file(path: &Path, is_program: bool) -> io::Result<File> {
    File::options()
        .write(true)
        .create_new(true)
        .mode(if is_program { 0o755 } else { 0o644 })
        .open(path)
}

pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Whether `path` holds machine code.
pub fn is_program(path: &Path) -> bool {
    let mut magic = [0; 4];
    let read = |mut file: File| file.read_exact(&mut magic);
    path.is_file() && File::open(path).and_then(read).is_ok() && magic == *b"\x7FELF"
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

/// The columns of the terminal behind `descriptor`, if it is one.
pub fn terminal_width(descriptor: BorrowedFd) -> Option<usize> {
    let size = rustix::termios::tcgetwinsize(descriptor).ok()?;
    (size.ws_col > 0).then_some(size.ws_col.into())
}

//! Linux's files in memory.

use rustix::fs::{MemfdFlags, SealFlags};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::path::PathBuf;

/// A nameless file that vanishes with its last descriptor.
pub fn create() -> io::Result<File> {
    // On some kernels only an opened file locks its position, which keeps writers apart.
    File::options().read(true).write(true).open(path_of(create_unopened()?.as_fd()))
}

fn create_unopened() -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    Ok(rustix::fs::memfd_create("judge", flags)?.into())
}

/// A memory file of `source`'s bytes that nobody can change, positioned at its start.
pub fn sealed_copy(source: &mut impl Read) -> io::Result<File> {
    let mut file = create_unopened()?;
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

/// A path to what `descriptor` has open, even in another mount namespace.
pub fn path_of(descriptor: BorrowedFd) -> PathBuf {
    format!("/proc/self/fd/{}", descriptor.as_raw_fd()).into()
}

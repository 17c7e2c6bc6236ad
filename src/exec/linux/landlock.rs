//! Landlock: which paths a program may read and write.
//!
//! A ruleset is built once and applied to many children between `vfork` and `exec`.

use crate::exec::policy::Access;
use crate::exec::unix::checked;
use rustix::fs::{FileType, Mode, OFlags};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::Path;

const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const MAKE_DEVICES: u64 = 1 << 6 | 1 << 11;
const TRUNCATE: u64 = 1 << 14;
const CONTROL_DEVICE: u64 = 1 << 15;
const FILE_RIGHTS: u64 = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | CONTROL_DEVICE;
const SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS: u64 = 0b11;

/// The kernel's version of Landlock.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Abi(pub u8);

impl Abi {
    pub fn probe() -> Option<Self> {
        const ASK_VERSION: u32 = 1;
        // SAFETY: with this flag the kernel reads no attribute.
        let version =
            unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, ASK_VERSION) };
        u8::try_from(version).ok().map(Self)
    }

    pub fn guards_truncation(self) -> bool {
        self.0 >= 3
    }

    pub fn guards_signals(self) -> bool {
        self.0 >= 6
    }

    pub fn guards_unix_sockets(self) -> bool {
        self.0 >= 9
    }

    /// Every file right that this version knows: later versions added one bit each.
    fn rights(self) -> u64 {
        let bits = match self.0 {
            ..=1 => 13,
            2 => 14,
            3..=4 => 15,
            5..=8 => 16,
            _ => 17,
        };
        (1 << bits) - 1
    }
}

pub struct Ruleset {
    descriptor: OwnedFd,
    rights: u64,
}

impl Ruleset {
    /// A ruleset that denies everything.
    pub fn new(abi: Abi) -> io::Result<Self> {
        let scope = if abi.guards_signals() { SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS } else { 0 };
        // File rights, network rights, scope. Older kernels accept a tail of zeros.
        let attribute = [abi.rights(), 0, scope];
        let size = size_of_val(&attribute);
        // SAFETY: the attribute outlives the call, and the result is a new descriptor.
        let descriptor = unsafe {
            let created = libc::syscall(libc::SYS_landlock_create_ruleset, &attribute, size, 0);
            OwnedFd::from_raw_fd(checked(created)? as i32)
        };
        let rights = abi.rights();
        Ok(Self { descriptor, rights })
    }

    /// Grants `access` to a file, or to everything beneath a folder. A missing path grants nothing.
    pub fn allow(&self, path: &Path, access: Access) -> io::Result<()> {
        #[repr(C, packed)]
        struct PathBeneath(u64, i32);
        const PATH_BENEATH: u32 = 1;

        let Ok(target) = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
        else {
            return Ok(());
        };
        let mut rights = match access {
            Access::List => READ_DIR,
            Access::Read => EXECUTE | READ_FILE | READ_DIR,
            Access::Write => self.rights & !MAKE_DEVICES,
        };
        if FileType::from_raw_mode(rustix::fs::fstat(&target)?.st_mode) != FileType::Directory {
            rights &= FILE_RIGHTS;
        }
        if rights != 0 {
            let ruleset = self.as_fd().as_raw_fd();
            let rule = PathBeneath(rights, target.as_raw_fd());
            // SAFETY: the rule outlives the call.
            checked(unsafe {
                libc::syscall(libc::SYS_landlock_add_rule, ruleset, PATH_BENEATH, &rule, 0)
            })?;
        }
        Ok(())
    }

    /// Confines the calling process for good. Does not allocate.
    pub(super) fn enforce(&self) -> io::Result<()> {
        let ruleset = self.descriptor.as_raw_fd();
        // SAFETY: no memory is passed.
        checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) }).map(drop)
    }
}

impl AsFd for Ruleset {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.descriptor.as_fd()
    }
}

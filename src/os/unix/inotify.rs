//! Linux's news of changes in folders.

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::io::Errno;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;

pub struct Inotify(File);

impl Inotify {
    pub fn new() -> io::Result<Self> {
        let descriptor = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK);
        Ok(Self(descriptor.map_err(explain)?.into()))
    }

    /// Reading, and writing to a file that stays open, are not reported.
    pub fn watch(&self, folder: &Path) -> io::Result<()> {
        let events = WatchFlags::CLOSE_WRITE
            | WatchFlags::CREATE
            | WatchFlags::DELETE
            | WatchFlags::MOVE
            | WatchFlags::ATTRIB
            | WatchFlags::MOVE_SELF;
        match inotify::add_watch(&self.0, folder, events | WatchFlags::ONLYDIR) {
            Ok(_) | Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => Ok(()),
            Err(error) => Err(explain(error)),
        }
    }

    /// Whether anything has happened since the last call.
    pub fn take(&self) -> bool {
        let (mut buffer, mut has_any) = ([0; 1 << 14], false);
        while (&self.0).read(&mut buffer).is_ok_and(|length| length > 0) {
            has_any = true;
        }
        has_any
    }

    /// Readable when `take` would be true.
    pub fn descriptor(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

fn explain(error: Errno) -> io::Error {
    let setting = match error {
        Errno::NOSPC => "max_user_watches",
        Errno::MFILE => "max_user_instances",
        _ => return error.into(),
    };
    io::Error::other(format!("the system's limit fs.inotify.{setting} has been reached"))
}

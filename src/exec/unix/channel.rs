//! Messages with descriptors attached, over a Unix socket.

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Serialize, de::DeserializeOwned};
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

const CONTROL_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

// macOS lacks both flags. There, the judge ignores SIGPIPE and the launcher blocks it anyway.
#[cfg(target_os = "linux")]
const FLAGS: (SendFlags, RecvFlags) = (SendFlags::NOSIGNAL, RecvFlags::CMSG_CLOEXEC);
#[cfg(not(target_os = "linux"))]
const FLAGS: (SendFlags, RecvFlags) = (SendFlags::empty(), RecvFlags::empty());

pub struct Channel(pub UnixStream);

impl Channel {
    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(invalid)?;
        let length = (frame.len() - 4) as u32;
        frame[..4].copy_from_slice(&length.to_ne_bytes());
        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        let parts = [IoSlice::new(&frame)];
        let sent = retry_on_intr(|| sendmsg(&self.0, &parts, &mut control, FLAGS.0))?;
        (&self.0).write_all(&frame[sent..])
    }

    /// Fails with `UnexpectedEof` once the other side has gone.
    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; 4];
        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut parts = [IoSliceMut::new(&mut length)];
        let received = retry_on_intr(|| recvmsg(&self.0, &mut parts, &mut control, FLAGS.1))?;
        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(passed) = message {
                descriptors.extend(passed);
            }
        }
        if cfg!(not(target_os = "linux")) {
            for descriptor in &descriptors {
                fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
            }
        }
        (&self.0).read_exact(&mut length[received.bytes..])?;
        let mut body = vec![0; u32::from_ne_bytes(length) as usize];
        (&self.0).read_exact(&mut body)?;
        Ok((postcard::from_bytes(&body).map_err(invalid)?, descriptors))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

fn invalid(error: postcard::Error) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error.to_string())
}

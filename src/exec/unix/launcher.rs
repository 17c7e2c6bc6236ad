//! The launcher's life: have a back end set up its sandbox, then run jobs until the judge goes.

use super::channel::Channel;
use super::protocol::{LAUNCHER_ARGUMENT, Reply, Request, Setup};
use super::supervise::{ProcessControl, Supervisor};
use super::{children, signals};
use crate::error::Context;
use crate::exec::job::Probe;
use crate::exec::{Activity, portable};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, RawFd};
use std::process::exit;
use std::time::Duration;

/// In a process that was started as a launcher or as its probe, does that work and never returns.
pub fn serve_if_asked() {
    let role = std::env::args_os().nth(1).unwrap_or_default();
    if role == LAUNCHER_ARGUMENT {
        let (link, setup) = JudgeLink::accept(None);
        #[cfg(target_os = "linux")]
        if !setup.is_portable {
            match crate::exec::linux::Control::enter(&setup).transpose() {
                Some(control) => link.serve_and_exit(control),
                None => exit(0),
            }
        }
        link.serve_and_exit(portable::Control::new(&setup));
    }
    if role == portable::PROBE_ARGUMENT {
        exit(portable::serve_as_probe());
    }
}

/// A launcher's end of its connection.
pub struct JudgeLink {
    channel: Channel,
    /// The sandbox's filter would stop this process from making a memory file of its own.
    long_stderr: File,
}

impl JudgeLink {
    /// Takes the judge's socket, which is this process's standard input, and waits for the set-up.
    /// If none comes, the judge has gone, and the process exits. Other descriptors are closed, but for `kept`.
    pub fn accept(kept: Option<RawFd>) -> (Self, Setup) {
        signals::block_and_reset_all();
        let receive = || -> io::Result<(Self, Setup)> {
            let channel = Channel(children::take_only_stdin(kept)?.into());
            let (setup, mut descriptors): (Setup, Vec<_>) = channel.receive()?;
            let long_stderr = File::from(descriptors.pop().ok_or(io::ErrorKind::InvalidData)?);
            Ok((Self { channel, long_stderr }, setup))
        };
        receive().unwrap_or_else(|_| exit(1))
    }

    pub fn serve_and_exit(self, control: io::Result<impl ProcessControl>) -> ! {
        let outcome = match control {
            Ok(control) => serve(&self.channel, &self.long_stderr, control),
            Err(error) => {
                let cause = format!("cannot make a working folder: {error}");
                self.channel.send(&Reply::Failed(cause), &[])
            }
        };
        exit(i32::from(outcome.is_err()))
    }
}

fn serve(channel: &Channel, long_stderr: &File, control: impl ProcessControl) -> io::Result<()> {
    let offer = control.offer();
    let folder = File::open(&offer.folder)?;
    channel.send(&Reply::Ready(offer), &[folder.as_fd()])?;
    drop(folder);
    let mut supervisor = Supervisor { channel, long_stderr, control };
    loop {
        let reply = match channel.receive()? {
            (Request::Start { job, wiring, folder_bytes }, streams) => {
                let resized =
                    supervisor.control.resize(folder_bytes).doing("size a working folder");
                match resized.and_then(|()| supervisor.run(&job, &wiring, streams)) {
                    Ok(report) => Reply::Finished(report),
                    Err(error) => Reply::Failed(error.to_string()),
                }
            }
            (Request::Resize(bytes), _) => {
                // If this fails, so will the copy that needed it, with a better message.
                let _ = supervisor.control.resize(bytes);
                Reply::Resized
            }
            // These two crossed with the end of a job.
            (Request::Probe, _) => {
                Reply::Probed(Probe { activity: Activity::Running, cpu: Duration::ZERO })
            }
            (Request::Stop, _) => continue,
        };
        channel.send(&reply, &[])?;
    }
}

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
use std::os::fd::AsFd;
use std::process::exit;
use std::time::Duration;

/// In a process that was started as a launcher or as its probe, does that work and never returns.
pub fn serve_if_asked() {
    let role = std::env::args_os().nth(1).unwrap_or_default();
    if role == LAUNCHER_ARGUMENT {
        signals::block_and_reset_all();
        exit(i32::from(start().is_err()));
    }
    if role == portable::PROBE_ARGUMENT {
        exit(portable::serve_as_probe());
    }
}

fn start() -> io::Result<()> {
    let channel = Channel(children::take_only_stdin()?.into());
    let (setup, mut descriptors): (Setup, Vec<_>) = channel.receive()?;
    // The sandbox's filter would stop this process from making a memory file of its own.
    let long_stderr = File::from(descriptors.pop().ok_or(io::ErrorKind::InvalidData)?);
    let fail =
        |error| channel.send(&Reply::Failed(format!("cannot make a working folder: {error}")), &[]);
    #[cfg(target_os = "linux")]
    if !setup.is_portable {
        return match crate::exec::linux::Control::enter(&setup) {
            Ok(Some(control)) => serve(&channel, &long_stderr, control),
            Ok(None) => Ok(()),
            Err(error) => fail(error),
        };
    }
    match portable::Control::new(&setup) {
        Ok(control) => serve(&channel, &long_stderr, control),
        Err(error) => fail(error),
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

//! The launcher's life: enter the best isolation on offer, then run jobs until the judge goes.

use super::channel::Channel;
use super::footprint::Footprint;
use super::namespace::{self, Namespaces};
use super::protocol::{LAUNCHER_ARGUMENT, Probe, Reply, Request, Setup};
use super::sandbox::Sandbox;
use super::signals;
use super::spawn::{self, Reaping};
use super::supervise::Supervisor;
use crate::error::Context;
use crate::exec::Activity;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::process::exit;
use std::time::Duration;

/// The status by which a child says that its namespaces proved unusable.
const TRY_ANOTHER_WAY: i32 = 75;

/// Call this first in `main`. The judge starts programs through copies of the running
/// executable; in such a copy, this function does that work and never returns.
pub fn serve_if_launcher() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == LAUNCHER_ARGUMENT) {
        signals::block_and_reset_all();
        exit(i32::from(start().is_err()));
    }
    if let Some(status) = crate::exec::embedded::run_if_asked() {
        exit(status.into());
    }
}

fn start() -> io::Result<()> {
    let channel = Channel(spawn::take_only_stdin()?.into());
    let (setup, mut descriptors): (Setup, Vec<_>) = channel.receive()?;
    // The sandbox's filter would stop this process from making a memory file of its own.
    let long_stderr = File::from(descriptors.pop().ok_or(io::ErrorKind::InvalidData)?);
    let proc = File::open("/proc")?;
    let identity = namespace::identity();
    let ways: &[Namespaces] = match (setup.is_confined, identity.0) {
        (false, _) => &[],
        (true, 0) => &[Namespaces::Privileged, Namespaces::Unprivileged],
        (true, _) => &[Namespaces::Unprivileged],
    };
    for &way in ways {
        match namespace::fork_into(way) {
            Ok(None) => match Sandbox::in_namespaces(&setup, way, identity) {
                Ok(sandbox) => return serve(&channel, &long_stderr, sandbox, proc),
                Err(_) => exit(TRY_ANOTHER_WAY),
            },
            Ok(Some(child)) => match spawn::wait_until_ended(child) {
                Reaping::Ended(ended) if ended.status.code() == Some(TRY_ANOTHER_WAY) => {}
                _ => return Ok(()),
            },
            Err(_) => {}
        }
    }
    match Sandbox::plain(&setup) {
        Ok(sandbox) => serve(&channel, &long_stderr, sandbox, proc),
        Err(error) => {
            channel.send(&Reply::Failed(format!("cannot make a working folder: {error}")), &[])
        }
    }
}

fn serve(
    channel: &Channel,
    long_stderr: &File,
    mut sandbox: Sandbox,
    proc: File,
) -> io::Result<()> {
    sandbox.footprint = Footprint::new(proc);
    let ready = Reply::Ready { folder: sandbox.folder().into(), features: sandbox.features() };
    channel.send(&ready, &[File::open(sandbox.folder())?.as_fd()])?;
    let mut supervisor = Supervisor::new(channel, long_stderr, sandbox)?;
    loop {
        let reply = match channel.receive()? {
            (Request::Start { job, wiring, folder_bytes }, streams) => {
                let resized =
                    supervisor.sandbox.resize(folder_bytes).doing("size a working folder");
                match resized.and_then(|()| supervisor.run(&job, &wiring, streams)) {
                    Ok(report) => Reply::Finished(report),
                    Err(error) => Reply::Failed(error.to_string()),
                }
            }
            (Request::Resize(bytes), _) => {
                // If this fails, so will the copy that needed it, with a better message.
                let _ = supervisor.sandbox.resize(bytes);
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

//! Finds out which facilities work. Wine reports success for several that it does not implement, so
//! each is tried on a program whose use of time and memory is known.

use super::job_object::{JobObject, memory_by_id, memory_of, wait_for_exit};
use crate::error::{Context, Error, Result};
use crate::exec::embedded::VARIABLE;
use crate::exec::{Backend, Capabilities, Specimen};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

const EXIT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy)]
pub struct Facilities {
    pub measures_cpu: bool,
    /// A process's peak memory can still be read once it has ended.
    keeps_peak_memory: bool,
}

impl Facilities {
    /// An error if limits cannot be enforced at all.
    pub fn probe(executable: &Path) -> Result<Self> {
        const PROBING: &str = "try out this system's job objects";
        let mut command = Command::new(executable);
        command.env(VARIABLE, Specimen::Probe.name());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (job, mut child, _) = JobObject::spawn(&mut command).doing(PROBING)?;
        if let Some(stdout) = &mut child.stdout {
            // It prints once it has done its work.
            stdout.read_exact(&mut [0]).doing(PROBING)?;
        }
        let cpu = job.cpu();
        let ids = job.process_ids();
        let shows_memory = ids.iter().any(|&id| memory_by_id(id).now >= Specimen::PROBE_BYTES);
        drop(job);
        let was_ended = wait_for_exit(&child, EXIT_TIMEOUT);
        if !was_ended {
            let _ = child.kill();
        }
        if !was_ended || !shows_memory {
            let lack = if was_ended { "show a program's memory" } else { "end a program" };
            return Err(Error::machine(format!(
                "this system's job objects do not {lack}; use WSL"
            )));
        }
        let facilities = Self {
            measures_cpu: cpu >= Specimen::PROBE_TIME / 2,
            keeps_peak_memory: memory_of(&child).peak >= Specimen::PROBE_BYTES,
        };
        log::debug!("the probe found {facilities:?}");
        Ok(facilities)
    }

    pub fn capabilities(self) -> Capabilities {
        let mut caveats = Vec::new();
        if !self.measures_cpu {
            caveats
                .push("this system does not measure CPU time, so all times are wall time".into());
        }
        if !self.keeps_peak_memory {
            caveats.push("memory is only sampled here, so a brief peak may be missed".into());
        }
        let shortfall = "no isolation of files, network, processes: on Windows, only WSL has it";
        Capabilities {
            backend: Backend::Windows,
            protections: Vec::new(),
            mechanisms: Vec::new(),
            shortfall: Some(shortfall.into()),
            caveats,
        }
    }
}

//! Tiny programs whose behaviour is known, by which the judge tests its own measurements. They are
//! part of the judge's executable, so they need no compiler.

use crate::os::process::own_cpu_time;
use std::hint::black_box;
use std::io::Write;
use std::time::{Duration, Instant};

/// Those that never end do so after this long, in case the judge fails to end them.
const LONGEST_LIFE: Duration = Duration::from_secs(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Specimen {
    /// Computes for `BURN_TIME` by its own clock.
    Burn,
    /// Fills `ALLOCATED_BYTES`, and holds them for a moment.
    Allocate,
    Crash,
    Spin,
    Sleep,
    /// Computes for `PROBE_TIME` and fills `PROBE_BYTES`, prints a line, and then sleeps.
    Probe,
}

impl Specimen {
    pub const BURN_TIME: Duration = Duration::from_millis(300);
    pub const ALLOCATED_BYTES: u64 = 96 << 20;
    /// Two ticks of the clock by which Windows counts CPU time.
    pub const PROBE_TIME: Duration = Duration::from_millis(30);
    pub const PROBE_BYTES: u64 = 16 << 20;
    pub(super) const ALL: [Self; 6] =
        [Self::Burn, Self::Allocate, Self::Crash, Self::Spin, Self::Sleep, Self::Probe];

    pub fn name(self) -> &'static str {
        match self {
            Self::Burn => "specimen-burn",
            Self::Allocate => "specimen-allocate",
            Self::Crash => "specimen-crash",
            Self::Spin => "specimen-spin",
            Self::Sleep => "specimen-sleep",
            Self::Probe => "specimen-probe",
        }
    }

    pub(super) fn run(self) {
        match self {
            Self::Burn => compute_for(Self::BURN_TIME),
            Self::Allocate => {
                let _held = fill(Self::ALLOCATED_BYTES);
                // Some systems show the memory only of a process that is alive.
                std::thread::sleep(Duration::from_millis(600));
            }
            Self::Crash => std::process::abort(),
            Self::Spin => compute_for(LONGEST_LIFE),
            Self::Sleep => std::thread::sleep(LONGEST_LIFE),
            Self::Probe => {
                let _held = fill(Self::PROBE_BYTES);
                compute_for(Self::PROBE_TIME);
                let _ = writeln!(std::io::stdout());
                std::thread::sleep(LONGEST_LIFE);
            }
        }
    }
}

fn compute_for(time: Duration) {
    let started = Instant::now();
    let end = own_cpu_time() + time;
    while own_cpu_time() < end && started.elapsed() < LONGEST_LIFE {
        for step in 0..10_000 {
            black_box(step);
        }
    }
}

fn fill(bytes: u64) -> Vec<u8> {
    black_box(vec![1; bytes as usize])
}

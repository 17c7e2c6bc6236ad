//! Runs programs whose behaviour is known, to show that this machine's figures and verdicts are right.

use crate::build::Builder;
use crate::error::Result;
use crate::evaluate::fault;
use crate::exec::{Completed, Specimen};
use crate::model::{Limits, Verdict};
use serde::Serialize;
use std::time::Duration;

const ROOMY: Limits = Limits::new(10, 1024, 1);
/// What starting the judge's own executable may add to a specimen's time.
const STARTING_TIME: Duration = Duration::from_millis(150);
/// How much two runs of that executable may differ in the memory that is its own.
const MEMORY_ERROR: u64 = 12 << 20;
/// A specimen's clock and the judge's may each be a tick out.
const CLOCK_ERROR: Duration = Duration::from_millis(35);

#[derive(Serialize)]
pub struct SelfCheck {
    pub name: &'static str,
    pub passed: bool,
    /// What was tried, and what came of it.
    pub detail: String,
}

pub fn self_checks(builder: &Builder) -> Result<Vec<SelfCheck>> {
    let expect = |name, what: &str, specimen, limits, wanted| -> Result<SelfCheck> {
        let (_, verdict) = judge(builder, specimen, limits)?;
        let mut detail = format!("{what} gets {verdict}");
        if verdict != wanted {
            detail += &format!(", but should get {wanted}");
        }
        Ok(SelfCheck { name, passed: verdict == wanted, detail })
    };
    let brief = Limits { cpu: Duration::from_millis(100), ..ROOMY };
    let burn = judge(builder, Specimen::Burn, ROOMY)?;
    // That one allocates nothing, so this is the size of the executable itself.
    let base_bytes = burn.0.peak_memory;
    let small = Limits { memory: base_bytes + Specimen::ALLOCATED_BYTES / 2, ..ROOMY };
    Ok(vec![
        check_time(burn),
        check_memory(judge(builder, Specimen::Allocate, ROOMY)?, base_bytes),
        expect("crash", "a program that aborts", Specimen::Crash, ROOMY, Verdict::RuntimeError)?,
        expect("timeout", "an endless loop", Specimen::Spin, brief, Verdict::TimeLimit)?,
        expect("sleep", "an endless sleep", Specimen::Sleep, brief, Verdict::TimeLimit)?,
        expect(
            "excess",
            "passing the memory limit",
            Specimen::Allocate,
            small,
            Verdict::MemoryLimit,
        )?,
    ])
}

fn check_time((run, verdict): (Completed, Verdict)) -> SelfCheck {
    let known = Specimen::BURN_TIME;
    // Wall time also counts waiting for a core, so nothing bounds it from above.
    let is_close = run.cpu + CLOCK_ERROR >= known
        && (run.is_timed_by_wall || run.cpu <= known + STARTING_TIME);
    let clock = if run.is_timed_by_wall { " of wall time" } else { "" };
    let detail = format!(
        "{} ms of computing is measured as {} ms{clock}",
        known.as_millis(),
        run.cpu.as_millis()
    );
    SelfCheck { name: "time", passed: is_close && verdict == Verdict::Accepted, detail }
}

fn check_memory((run, verdict): (Completed, Verdict), base_bytes: u64) -> SelfCheck {
    let known = Specimen::ALLOCATED_BYTES;
    let measured = run.peak_memory.saturating_sub(base_bytes);
    let is_close = measured.abs_diff(known) <= MEMORY_ERROR;
    let detail = format!("a block of {} MiB is measured as {} MiB", known >> 20, measured >> 20);
    SelfCheck { name: "memory", passed: is_close && verdict == Verdict::Accepted, detail }
}

/// By the same path as a solution's run.
fn judge(builder: &Builder, specimen: Specimen, limits: Limits) -> Result<(Completed, Verdict)> {
    let program = builder.specimen(specimen);
    let run = builder.host.executor.run(&program.invocation(&[""; 0], limits), builder.cancel)?;
    let verdict = fault(&run, &program).map_or(Verdict::Accepted, |judgement| judgement.verdict);
    Ok((run, verdict))
}

//! The table of processes on macOS, with the names that `linux::procfs` has.

use crate::exec::meter::Usage;
use std::ffi::c_int;
use std::sync::LazyLock;
use std::time::Duration;

/// One live process. One that has ended can no longer be read.
pub struct Process {
    pub id: i32,
    pub parent: i32,
    pub usage: Usage,
    pub threads: u64,
    /// Those that compute or wait for a core.
    running_threads: i32,
    /// The memory that it has written to. Pages that it shares since a `fork` are not counted again.
    footprint: u64,
}

impl Process {
    pub fn has_ended(&self) -> bool {
        self.threads == 0
    }
}

pub fn process_ids() -> impl Iterator<Item = i32> {
    // SAFETY: with no buffer, the call only counts.
    let count = unsafe { libc::proc_listallpids(std::ptr::null_mut(), 0) };
    // With room for those that start meanwhile.
    let mut ids = vec![0_i32; count.max(0) as usize + 256];
    let size = size_of_val(&ids[..]) as c_int;
    // SAFETY: the buffer has the size that is stated.
    let count = unsafe { libc::proc_listallpids(ids.as_mut_ptr().cast(), size) };
    ids.truncate(count.max(0) as usize);
    ids.into_iter().filter(|&id| id > 0)
}

pub fn read_process(id: i32) -> Option<Process> {
    // SAFETY: all zeros is valid for both structures, and each call is told which it is given.
    let (info, totals) = unsafe {
        let mut info: libc::proc_taskallinfo = std::mem::zeroed();
        let size = size_of_val(&info) as c_int;
        if libc::proc_pidinfo(id, libc::PROC_PIDTASKALLINFO, 0, (&raw mut info).cast(), size)
            != size
        {
            return None;
        }
        let mut totals: libc::rusage_info_v2 = std::mem::zeroed();
        if libc::proc_pid_rusage(id, libc::RUSAGE_INFO_V2, (&raw mut totals).cast()) != 0 {
            return None;
        }
        (info, totals)
    };
    Some(Process {
        id,
        parent: info.pbsd.pbi_ppid as i32,
        usage: Usage {
            key: (id, totals.ri_proc_start_abstime),
            cpu: from_ticks(totals.ri_user_time + totals.ri_system_time),
            children_cpu: from_ticks(totals.ri_child_user_time + totals.ri_child_system_time),
            resident: totals.ri_resident_size,
            faulted: info.ptinfo.pti_faults as u64 * rustix::param::page_size() as u64,
        },
        threads: info.ptinfo.pti_threadnum as u64,
        running_threads: info.ptinfo.pti_numrunning,
        footprint: totals.ri_phys_footprint,
    })
}

pub fn is_any_running(processes: &[Process]) -> bool {
    processes.iter().any(|process| process.running_threads > 0)
}

/// The bytes of `processes` together, with each shared page counted once.
pub fn shared_memory(processes: &[Process]) -> u64 {
    processes.iter().map(|process| process.footprint).sum()
}

/// A tick of the kernel's clock is 1 ns on Intel's processors, but 125/3 ns on Apple's.
fn from_ticks(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(numerator_and_denominator: *mut [u32; 2]) -> c_int;
    }
    static NANOSECONDS_PER_TICK: LazyLock<[u32; 2]> = LazyLock::new(|| {
        let mut fraction = [1, 1];
        // SAFETY: the call fills in a structure of two such numbers.
        unsafe { mach_timebase_info(&mut fraction) };
        fraction
    });
    let [numerator, denominator] = *NANOSECONDS_PER_TICK;
    Duration::from_nanos(ticks * u64::from(numerator) / u64::from(denominator))
}

//! A program and all that it starts, in a job object. Windows ends them when the object's handle is
//! closed, which it does itself for a judge that is killed.

#![allow(unsafe_code)]

use crate::exec::MAX_TASKS;
use crate::os::signals::SIGKILL;
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};
use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenProcess, PROCESS_QUERY_INFORMATION,
    PROCESS_VM_READ, WaitForSingleObject,
};

/// Windows refuses more processes than this. Samples find a job past `MAX_TASKS` well before.
const MAX_PROCESSES: usize = 2 * MAX_TASKS as usize;

// The standard library does not give out the thread that `ResumeThread` would need.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: RawHandle) -> i32;
}

pub struct JobObject(OwnedHandle);

/// A process's resident bytes.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    pub now: u64,
    pub peak: u64,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its entries.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_PROCESSES],
}

impl JobObject {
    /// Starts `command` in a new job object, and out of reach of the user's Ctrl-C. Also returns
    /// the moment at which it was let go.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child, Instant)> {
        let job = Self::new()?;
        // It starts suspended, or it could start another process before it is in the job.
        let mut child =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        let started = Instant::now();
        if let Err(error) = job.adopt_and_resume(&child) {
            let _ = child.kill();
            return Err(error);
        }
        Ok((job, child, started))
    }

    fn new() -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.ActiveProcessLimit = MAX_PROCESSES as u32;
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
        // SAFETY: the new handle has no other owner, and `limits` has the class and size stated.
        unsafe {
            // Programs inherit this. A crash or a missing DLL would otherwise wait for a click.
            SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
            let handle = CreateJobObjectW(null(), null());
            if handle.is_null() {
                return Err(io::Error::last_os_error());
            }
            let job = Self(OwnedHandle::from_raw_handle(handle));
            let class = JobObjectExtendedLimitInformation;
            let size = size_of_val(&limits) as u32;
            if SetInformationJobObject(handle, class, (&raw const limits).cast(), size) == 0 {
                return Err(io::Error::last_os_error());
            }
            Ok(job)
        }
    }

    fn adopt_and_resume(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open, and no memory is passed.
        unsafe {
            if AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()) == 0 {
                return Err(io::Error::last_os_error());
            }
            match NtResumeProcess(child.as_raw_handle()) {
                0.. => Ok(()),
                status => Err(io::Error::other(format!("it cannot be resumed ({status:#X})"))),
            }
        }
    }

    /// Of all its processes, those that have ended included.
    pub fn cpu(&self) -> Duration {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: that is the structure of this class.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut totals) };
        Duration::from_nanos((totals.TotalUserTime + totals.TotalKernelTime) as u64 * 100)
    }

    /// Of its live processes.
    pub fn process_ids(&self) -> Vec<u32> {
        let mut list = ProcessList { assigned: 0, listed: 0, ids: [0; MAX_PROCESSES] };
        // SAFETY: that is the structure of this class.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()
    }

    pub fn kill_all(&self) {
        // SAFETY: the handle is open, and no memory is passed.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), SIGKILL as u32) };
    }

    /// A failure leaves `answer` as it was. `T` must be the structure that goes with `class`.
    unsafe fn query<T>(&self, class: i32, answer: &mut T) {
        let size = size_of::<T>() as u32;
        let answer = std::ptr::from_mut(answer).cast();
        // SAFETY: the handle is open, and `answer` has the size that is stated.
        unsafe {
            QueryInformationJobObject(self.0.as_raw_handle(), class, answer, size, null_mut())
        };
    }
}

/// Returns whether `child` has ended, as soon as it has or after `timeout`.
pub fn wait_for_exit(child: &Child, timeout: Duration) -> bool {
    let milliseconds = timeout.as_micros().div_ceil(1000) as u32;
    // SAFETY: the handle is open, and no memory is passed.
    unsafe { WaitForSingleObject(child.as_raw_handle(), milliseconds) != WAIT_TIMEOUT }
}

pub fn memory_of(process: &impl AsRawHandle) -> Memory {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and `counters` has the size that is stated.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    Memory { now: counters.WorkingSetSize as u64, peak: counters.PeakWorkingSetSize as u64 }
}

/// Nothing, for one that has just ended.
pub fn memory_by_id(id: u32) -> Memory {
    // SAFETY: no memory is passed, and a handle that is returned has no other owner.
    let process = unsafe {
        let handle = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, 0, id);
        if handle.is_null() {
            return Memory::default();
        }
        OwnedHandle::from_raw_handle(handle)
    };
    memory_of(&process)
}

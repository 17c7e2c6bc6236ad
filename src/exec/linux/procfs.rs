//! Reading /proc: the descendants of this process, and what they are doing.

use crate::exec::Activity;
use crate::exec::meter::Usage;
use crate::exec::unix::supervise::FileId;
use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

pub const CONTROLLING_TERMINAL: &str = "/dev/tty";

/// One live or unreaped process.
#[derive(Clone)]
pub struct Process {
    pub id: i32,
    pub parent: i32,
    pub usage: Usage,
    pub threads: u64,
    /// The page faults of the children that it has waited for.
    pub children_faults: u64,
    /// Of its first thread, as a letter of proc_pid_stat(5).
    state: u8,
}

/// Finds this process's descendants, remembering who is not one to keep each scan short.
#[derive(Default)]
pub struct Descendants {
    outsiders: HashSet<i32>,
}

impl Descendants {
    pub fn scan(&mut self) -> Vec<Process> {
        let own_id = std::process::id() as i32;
        let ids: HashSet<i32> = process_ids().collect();
        self.outsiders.retain(|id| ids.contains(id));
        // Parents mostly come first, so that a child reaped meanwhile is not counted twice.
        let mut new: Vec<i32> = ids.difference(&self.outsiders).copied().collect();
        new.sort_unstable();
        let mut unplaced: Vec<Process> = new.into_iter().filter_map(read_process).collect();
        let mut family = HashSet::from([own_id]);
        let mut found = Vec::new();
        loop {
            let before = unplaced.len();
            for process in std::mem::take(&mut unplaced) {
                if family.contains(&process.parent) {
                    family.insert(process.id);
                    found.push(process);
                } else if process.parent == 0 || self.outsiders.contains(&process.parent) {
                    self.outsiders.insert(process.id);
                } else {
                    unplaced.push(process);
                }
            }
            if unplaced.len() == before {
                return found;
            }
        }
    }
}

pub fn process_ids() -> impl Iterator<Item = i32> {
    numbered_entries("/proc")
}

/// Whether any thread of a job is computing, or held up only by the machine.
pub fn is_any_running(processes: &[Process]) -> bool {
    processes.iter().any(|process| {
        let has_child = processes.iter().any(|other| other.parent == process.id);
        let is_running = |state: u8| match state {
            // Waiting for a core, or for the launcher that traces it.
            b'R' | b't' => true,
            // Waiting for the disk; but a parent waits in the same way for the child of a `vfork`.
            b'D' => !has_child,
            _ => false,
        };
        let thread_runs =
            |folder: String| read_stat(&folder, process.id).is_some_and(|t| is_running(t.state));
        is_running(process.state)
            || (process.threads > 1 && process.thread_folders().any(thread_runs))
    })
}

/// What the most active thread of a job is doing.
pub fn activity(processes: &[Process], stdin: Option<FileId>) -> Activity {
    // A job whose processes have all ended is about to be reported, and waits only for the judge.
    if is_any_running(processes) || processes.iter().all(Process::has_ended) {
        return Activity::Running;
    }
    processes
        .iter()
        .map(|process| process.blocked_activity(stdin))
        .max()
        .unwrap_or(Activity::Blocked)
}

/// The resident bytes of `processes` together, with each shared page counted once.
pub fn shared_memory(processes: &[Process]) -> u64 {
    let owners = processes.iter().filter(|process| !process.borrows_memory());
    owners.map(Process::proportional_memory).sum()
}

impl Process {
    pub fn has_ended(&self) -> bool {
        self.state == b'Z' && self.threads <= 1
    }

    pub fn stack_bytes(&self) -> u64 {
        kibibytes(&format!("/proc/{}/status", self.id), "VmStk:").unwrap_or(0)
    }

    pub fn thread_ids(&self) -> impl Iterator<Item = i32> + use<> {
        numbered_entries(&format!("/proc/{}/task", self.id))
    }

    fn thread_folders(&self) -> impl Iterator<Item = String> {
        self.thread_ids().map(|thread| format!("/proc/{}/task/{thread}", self.id))
    }

    /// What the system calls show, in which its threads were found blocked.
    fn blocked_activity(&self, stdin: Option<FileId>) -> Activity {
        let of_thread = |thread: String| {
            let call = fs::read_to_string(format!("{thread}/syscall")).unwrap_or_default();
            let mut fields = call.split(' ');
            match fields.next().and_then(|number| number.parse().ok()) {
                Some(libc::SYS_read | libc::SYS_readv)
                    if is_stdin(&thread, fields.next(), stdin) =>
                {
                    Activity::Reading
                }
                // Runtimes keep sleeping helper threads, so only a lone thread's sleep is telling.
                Some(libc::SYS_nanosleep | libc::SYS_clock_nanosleep) if self.threads == 1 => {
                    Activity::Sleeping
                }
                _ if call.starts_with("running") => Activity::Running,
                _ => Activity::Blocked,
            }
        };
        self.thread_folders().map(of_thread).max().unwrap_or(Activity::Blocked)
    }

    /// Resident bytes, with shared pages divided among their sharers.
    fn proportional_memory(&self) -> u64 {
        // Once the first thread has exited, only the others show the memory.
        let of_thread = |thread: String| kibibytes(&format!("{thread}/smaps_rollup"), "Pss:");
        let measured = self.thread_folders().find_map(of_thread);
        // A process can hide its maps. One that has just ended uses nothing.
        measured.or_else(|| Some(read_process(self.id)?.usage.resident)).unwrap_or(0)
    }

    /// Whether it runs in its parent's memory, as the child of a `vfork` does.
    fn borrows_memory(&self) -> bool {
        const KCMP_VM: i32 = 1;
        // SAFETY: no memory is passed.
        unsafe { libc::syscall(libc::SYS_kcmp, self.id, self.parent, KCMP_VM, 0, 0) == 0 }
    }
}

/// Whether a descriptor, given in hexadecimal, leads to the job's own `stdin`. A process that reads
/// a pipe from another of the job's is not waiting for the judge.
fn is_stdin(thread: &str, descriptor: Option<&str>, stdin: Option<FileId>) -> bool {
    let number = descriptor.and_then(|text| u32::from_str_radix(text.strip_prefix("0x")?, 16).ok());
    let Some(link) = number.map(|number| format!("{thread}/fd/{number}")) else { return false };
    fs::metadata(&link).is_ok_and(|file| Some((file.dev(), file.ino())) == stdin)
        || fs::read_link(&link).is_ok_and(|target| target.as_os_str() == CONTROLLING_TERMINAL)
}

/// The tasks of all users on this machine.
pub fn tasks_on_machine() -> Option<u64> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    load.split(['/', ' ']).nth(4)?.parse().ok()
}

/// How many processes the kernel has killed for want of memory since the machine started.
pub fn out_of_memory_kills() -> u64 {
    number_after("/proc/vmstat", "oom_kill ").unwrap_or(0)
}

fn kibibytes(path: &str, key: &str) -> Option<u64> {
    Some(number_after(path, key)? * 1024)
}

fn number_after(path: &str, key: &str) -> Option<u64> {
    // A status file holds the program's name, which need not be UTF-8.
    let bytes = fs::read(path).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let value = text.lines().find_map(|line| line.strip_prefix(key))?;
    value.split_whitespace().next()?.parse().ok()
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

pub fn read_process(id: i32) -> Option<Process> {
    let mut process = read_stat(&format!("/proc/{id}"), id)?;
    // Once the first thread has exited, only the others show the memory.
    if process.usage.resident == 0 && process.threads > 1 {
        let threads = process.thread_folders().filter_map(|thread| read_stat(&thread, id));
        process.usage.resident = threads.map(|thread| thread.usage.resident).max().unwrap_or(0);
    }
    Some(process)
}

fn read_stat(folder: &str, id: i32) -> Option<Process> {
    parse_stat(&fs::read(format!("{folder}/stat")).ok()?, id)
}

fn parse_stat(stat: &[u8], id: i32) -> Option<Process> {
    // The name before this bracket is the program's choice, and may hold anything.
    let after_name = str::from_utf8(&stat[memchr::memrchr(b')', stat)? + 1..]).ok()?;
    let fields: Vec<&str> = after_name.split_ascii_whitespace().collect();
    // Numbered as in proc_pid_stat(5).
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
    let page = rustix::param::page_size() as u64;
    Some(Process {
        id,
        parent: field(4)? as i32,
        usage: Usage {
            key: (id, field(22)?),
            cpu: tick * (field(14)? + field(15)?) as u32,
            children_cpu: tick * (field(16)? + field(17)?) as u32,
            resident: field(24)? * page,
            faulted: (field(10)? + field(12)?) * page,
        },
        threads: field(20)?,
        children_faults: field(11)? + field(13)?,
        state: *fields.first()?.as_bytes().first()?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn process(id: i32, parent: i32, state: char) -> Process {
        let stat =
            format!("{id} (a) R 9 ) {state} {parent} 1 1 0 -1 0 5 6 1 2 0 0 0 0 20 0 1 0 77 0 3");
        parse_stat(stat.as_bytes(), id).unwrap()
    }

    #[test]
    fn a_name_cannot_pass_for_the_fields_after_it() {
        let parsed = process(2, 1, 'S');
        assert_eq!((parsed.parent, parsed.state, parsed.threads), (1, b'S', 1));
        assert_eq!((parsed.usage.key, parsed.children_faults), ((2, 77), 8));
    }

    #[test]
    fn waiting_for_the_disk_is_running_but_waiting_for_a_sleeping_child_is_not() {
        assert!(is_any_running(&[process(2, 1, 'D')]));
        assert!(!is_any_running(&[process(2, 1, 'D'), process(3, 2, 'S')]));
        assert!(is_any_running(&[process(2, 1, 'D'), process(3, 2, 'R')]));
    }
}

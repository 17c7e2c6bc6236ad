//! Reading /proc: the descendants of this process, and what they are doing.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

/// One live or unreaped process.
pub struct Process {
    pub id: i32,
    parent: i32,
    /// With the id, this tells it from a later process that reuses the id.
    pub started: u64,
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub resident: u64,
    pub threads: u64,
    is_runnable: bool,
}

/// What a group of processes is doing, from the least to the most active.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Activity {
    /// Blocked on something that cannot be told.
    Blocked,
    /// In a timed sleep.
    Sleeping,
    /// Blocked in a read of standard input.
    Reading,
    /// Computing, or ready to.
    Running,
}

/// Finds this process's descendants, remembering who is not one to keep each scan short.
#[derive(Default)]
pub struct Descendants {
    outsiders: HashSet<i32>,
}

impl Descendants {
    pub fn scan(&mut self) -> Vec<Process> {
        let own_id = std::process::id() as i32;
        let ids: HashSet<i32> = numbered_entries("/proc").collect();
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

impl Process {
    /// Whether any thread is computing or ready to.
    pub fn is_running(&self) -> bool {
        let runs = |thread: String| read_stat(&thread, self.id).is_some_and(|t| t.is_runnable);
        self.is_runnable || (self.threads > 1 && self.thread_folders().any(runs))
    }

    pub fn activity(&self) -> Activity {
        if self.is_running() {
            return Activity::Running;
        }
        let of_thread = |thread: String| {
            let call = fs::read_to_string(format!("{thread}/syscall")).unwrap_or_default();
            let mut fields = call.split(' ');
            match fields.next().and_then(|number| number.parse().ok()) {
                Some(libc::SYS_read | libc::SYS_readv) if is_stdin(&thread, fields.next()) => {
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
    pub fn proportional_memory(&self) -> u64 {
        self.kibibytes("smaps_rollup", "Pss:").unwrap_or(self.resident)
    }

    pub fn stack_bytes(&self) -> u64 {
        self.kibibytes("status", "VmStk:").unwrap_or(0)
    }

    fn kibibytes(&self, file: &str, key: &str) -> Option<u64> {
        let text = fs::read_to_string(format!("/proc/{}/{file}", self.id)).ok()?;
        let value = text.lines().find_map(|line| line.strip_prefix(key))?;
        Some(value.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
    }

    fn thread_folders(&self) -> impl Iterator<Item = String> {
        let folder = format!("/proc/{}/task", self.id);
        numbered_entries(&folder).map(move |thread| format!("{folder}/{thread}"))
    }
}

/// Whether a descriptor, given in hexadecimal, leads where the thread's standard input does.
fn is_stdin(thread: &str, descriptor: Option<&str>) -> bool {
    let target = |number: u32| fs::read_link(format!("{thread}/fd/{number}")).ok();
    let number = descriptor.and_then(|text| u32::from_str_radix(text.strip_prefix("0x")?, 16).ok());
    number.is_some_and(|number| number == 0 || target(number) == target(0))
}

/// The tasks of all users on this machine.
pub fn tasks_on_machine() -> Option<u64> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    load.split(['/', ' ']).nth(4)?.parse().ok()
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn read_process(id: i32) -> Option<Process> {
    let mut process = read_stat(&format!("/proc/{id}"), id)?;
    // Once the first thread has exited, only the others show the memory.
    if process.resident == 0 && process.threads > 1 {
        let threads = process.thread_folders().filter_map(|thread| read_stat(&thread, id));
        process.resident = threads.map(|thread| thread.resident).max().unwrap_or(0);
    }
    Some(process)
}

fn read_stat(folder: &str, id: i32) -> Option<Process> {
    let stat = fs::read(format!("{folder}/stat")).ok()?;
    // The name before this bracket is the program's choice, and may hold anything.
    let after_name = str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
    let fields: Vec<&str> = after_name.split_ascii_whitespace().collect();
    // Numbered as in proc_pid_stat(5).
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
    Some(Process {
        id,
        parent: field(4)? as i32,
        started: field(22)?,
        cpu: tick * (field(14)? + field(15)?) as u32,
        children_cpu: tick * (field(16)? + field(17)?) as u32,
        resident: field(24)? * rustix::param::page_size() as u64,
        threads: field(20)?,
        is_runnable: matches!(*fields.first()?, "R" | "D"),
    })
}

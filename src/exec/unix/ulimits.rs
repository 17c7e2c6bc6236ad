//! The limits that the judge inherits from the user's shell. They are raised where that is allowed.
//! One that remains must not become a verdict, so a failure that it can explain is an error.

use crate::error::{Error, Result};
use crate::exec::{Completed, Exit, MAX_TASKS};
use crate::model::Limits;
use libc::{SIGABRT, SIGBUS, SIGKILL, SIGSEGV, SIGXCPU, SIGXFSZ};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// What runtimes and compilers print when they are refused memory, a task or a file.
const NO_MEMORY: &[&str] = &[
    "bad_alloc",
    "memoryerror",
    "memory allocation",
    "cannot allocate",
    "could not allocate",
    "failed to allocate",
    "out of memory",
    "memory exhausted",
    "insufficient memory",
    "could not reserve",
    "failed to reserve",
    "failed to map",
    "reserveshadowmemoryrange",
];
const NO_TASK: &[&str] = &[
    "resource temporarily unavailable",
    "can't start new thread",
    "unable to create native thread",
    "failed to create new os thread",
    "cannot fork",
];
const NO_FILE: &[&str] = &["too many open files"];

/// With fewer open files than this, runtimes may fail to start.
const ENOUGH_FILES: u64 = 256;
/// macOS may refuse more than this, even where its hard limit says that there is none.
const MOST_FILES_ON_MACOS: u64 = 10_240;
/// macOS never allows much more, so this is no shell's doing. Compiled programs are linked with a
/// larger stack, which the limit does not bind.
const STACK_ON_MACOS: u64 = 63 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Stack,
    AddressSpace,
    Data,
    Cpu,
    FileSize,
    Tasks,
    Files,
}

const KINDS: [(Kind, Resource); 7] = [
    (Kind::Stack, Resource::Stack),
    (Kind::AddressSpace, Resource::As),
    (Kind::Data, Resource::Data),
    (Kind::Cpu, Resource::Cpu),
    (Kind::FileSize, Resource::Fsize),
    (Kind::Tasks, Resource::Nproc),
    (Kind::Files, Resource::Nofile),
];

/// A hard limit that could not be lifted, in bytes, seconds or a count.
#[derive(Debug, Clone, Copy)]
struct Ceiling {
    kind: Kind,
    value: u64,
}

pub struct Ulimits(Vec<Ceiling>);

impl Ulimits {
    /// Raises this process's limits as far as it may, and notes those that remain.
    pub fn raise() -> Self {
        let mut ceilings = Vec::new();
        for (kind, resource) in KINDS {
            let inherited = getrlimit(resource);
            // The stack's soft limit shapes a process's memory, and is set for each program anyway.
            let up_to = |maximum| Rlimit {
                current: if kind == Kind::Stack { inherited.current } else { maximum },
                maximum,
            };
            // Only a privileged user may lift a hard limit.
            if inherited == up_to(None) || setrlimit(resource, up_to(None)).is_ok() {
                continue;
            }
            if setrlimit(resource, up_to(inherited.maximum)).is_err() && kind == Kind::Files {
                let current = Some(MOST_FILES_ON_MACOS.max(inherited.current.unwrap_or(0)));
                let _ = setrlimit(resource, Rlimit { current, ..inherited });
            }
            let is_the_systems_own = |value: &u64| {
                cfg!(target_os = "macos") && kind == Kind::Stack && *value >= STACK_ON_MACOS
            };
            if let Some(value) = inherited.maximum.filter(|value| !is_the_systems_own(value)) {
                ceilings.push(Ceiling { kind, value });
            }
        }
        Self(ceilings)
    }

    pub fn warnings(&self, limits: &Limits) -> Vec<String> {
        let tight = self.0.iter().filter(|ceiling| ceiling.is_below(limits));
        tight.map(|ceiling| format!("{ceiling}, so a right program may fail")).collect()
    }

    /// An error if an inherited limit, and not the program, may be why `run` failed.
    pub fn check(&self, run: &Completed) -> Result<()> {
        if run.was_stopped {
            return Ok(());
        }
        match self.0.iter().find(|ceiling| ceiling.explains(run)) {
            Some(ceiling) => Err(Error::machine(format!(
                "{ceiling}, which may be why a program failed (it {}); \
                 start the judge from a shell without that limit",
                run.exit
            ))),
            None => Ok(()),
        }
    }
}

impl Ceiling {
    /// Whether a program that keeps to `limits` could run into it.
    fn is_below(self, limits: &Limits) -> bool {
        match self.kind {
            Kind::Stack => self.value < limits.memory,
            // Programs reserve more than they use, as a vector does when it grows.
            Kind::AddressSpace | Kind::Data => self.value < 4 * limits.memory,
            Kind::Cpu => self.value as f64 <= limits.cpu.as_secs_f64(),
            Kind::FileSize => self.value <= limits.output,
            // It counts all of the user's tasks, not only the program's.
            Kind::Tasks => self.value < 4 * MAX_TASKS,
            Kind::Files => self.value < ENOUGH_FILES,
        }
    }

    fn explains(self, run: &Completed) -> bool {
        let killed_by = |signals: &[i32]| signals.iter().any(|&s| run.exit == Exit::Signalled(s));
        let complains = |markers: &[&str]| {
            let stderr = run.stderr_text().to_lowercase();
            markers.iter().any(|marker| stderr.contains(marker))
        };
        if !self.is_below(&run.limits) {
            // Virtual machines and sanitizers reserve gigabytes, whatever the memory limit.
            return matches!(self.kind, Kind::AddressSpace | Kind::Data)
                && run.exit != Exit::Exited(0)
                && complains(NO_MEMORY);
        }
        match self.kind {
            Kind::Stack => killed_by(&[SIGSEGV]) && run.peak_memory >= self.value / 4 * 3,
            Kind::AddressSpace | Kind::Data => {
                killed_by(&[SIGSEGV, SIGABRT, SIGBUS]) || complains(NO_MEMORY)
            }
            Kind::Cpu => {
                killed_by(&[SIGKILL, SIGXCPU]) && run.cpu.as_secs_f64() > 0.9 * self.value as f64
            }
            Kind::FileSize => {
                killed_by(&[SIGXFSZ])
                    || run.stdout.size() >= self.value
                    || complains(&["file too large", "file size limit"])
            }
            Kind::Tasks => complains(NO_TASK),
            Kind::Files => complains(NO_FILE),
        }
    }
}

impl std::fmt::Display for Ceiling {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let size = || format!("{} KiB", self.value >> 10);
        let (flag, what, amount) = match self.kind {
            Kind::Stack => ('s', "the stack", size()),
            Kind::AddressSpace => ('v', "virtual memory", size()),
            Kind::Data => ('d', "the heap", size()),
            Kind::Cpu => ('t', "CPU time", format!("{} s", self.value)),
            Kind::FileSize => ('f', "a file's size", size()),
            Kind::Tasks => ('u', "processes and threads", self.value.to_string()),
            Kind::Files => ('n', "open files", self.value.to_string()),
        };
        write!(formatter, "the shell's hard `ulimit -{flag}` limits {what} to {amount}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ulimit(kind: Kind, value: u64) -> Ulimits {
        Ulimits(vec![Ceiling { kind, value }])
    }

    #[test]
    fn a_small_stack_explains_only_a_crash_that_could_have_filled_it() {
        let stack = ulimit(Kind::Stack, 8 << 20);
        let mut crash = Completed::for_test(Exit::Signalled(SIGSEGV), "");
        crash.peak_memory = 1 << 20;
        assert!(stack.check(&crash).is_ok());
        crash.peak_memory = 9 << 20;
        assert!(stack.check(&crash).unwrap_err().to_string().contains("`ulimit -s`"));
        assert!(ulimit(Kind::Stack, 64 << 20).check(&crash).is_ok());
    }

    #[test]
    fn a_roomy_address_space_is_blamed_only_when_the_program_says_that_it_was_refused() {
        let roomy = ulimit(Kind::AddressSpace, 8 << 30);
        assert!(roomy.check(&Completed::for_test(Exit::Signalled(SIGSEGV), "")).is_ok());
        let refused = Completed::for_test(Exit::Exited(1), "Could not reserve enough space");
        assert!(roomy.check(&refused).is_err());
        assert!(roomy.warnings(&refused.limits).is_empty());
    }

    #[test]
    fn output_that_was_cut_short_is_never_compared() {
        let mut run = Completed::for_test(Exit::Exited(0), "");
        run.stdout = vec![0; 1024].into();
        assert!(ulimit(Kind::FileSize, 1024).check(&run).is_err());
        assert!(ulimit(Kind::FileSize, 2048).check(&run).is_ok());
    }
}

//! Seccomp: which system calls a program is refused.

use super::landlock::Abi;
use crate::exec::unix::checked;
use libc::{c_long, sock_filter};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xC000_00B7;

/// Calls from this number on are newer than this list was checked against, or belong to x32.
const FIRST_UNKNOWN_CALL: u32 = 463;
const FCHMODAT2: c_long = 452;

/// Ways out of the sandbox, and memory that outlives a process or is not counted as resident.
const ABSENT: &[c_long] = &[
    libc::SYS_io_uring_setup,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_open_by_handle_at,
    libc::SYS_fanotify_init,
    libc::SYS_syslog,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    // A filter cannot see these two's flags; C libraries fall back to `clone` and `openat`.
    libc::SYS_clone3,
    libc::SYS_openat2,
];

const EXTENDED_ATTRIBUTES: &[c_long] = &[
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
];

const MODE_CHANGES: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

/// Landlock guards neither a file's mode, nor these: its owner and times.
const METADATA_CHANGES: &[c_long] = &[
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// Calls whose first argument is a process to retune, where 0 means the caller.
const RETUNING: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

/// Calls whose first argument is a process to signal.
const SIGNALLING: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

/// Placeholders for the process id, which is known only in the child.
const OWN_PROCESS: u32 = 0x7FFF_FFF0;
const OWN_GROUP: u32 = OWN_PROCESS.wrapping_neg();

/// A test of the low 32 bits of an argument, after masking.
enum When<'a> {
    Is(u32, u32, &'a [u32]),
    IsNot(u32, u32, &'a [u32]),
}

const ALL_BITS: u32 = u32::MAX;

#[derive(Clone)]
pub struct Filter(Vec<sock_filter>);

impl Filter {
    /// What the launcher takes on once, for all its children to inherit.
    pub fn common(landlock: Option<Abi>) -> Self {
        let mut filter = Self(Vec::new());
        filter.load(4);
        filter.jump(libc::BPF_JEQ, ARCHITECTURE, 1, 0);
        filter.fail(libc::ENOSYS);
        filter.load(0);
        filter.jump(libc::BPF_JGE, FIRST_UNKNOWN_CALL, 0, 1);
        filter.fail(libc::ENOSYS);
        filter.refuse(ABSENT, libc::ENOSYS);
        filter.refuse(EXTENDED_ATTRIBUTES, libc::EOPNOTSUPP);
        let not_unix = || When::IsNot(0, ALL_BITS, &[libc::AF_UNIX as u32]);
        if landlock.is_some_and(Abi::guards_unix_sockets) {
            filter.refuse_when(libc::SYS_socket, not_unix(), libc::EACCES);
            filter.refuse_when(libc::SYS_socketpair, not_unix(), libc::EACCES);
        } else {
            filter.refuse(&[libc::SYS_socket], libc::EACCES);
            // One end of a datagram pair could still send to any named socket.
            let connected = [libc::SOCK_STREAM as u32, libc::SOCK_SEQPACKET as u32];
            let datagrams = When::IsNot(1, 0xF, &connected);
            filter.refuse_when(libc::SYS_socketpair, not_unix(), libc::EACCES);
            filter.refuse_when(libc::SYS_socketpair, datagrams, libc::EACCES);
        }
        let new_user = When::IsNot(0, libc::CLONE_NEWUSER as u32, &[0]);
        filter.refuse_when(libc::SYS_clone, new_user, libc::EPERM);
        // Inside a namespace, process 1 is the launcher, which later runs depend on.
        filter.refuse_when(libc::SYS_prlimit64, When::Is(0, ALL_BITS, &[1]), libc::EPERM);
        // Typing into a terminal, changing its driver, and `chattr` in both its forms.
        let requests = [libc::TIOCSTI as u32, libc::TIOCSETD as u32, 0x4008_6602, 0x401C_5820];
        filter.refuse_when(libc::SYS_ioctl, When::Is(1, ALL_BITS, &requests), libc::EPERM);
        filter.finish()
    }

    /// Hands changes of mode to a listener. Other architectures' calls fail in the common filter.
    pub(super) fn mode_changes() -> Self {
        let mut filter = Self(Vec::new());
        filter.load(0);
        filter.match_any(MODE_CHANGES);
        filter.push(libc::BPF_RET, libc::SECCOMP_RET_USER_NOTIF, 0, 0);
        filter.finish()
    }

    /// This filter, also handing requests for nameless files to a listener.
    pub(super) fn handing_over_temporary_files(mut self) -> Self {
        // The last instruction allows whatever is left.
        self.0.pop();
        let nameless = libc::O_TMPFILE as u32;
        let test = When::Is(2, nameless, &[nameless]);
        self.return_when(libc::SYS_openat, test, libc::SECCOMP_RET_USER_NOTIF);
        self.finish()
    }

    /// What stands in for the read-only mounts and private process ids of namespaces.
    pub fn without_namespaces(landlock: Option<Abi>, serves_modes: bool) -> Self {
        let mut filter = Self(Vec::new());
        filter.load(0);
        // These report success and do nothing, as linkers and shells expect them to work.
        filter.refuse(METADATA_CHANGES, 0);
        if !serves_modes {
            filter.refuse(MODE_CHANGES, 0);
        }
        filter.refuse(&[libc::SYS_setsid, libc::SYS_setpgid], 0);
        for &call in RETUNING {
            let another = When::IsNot(0, ALL_BITS, &[0, OWN_PROCESS]);
            filter.refuse_when(call, another, libc::EPERM);
        }
        filter.refuse(&[libc::SYS_setpriority, libc::SYS_ioprio_set], 0);
        if landlock.is_none() {
            let tracing = [
                libc::SYS_ptrace,
                libc::SYS_process_vm_readv,
                libc::SYS_process_vm_writev,
                libc::SYS_pidfd_getfd,
            ];
            filter.refuse(&tracing, libc::EPERM);
        }
        if !landlock.is_some_and(Abi::guards_signals) {
            filter.keep_signals_inside();
        }
        if !landlock.is_some_and(Abi::guards_truncation) {
            filter.refuse(&[libc::SYS_truncate], libc::EACCES);
            // Landlock checks the modes that write; the other two would truncate unchecked.
            let mask = (libc::O_ACCMODE | libc::O_TRUNC) as u32;
            let truncate = libc::O_TRUNC as u32;
            let modes = [truncate, truncate | libc::O_ACCMODE as u32];
            filter.refuse_when(libc::SYS_openat, When::Is(2, mask, &modes), libc::EACCES);
            #[cfg(target_arch = "x86_64")]
            filter.refuse_when(libc::SYS_open, When::Is(1, mask, &modes), libc::EACCES);
        }
        filter.finish()
    }

    fn keep_signals_inside(&mut self) {
        const F_SETOWN_EX: u32 = 15;
        const FIOSETOWN: u32 = 0x8901;
        const SIOCSPGRP: u32 = 0x8902;
        for &call in SIGNALLING {
            let another = When::IsNot(0, ALL_BITS, &[0, OWN_PROCESS, OWN_GROUP]);
            self.refuse_when(call, another, libc::EPERM);
        }
        self.refuse(&[libc::SYS_pidfd_send_signal], libc::ENOSYS);
        // A descriptor's owner is signalled when it becomes ready.
        let commands = When::Is(1, ALL_BITS, &[libc::F_SETOWN as u32, F_SETOWN_EX]);
        self.refuse_when(libc::SYS_fcntl, commands, libc::EPERM);
        let requests = When::Is(1, ALL_BITS, &[FIOSETOWN, SIOCSPGRP]);
        self.refuse_when(libc::SYS_ioctl, requests, libc::EPERM);
    }

    /// Applies the filter to the calling process for good. Does not allocate.
    pub fn enforce(&mut self) -> io::Result<()> {
        let process = std::process::id();
        for instruction in &mut self.0 {
            instruction.k = match instruction.k {
                OWN_PROCESS => process,
                OWN_GROUP => process.wrapping_neg(),
                other => other,
            };
        }
        self.install(0).map(drop)
    }

    /// Applies the filter, and returns the descriptor on which its calls arrive.
    pub(super) fn listen(mut self) -> io::Result<OwnedFd> {
        let descriptor = self.install(libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
        // SAFETY: the result is a new descriptor.
        Ok(unsafe { OwnedFd::from_raw_fd(descriptor as i32) })
    }

    fn install(&mut self, flags: libc::c_ulong) -> io::Result<i64> {
        let program = libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        // Without this flag, older kernels slow the program down to stop speculation.
        let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        let mode = libc::SECCOMP_SET_MODE_FILTER;
        // SAFETY: the program and its instructions outlive the call.
        checked(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &program) })
    }

    fn refuse(&mut self, calls: &[c_long], errno: i32) {
        self.match_any(calls);
        self.fail(errno);
    }

    /// Skips the next instruction unless the call is one of `calls`.
    fn match_any(&mut self, calls: &[c_long]) {
        for (index, &call) in calls.iter().enumerate() {
            let remaining = calls.len() - 1 - index;
            self.jump(libc::BPF_JEQ, call as u32, remaining, usize::from(remaining == 0));
        }
    }

    fn refuse_when(&mut self, call: c_long, test: When, errno: i32) {
        self.return_when(call, test, libc::SECCOMP_RET_ERRNO | errno as u32);
    }

    fn return_when(&mut self, call: c_long, test: When, action: u32) {
        let (When::Is(argument, mask, values) | When::IsNot(argument, mask, values)) = test;
        let refuses_match = matches!(test, When::Is(..));
        self.jump(libc::BPF_JEQ, call as u32, 0, values.len() + 4);
        self.load(16 + 8 * argument);
        self.push(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, mask, 0, 0);
        for (index, &value) in values.iter().enumerate() {
            let remaining = values.len() - 1 - index;
            let on_match = remaining + usize::from(!refuses_match);
            let otherwise = usize::from(remaining == 0 && refuses_match);
            self.jump(libc::BPF_JEQ, value, on_match, otherwise);
        }
        self.push(libc::BPF_RET, action, 0, 0);
        self.load(0);
    }

    fn finish(mut self) -> Self {
        self.push(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0);
        self
    }

    /// Loads the word at `offset` of `seccomp_data`: the call at 0, arguments from 16.
    fn load(&mut self, offset: u32) {
        self.push(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset, 0, 0);
    }

    fn jump(&mut self, test: u32, value: u32, if_true: usize, if_false: usize) {
        self.push(libc::BPF_JMP | test | libc::BPF_K, value, if_true, if_false);
    }

    fn fail(&mut self, errno: i32) {
        self.push(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | errno as u32, 0, 0);
    }

    fn push(&mut self, code: u32, k: u32, jt: usize, jf: usize) {
        self.0.push(sock_filter { code: code as u16, jt: jt as u8, jf: jf as u8, k });
    }
}

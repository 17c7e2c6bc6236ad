//! Keeps the launcher small. The kernel starts a child's peak memory from its parent's, so the
//! launcher's own size is the least that any program can be seen to use.

use rustix::fs::{Mode, OFlags};
use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;

#[derive(Default)]
pub struct Footprint {
    peak_control: Option<File>,
    has_grown: bool,
}

impl Footprint {
    /// `proc` is /proc, opened before the mounts became read-only.
    pub fn new(proc: File) -> Self {
        let opened = rustix::fs::openat(
            proc,
            "self/clear_refs",
            OFlags::WRONLY | OFlags::CLOEXEC,
            Mode::empty(),
        );
        Self { peak_control: opened.ok().map(File::from), has_grown: true }
    }

    /// Notes that code has run which a quick job does not need.
    pub fn grow(&mut self) {
        self.has_grown = true;
    }

    /// Lets go of the code that has run so far, and forgets the peak that it made.
    pub fn shrink(&mut self) {
        const RESET_PEAK: &[u8] = b"5";
        if let (Some(control), true) = (&mut self.peak_control, std::mem::take(&mut self.has_grown))
        {
            // SAFETY: the callback keeps to the contract of `dl_iterate_phdr`.
            unsafe { libc::dl_iterate_phdr(Some(release_code), std::ptr::null_mut()) };
            let _ = control.write(RESET_PEAK);
        }
    }
}

unsafe extern "C" fn release_code(
    object: *mut libc::dl_phdr_info,
    _: usize,
    _: *mut c_void,
) -> c_int {
    let page = rustix::param::page_size() as u64;
    // SAFETY: the loader passes a live description. Only whole pages of segments that were never
    // writable are released, and those are read from their file again when needed.
    unsafe {
        let segments = std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
        for segment in
            segments.iter().filter(|s| s.p_type == libc::PT_LOAD && s.p_flags & libc::PF_W == 0)
        {
            let address = (*object).dlpi_addr + segment.p_vaddr;
            let (start, end) =
                (address.next_multiple_of(page), (address + segment.p_filesz) / page * page);
            libc::madvise(
                start as *mut c_void,
                end.saturating_sub(start) as usize,
                libc::MADV_DONTNEED,
            );
        }
    }
    0
}

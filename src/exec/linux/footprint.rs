//! Keeps the launcher small. The kernel starts a child's peak memory from its parent's, so the
//! launcher's own size is the least that a program which borrows its memory can be seen to use.

use rustix::fs::{Mode, OFlags};
use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;
use std::ops::Range;

/// Every mapping adds to the cost of a fork, so the stripes are wide while programs are forked.
const WIDE_STRIPE: usize = 256 << 10;
/// The launcher's code lies scattered through the judge's, so most of a wide stripe would be waste.
const NARROW_STRIPE: usize = 64 << 10;

#[derive(Default)]
pub struct Footprint {
    peak_control: Option<File>,
    code: Vec<Range<usize>>,
    has_grown: bool,
    has_narrow_stripes: bool,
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
        let code = find_code();
        code.iter().for_each(|range| stripe(range, WIDE_STRIPE));
        Self {
            peak_control: opened.ok().map(File::from),
            code,
            has_grown: true,
            has_narrow_stripes: false,
        }
    }

    pub fn can_shrink(&self) -> bool {
        self.peak_control.is_some()
    }

    /// Notes that code has run which a quick job does not need.
    pub fn grow(&mut self) {
        self.has_grown = true;
    }

    /// Lets go of the code that has run so far, and forgets the peak that it made.
    pub fn shrink(&mut self) {
        const RESET_PEAK: &[u8] = b"5";
        if self.has_grown
            && let Some(control) = &mut self.peak_control
        {
            self.has_grown = false;
            if !std::mem::replace(&mut self.has_narrow_stripes, true) {
                self.code.iter().for_each(|range| stripe(range, NARROW_STRIPE));
            }
            self.code.iter().cloned().for_each(release);
            let _ = control.write(RESET_PEAK);
        }
    }
}

/// Makes each stripe of the code a mapping of its own. On recent kernels, touching one page can map
/// 2 MiB of a file, but never past the end of a mapping.
fn stripe(code: &Range<usize>, width: usize) {
    // SAFETY: both kinds of advice change only what a core dump holds.
    let advise = |start: usize, length: usize, advice: c_int| unsafe {
        libc::madvise(start as *mut c_void, length, advice);
    };
    advise(code.start, code.len(), libc::MADV_DODUMP);
    for start in (code.start.next_multiple_of(width)..code.end).step_by(2 * width) {
        advise(start, width.min(code.end - start), libc::MADV_DONTDUMP);
    }
}

fn release(code: Range<usize>) {
    // SAFETY: these pages were never writable, so they are read from their file again when needed.
    unsafe { libc::madvise(code.start as *mut c_void, code.len(), libc::MADV_DONTNEED) };
}

/// The whole pages of every loaded segment that is not writable.
fn find_code() -> Vec<Range<usize>> {
    unsafe extern "C" fn add(object: *mut libc::dl_phdr_info, _: usize, to: *mut c_void) -> c_int {
        // SAFETY: the loader passes a live description, and the list that it was given.
        let (base, segments, found) = unsafe {
            let (first, count) = ((*object).dlpi_phdr, (*object).dlpi_phnum.into());
            let segments = std::slice::from_raw_parts(first, count);
            ((*object).dlpi_addr, segments, &mut *to.cast::<Vec<Range<usize>>>())
        };
        let page = rustix::param::page_size();
        for segment in segments {
            if segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_W == 0 {
                let start = (base + segment.p_vaddr) as usize;
                let end = start + segment.p_filesz as usize;
                found.push(start.next_multiple_of(page)..end / page * page);
            }
        }
        0
    }
    let mut found: Vec<Range<usize>> = Vec::new();
    // SAFETY: `add` keeps to the contract of `dl_iterate_phdr`, and `found` outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut found).cast()) };
    found
}

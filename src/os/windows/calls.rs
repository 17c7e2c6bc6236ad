//! Safe forms of the Windows calls that the standard library lacks.

#![allow(unsafe_code)]

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{
    AsRawHandle, AsRawSocket, BorrowedHandle, BorrowedSocket, FromRawHandle, OwnedHandle,
};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::time::Duration;
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::Networking::WinSock::{POLLRDNORM, WSAPOLLFD, WSAPoll};
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;
use windows_sys::Win32::System::Console::{
    CONSOLE_SCREEN_BUFFER_INFO, CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent, GetConsoleMode,
    GetConsoleScreenBufferInfo, SetConsoleCtrlHandler, SetConsoleMode,
};
use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetProcessTimes, IDLE_PRIORITY_CLASS, SetPriorityClass,
};
use windows_sys::core::BOOL;

fn checked(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

pub fn pipe(capacity: usize) -> io::Result<(PipeReader, PipeWriter)> {
    let mut reader = null_mut();
    let mut writer = null_mut();
    // SAFETY: on success both are new handles, which nothing else owns.
    unsafe {
        checked(CreatePipe(&mut reader, &mut writer, null(), capacity as u32))?;
        let reader = OwnedHandle::from_raw_handle(reader);
        let writer = OwnedHandle::from_raw_handle(writer);
        Ok((reader.into(), writer.into()))
    }
}

/// The bytes waiting in a pipe. It fails once the pipe is empty and has no writer.
pub fn peek(pipe: &PipeReader) -> io::Result<u32> {
    let mut waiting = 0;
    let pipe = pipe.as_raw_handle();
    // SAFETY: the handle is open, and only `waiting` is written.
    checked(unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), &mut waiting, null_mut()) })?;
    Ok(waiting)
}

/// Whether reading or accepting would return at once, if only with an error.
pub fn is_readable(socket: BorrowedSocket) -> bool {
    let fd = socket.as_raw_socket() as usize;
    let mut entry = WSAPOLLFD { fd, events: POLLRDNORM, revents: 0 };
    // SAFETY: the list has the one entry that is stated.
    unsafe { WSAPoll(&mut entry, 1, 0) != 0 }
}

/// The name of an existing file in the style of DOS, where its drive keeps such names.
pub fn short_path(path: &Path) -> Option<PathBuf> {
    let long: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut short = vec![0; 1024];
    // SAFETY: the name ends with a zero, and the buffer has the length that is stated.
    let length =
        unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    let written = short.get(..length as usize).filter(|written| !written.is_empty())?;
    Some(OsString::from_wide(written).into())
}

/// It fails unless `stream` is a console.
pub fn console_mode(stream: BorrowedHandle) -> io::Result<u32> {
    let mut mode = 0;
    // SAFETY: the handle is open, and only `mode` is written.
    checked(unsafe { GetConsoleMode(stream.as_raw_handle(), &mut mode) })?;
    Ok(mode)
}

pub fn set_console_mode(stream: BorrowedHandle, mode: u32) -> io::Result<()> {
    // SAFETY: the handle is open, and no memory is passed.
    checked(unsafe { SetConsoleMode(stream.as_raw_handle(), mode) })
}

pub fn console_screen(stream: BorrowedHandle) -> Option<CONSOLE_SCREEN_BUFFER_INFO> {
    let mut screen = CONSOLE_SCREEN_BUFFER_INFO::default();
    // SAFETY: the handle is open, and only `screen` is written.
    checked(unsafe { GetConsoleScreenBufferInfo(stream.as_raw_handle(), &mut screen) }).ok()?;
    Some(screen)
}

/// Has `handler` called, on a new thread, for Ctrl-C, Ctrl-Break and the closing of the console.
pub fn on_console_events(handler: extern "system" fn(u32) -> BOOL) -> io::Result<()> {
    // SAFETY: the handler is a safe function that lives as long as the program.
    checked(unsafe { SetConsoleCtrlHandler(Some(handler), 1) })
}

pub fn send_ctrl_break(group: u32) -> io::Result<()> {
    // SAFETY: no memory is passed.
    checked(unsafe { GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, group) })
}

pub fn lower_priority() {
    // SAFETY: no memory is passed.
    unsafe { SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS) };
}

pub fn own_cpu_time() -> Duration {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: only the four times are written.
    unsafe {
        GetProcessTimes(GetCurrentProcess(), &mut created, &mut exited, &mut kernel, &mut user)
    };
    let ticks =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos((ticks(kernel) + ticks(user)) * 100)
}

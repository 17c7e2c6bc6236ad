//! Gives a program on Windows a large stack. The size is a number in the program's file, so setting
//! it there works for every compiler and linker.

use crate::os::files::{read_from_start, write_at};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// This is only reserved. What the program touches counts as its memory.
const STACK_BYTES: u64 = 1 << 30;
/// A 32-bit program has 2 GiB of addresses in all, and each thread reserves a stack too.
const STACK_BYTES_IN_32_BITS: u32 = 256 << 20;
const HEADER_BYTES: u64 = 4096;

/// Does so for the program that was built in `folder`, if it is machine code.
pub fn enlarge_in(folder: &Path) -> io::Result<()> {
    for path in ["main", "main.exe"].map(|name| folder.join(name)) {
        if !path.is_file() {
            continue;
        }
        let file = File::options().read(true).write(true).open(path)?;
        let mut header = Vec::new();
        read_from_start(&file).take(HEADER_BYTES).read_to_end(&mut header)?;
        if let Some((offset, size)) = larger_size_field(&header) {
            write_at(&file, &size, offset as u64)?;
        }
    }
    Ok(())
}

/// Where a Portable Executable's `header` has `SizeOfStackReserve`, and the bytes to put there.
fn larger_size_field(header: &[u8]) -> Option<(usize, Vec<u8>)> {
    header.strip_prefix(b"MZ")?;
    let signature = u32::from_le_bytes(*header.get(0x3C..)?.first_chunk()?) as usize;
    header.get(signature..)?.strip_prefix(b"PE\0\0")?;
    let optional_header = signature + 24;
    let size = match header.get(optional_header..optional_header + 2)? {
        [0x0B, 0x01] => STACK_BYTES_IN_32_BITS.to_le_bytes().to_vec(),
        [0x0B, 0x02] => STACK_BYTES.to_le_bytes().to_vec(),
        _ => return None,
    };
    let offset = optional_header + 72;
    let stated = header.get(offset..offset + size.len())?;
    // The user's own flags may have asked for more.
    stated.iter().rev().lt(size.iter().rev()).then_some((offset, size))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(bits: u8, stack_bytes: u64) -> Vec<u8> {
        let mut header = vec![0; 400];
        header[..2].copy_from_slice(b"MZ");
        header[0x3C] = 128;
        header[128..130].copy_from_slice(b"PE");
        header[152..154].copy_from_slice(&[0x0B, bits / 32]);
        header[224..232].copy_from_slice(&stack_bytes.to_le_bytes());
        header
    }

    #[test]
    fn the_stack_is_enlarged_in_the_programs_own_word_size_and_never_reduced() {
        let wide = vec![0, 0, 0, 0x40, 0, 0, 0, 0];
        assert_eq!(larger_size_field(&header(64, 2 << 20)), Some((224, wide)));
        assert_eq!(larger_size_field(&header(32, 2 << 20)), Some((224, vec![0, 0, 0, 0x10])));
        assert_eq!(larger_size_field(&header(64, 2 << 30)), None);
        assert_eq!(larger_size_field(&header(64, 0)[..228]), None);
        assert_eq!(larger_size_field(b"#!/bin/sh"), None);
    }
}

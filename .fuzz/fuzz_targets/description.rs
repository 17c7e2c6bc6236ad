//! The data is a description, then perhaps a NUL byte and an input. Nothing may panic or hang, and
//! whatever a description generates, it must read back as it was.

#![no_main]

use judge::internal::spec::{Spacing, Spec};

/// A description may fairly ask for millions of values, which would only slow the search.
const MAX_READ_BYTES: usize = 4096;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut parts = data.splitn(2, |&byte| byte == 0);
    let text = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let input = parts.next();
    let Ok(spec) = Spec::parse("fuzz", &text) else { return };
    if let Some(input) = input {
        let is_valid = spec.validate(input, Spacing::Loose).is_ok();
        assert!(spec.read(input).is_some() || !is_valid);
    }
    let seed = data.len() as u64;
    if let Ok(generated) = spec.generate(seed, 1 + seed % 7)
        && generated.len() <= MAX_READ_BYTES
    {
        let reading = spec.read(&generated).expect("it has its own description's shape");
        assert_eq!(reading.document.render(), generated);
    }
});

//! The data is an input. Guessing its format may neither panic nor hang. This is a target of its own,
//! since a guess is a search, and far slower than reading a description.

#![no_main]

use judge::internal::spec::{Purpose, Spec};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    Spec::draft(&[input], Purpose::Shrinking);
    Spec::draft(&[input], Purpose::Showing { largest_size: 100 });
});

//! `bits/stdc++.h`, which most C++ solutions include, for compilers that lack it, such as Apple's.

use super::template::Values;
use super::unit::Unit;
use crate::exec::FileSet;
use std::path::Path;

/// Named by a relative path, the header stays out of a build's inputs.
const FOLDER: &str = "judge-include";

/// The folder is searched last, so a compiler that has the header uses its own.
pub fn supply(unit: &Unit, files: &mut FileSet, values: &mut Values) {
    if unit.language.compile.windows(2).any(|pair| pair == ["-x", "c++"]) {
        files
            .add(Path::new(FOLDER).join("bits").join("stdc++.h"), include_str!("library/stdc++.h"));
        values.append("flags", "-idirafter");
        values.append("flags", FOLDER);
    }
}

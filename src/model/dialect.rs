//! The ways of calling a checker that belong to one site's format.

use serde::Serialize;

/// How a package's checker or interactor departs from its `Protocol`. Only loaders choose one.
/// Where a dialect needs the case's points, they are the case's first jury argument.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Dialect {
    /// testlib's, and the checker is also given the case's jury arguments.
    WithArguments,
    /// testlib's, but the interactor is called with the input and the answer.
    Dmoj,
    /// The same, and `partial 1/3` on stderr gives a share.
    Coci,
    /// `answer output input`; two numbers on successive lines of stdout are a fraction.
    Peg,
    /// testlib's, where points are a share, or above 1 a percentage.
    Hydro,
    /// `input answer output`; any status but 0 rejects.
    Hustoj,
    /// `input output`; any status but 0 rejects.
    Qduoj,
    /// `input output answer points score message`; it writes the last two files.
    Lemon,
    /// No arguments; it reads `input`, `user_out`, `answer` and `code`, and prints a percentage.
    Syzoj,
}

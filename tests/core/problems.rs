//! The bundled problems. `judge verify` proves their cases; these tests cover what it does not.

use crate::common::Folder;
use std::path::Path;

const SOLUTIONS: [(&str, &str); 11] = [
    ("battleship", env!("CARGO_BIN_EXE_battleship")),
    ("fool", env!("CARGO_BIN_EXE_fool")),
    ("forbidden", env!("CARGO_BIN_EXE_forbidden")),
    ("guess", env!("CARGO_BIN_EXE_guess")),
    ("holy-night", env!("CARGO_BIN_EXE_holy-night")),
    ("nonogram", env!("CARGO_BIN_EXE_nonogram")),
    ("novelty", env!("CARGO_BIN_EXE_novelty")),
    ("rotate45", env!("CARGO_BIN_EXE_rotate45")),
    ("scanner", env!("CARGO_BIN_EXE_scanner")),
    ("scrabble", env!("CARGO_BIN_EXE_scrabble")),
    ("solitude", env!("CARGO_BIN_EXE_solitude")),
];

#[test]
fn a_bundled_problem_is_judged_from_an_empty_folder() {
    Folder::new().judge("test -p scrabble").exits(0).says("main.rs (Rust) on scrabble (bundled)");
    Folder::new().judge("test -p guess").exits(0).says("talks to interactor.rs");
}

#[test]
fn bundled_problems_need_no_rust_compiler() {
    let folder = Folder::new();
    folder.write("judge.toml", "[languages.rust]\ntools = ['no-such-rustc']");
    folder.judge("test -p scrabble").exits(2).says("no-such-rustc");
    // Generated cases and their answers, a checker, and an interactor.
    for name in ["rotate45", "forbidden", "guess"] {
        let (_, program) = SOLUTIONS.iter().find(|(own, _)| *own == name).unwrap();
        folder.expect(&format!("-c \"'{program}'\" -p {name} -t 60"), "AC");
        folder.expect(&format!("-c 'echo x' -p {name} --samples"), "WA");
    }
    folder.judge("stress -c 'echo 7' -p rotate45").exits(1).says("shrunk");
}

#[test]
fn malformed_input_gets_one_error_line() {
    for (name, program) in SOLUTIONS {
        // Any two lines are a game of Scrabble.
        let inputs: &[&[u8]] = if name == "scrabble" {
            &[b""]
        } else {
            &[b"", b"\xFF x\n", b"3 3\n?\n", b"99999999999999999999 1\n"]
        };
        for input in inputs {
            let output = assert_cmd::Command::new(program).write_stdin(*input).output().unwrap();
            let stderr = String::from_utf8_lossy(&output.stderr);
            assert_eq!(
                (output.status.code(), stderr.lines().count()),
                (Some(1), 1),
                "{name} on {input:?}: {stderr}"
            );
        }
    }
}

/// A clone that is made without link support holds a text file in place of each link.
#[test]
fn the_checkout_has_no_symbolic_links() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pending = vec![checkout.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in folder.read_dir().unwrap() {
            let path = entry.unwrap().path();
            // Cargo and Python's tools mark their build folders with this tag.
            let is_generated = path == checkout.join("target")
                || path.ends_with(".git")
                || path.join("CACHEDIR.TAG").exists();
            if is_generated {
                continue;
            }
            assert!(!path.is_symlink(), "{} is a link", path.display());
            if path.is_dir() {
                pending.push(path);
            }
        }
    }
}

#[test]
fn a_problem_that_is_copied_alone_verifies_and_exports() {
    crate::needs!("rustc");
    let folder = Folder::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("problems/scrabble");
    for file in ["main.rs", "generator.rs", "validator.rs"] {
        folder.write(Path::new("copy").join(file), std::fs::read(source.join(file)).unwrap());
    }
    let marker = "uses_kit = true\n[[generated]]\nname = 'one'\nseed = 1\nsize = 5\n";
    folder.write("copy/problem.toml", marker).judge("verify copy").exits(0);
    folder.judge("export copy --icpc -o exported").exits(0);
    let validator = folder.read("exported/input_validators/validator/validator.rs");
    assert!(validator.contains("mod reader {") && !validator.contains("#[path"), "{validator}");
    folder.judge("verify exported").exits(0);
}

#[test]
#[cfg(all(target_os = "linux", target_endian = "little"))]
fn the_judge_is_position_independent() {
    const ET_DYN: [u8; 2] = [3, 0];
    let executable = std::fs::read(crate::common::JUDGE).unwrap();
    assert_eq!(executable[16..18], ET_DYN);
}

/// The problem's own solution answers 120 small generated inputs, and its brute force is judged on them.
fn agrees_with_brute_force(name: &str) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("problems").join(name);
    let folder = Folder::new();
    for file in ["main.rs", "generator.rs", "checker.rs"] {
        let _ = std::fs::copy(source.join(file), folder.path(file));
    }
    let cases = (1..=120).map(|seed| {
        format!("[[generated]]\nname = '{seed}'\nseed = {seed}\nsize = {}\n", 1 + seed % 6)
    });
    folder.write(
        "problem.toml",
        format!("uses_kit = true\ntime_limit = 20\n{}", cases.collect::<String>()),
    );
    let mut candidates = source
        .join("solutions")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path().join("brute_force.rs"));
    let brute_force = candidates.find(|path| path.exists()).unwrap();
    folder
        .judge(&format!("test '{}' -p .", brute_force.display()))
        .exits(0)
        .says("120 of 120 passed");
}

macro_rules! brute_force_tests {
    ($($name:ident),*) => {
        mod agrees_with_brute_force {
            $(#[test]
            fn $name() {
                super::agrees_with_brute_force(&stringify!($name).replace('_', "-"));
            })*
        }
    };
}

brute_force_tests!(
    battleship, fool, forbidden, holy_night, nonogram, novelty, rotate45, scanner, scrabble,
    solitude
);

//! Embeds problems/ in the library, so that an installed judge has the problems too.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The folder of the modules that the problems' generators and validators share.
const KIT: &str = "kit";
/// A problem's own programs, which are compiled in as well.
const ROLES: [&str; 5] = ["main.rs", "generator.rs", "validator.rs", "checker.rs", "interactor.rs"];
/// Added to each, since its `main` is private.
const ENTRY: &str =
    "\npub fn run_main() -> std::process::ExitCode { std::process::Termination::report(main()) }\n";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=problems");
    enlarge_stack_on_windows();
    let output = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let problems = env::current_dir()?.join("problems");
    let kit = problems.join(KIT);
    let mut kit_hasher = DefaultHasher::new();
    let kit_files = file_table(&kit, &mut kit_hasher)?;
    let mut bundles = String::new();
    let mut programs = Vec::new();
    for folder in sorted_entries(&problems)? {
        if !folder.join("problem.toml").is_file() {
            continue;
        }
        let name = folder.file_name().unwrap_or_default();
        // The kit decides what a problem's programs do, so it is part of the problem's digest.
        let mut hasher = kit_hasher.clone();
        let files = file_table(&folder, &mut hasher)?;
        let digest = format!("{:016x}", hasher.finish());
        let _ = write!(bundles, "Bundle {{ name: {name:?}, digest: {digest:?}, files: {files} }},");
        copy_rust_files(&kit, &output, &Path::new(&digest).join(KIT))?;
        programs.extend(copy_rust_files(&folder, &output, &Path::new(&digest).join(name))?);
    }
    fs::write(output.join("kit.rs"), kit_files)?;
    fs::write(output.join("bundles.rs"), format!("&[{bundles}]"))?;
    fs::write(output.join("programs.rs"), program_table(&output, &programs))
}

/// Windows gives a program 1 MiB of stack unless its file asks for more. The problems' own programs
/// run inside the judge's executable, and count on as much as a solution gets.
fn enlarge_stack_on_windows() {
    const BYTES: u32 = 256 << 20;
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{BYTES}");
    } else {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{BYTES}");
    }
}

/// Code for a slice of the names and contents of the files under `folder`, which are also hashed.
fn file_table(folder: &Path, hasher: &mut DefaultHasher) -> io::Result<String> {
    let mut rows = String::new();
    for path in files_under(folder)? {
        let name = path.strip_prefix(folder).map_err(io::Error::other)?;
        (name, fs::read(&path)?).hash(hasher);
        let _ = write!(rows, "({name:?}, include_bytes!({path:?})),");
    }
    Ok(format!("&[{rows}]"))
}

/// Copies the Rust files of `folder` to `place` within `output`, and returns the programs' places.
fn copy_rust_files(folder: &Path, output: &Path, place: &Path) -> io::Result<Vec<PathBuf>> {
    fs::create_dir_all(output.join(place))?;
    let mut programs = Vec::new();
    for path in sorted_entries(folder)? {
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let copy = place.join(path.file_name().unwrap_or_default());
        let mut text = fs::read_to_string(&path)?;
        if ROLES.iter().any(|role| path.ends_with(role)) {
            text += ENTRY;
            programs.push(copy.clone());
        }
        fs::write(output.join(copy), text)?;
    }
    Ok(programs)
}

fn program_table(output: &Path, programs: &[PathBuf]) -> String {
    let mut modules = String::new();
    let mut rows = String::new();
    for (index, place) in programs.iter().enumerate() {
        let _ = writeln!(modules, "#[path = {:?}] mod program_{index};", output.join(place));
        let _ = write!(rows, "({place:?}, program_{index}::run_main),");
    }
    format!("{modules}pub static PROGRAMS: &[(&str, fn() -> std::process::ExitCode)] = &[{rows}];")
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] != b'.'));
    paths.sort();
    Ok(paths)
}

fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in sorted_entries(folder)? {
        if path.is_dir() {
            files.extend(files_under(&path)?);
        } else {
            files.push(path);
        }
    }
    Ok(files)
}

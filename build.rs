//! Embeds problems/ in the library, so that an installed judge has the problems too, and says how
//! to link the command.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// A problem's own programs, which are compiled in as well.
const ROLES: [&str; 5] = ["main.rs", "generator.rs", "validator.rs", "checker.rs", "interactor.rs"];
/// Added to each, since its `main` is private.
const ENTRY: &str =
    "\npub fn run_main() -> std::process::ExitCode { std::process::Termination::report(main()) }\n";

fn main() -> io::Result<()> {
    // A fixed address spares the judge, and each launcher, relocating 500 KB of tables as it starts.
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "gnu") {
        println!("cargo::rustc-link-arg-bin=judge=-no-pie");
    }
    println!("cargo::rerun-if-changed=problems");
    let output = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let (mut bundles, mut programs) = (String::new(), Vec::new());
    for folder in sorted_entries(&env::current_dir()?.join("problems"))? {
        if !folder.join("problem.toml").is_file() {
            continue;
        }
        let name = folder.file_name().unwrap_or_default();
        let (digest, files) = list_files(&folder)?;
        let _ =
            write!(bundles, "Bundle {{ name: {name:?}, digest: {digest:?}, files: &[{files}] }},");
        programs.extend(copy_programs(&folder, &output, &Path::new(&digest).join(name))?);
    }
    fs::write(output.join("bundles.rs"), format!("&[{bundles}]"))?;
    fs::write(output.join("programs.rs"), program_table(&output, &programs))
}

/// A digest of the files under `folder`, and the entries of a table that includes them.
fn list_files(folder: &Path) -> io::Result<(String, String)> {
    let (mut hasher, mut files) = (DefaultHasher::new(), String::new());
    for path in files_under(folder)? {
        let name = path.strip_prefix(folder).map_err(io::Error::other)?;
        (name, fs::read(&path)?).hash(&mut hasher);
        let _ = write!(files, "({name:?}, include_bytes!({path:?})),");
    }
    Ok((format!("{:016x}", hasher.finish()), files))
}

/// Copies the Rust files of `folder` to `place` within `output`, and returns the programs' places.
fn copy_programs(folder: &Path, output: &Path, place: &Path) -> io::Result<Vec<PathBuf>> {
    fs::create_dir_all(output.join(place))?;
    let mut programs = Vec::new();
    for path in sorted_entries(folder)? {
        if path.extension().is_some_and(|ending| ending == "rs") {
            let copy = place.join(path.file_name().unwrap_or_default());
            let is_program = ROLES.iter().any(|role| path.ends_with(role));
            let entry = if is_program { ENTRY } else { "" };
            fs::write(output.join(&copy), fs::read_to_string(&path)? + entry)?;
            programs.extend(is_program.then_some(copy));
        }
    }
    Ok(programs)
}

fn program_table(output: &Path, programs: &[PathBuf]) -> String {
    let (mut modules, mut rows) = (String::new(), String::new());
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
        match path.is_dir() {
            true => files.extend(files_under(&path)?),
            false => files.push(path),
        }
    }
    Ok(files)
}

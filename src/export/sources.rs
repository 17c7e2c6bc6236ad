//! A program's source, with the files beside it that it uses.

use crate::build::{Contents, testlib};
use crate::engine::Session;
use crate::error::{Context, Error, Result};
use crate::formats::kit;
use crate::model::Program;
use crate::text::{clean_reader, read_text};
use regex::bytes::Regex;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

const MAX_MODULE_DEPTH: usize = 16;

pub struct Source {
    pub entry: PathBuf,
    pub files: Contents,
    /// The id of the built-in language that it is in.
    pub family: &'static str,
}

/// Each language, how a source names another file, and the extension that the name then lacks.
const REFERENCES: [(&str, &str, &str); 7] = [
    ("c", r#"#\s*include\s*["<]([^">\n]+)"#, ""),
    ("cpp", r#"#\s*include\s*["<]([^">\n]+)"#, ""),
    ("python", r"(?:import|from|,)\s+([\w.]+)", ".py"),
    ("java", r"\b([A-Z]\w*)", ".java"),
    ("javascript", r#"["']\./([^"'\n]+?)(?:\.js)?["']"#, ".js"),
    ("go", "", ""),
    ("rust", "", ""),
];

pub fn of(session: &Session, program: &Program) -> Result<Source> {
    let Program::Source { path, language } = program else {
        return Err(Error::new(format!(
            "{} is a command, which cannot be exported",
            program.label()
        )));
    };
    let id = &session.builder.language_of(path, language.as_deref())?.id;
    let id = if id == "pypy" { "python" } else { id };
    let (family, pattern, extension) =
        REFERENCES.into_iter().find(|(own, ..)| *own == id).unwrap_or_default();
    let entry = PathBuf::from(path.file_name().unwrap_or_default());
    if family == "rust" {
        // Contest systems give rustc one file.
        let text = with_modules_inline(path, &path.with_file_name(""), 0)?;
        return Ok(Source { files: [(entry.clone(), text.into())].into(), entry, family });
    }
    let reference = Regex::new(pattern).map_err(Error::new)?;
    let folder = path.with_file_name("");
    let mut files = Contents::new();
    let shared_testlib = testlib::shared_header(path).map(|header| header.with_file_name(""));
    let libraries = session.host.config.include.iter().chain(&shared_testlib);
    let folders: Vec<&PathBuf> = [&folder].into_iter().chain(libraries).collect();
    let find =
        |name: &Path| folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file());
    let mut pending = vec![entry.clone()];
    while let Some(name) = pending.pop() {
        let path = find(&name).unwrap_or_else(|| folder.join(&name));
        let mut text = Vec::new();
        File::open(&path).and_then(|file| clean_reader(file).read_to_end(&mut text)).at(&path)?;
        let named: Vec<String> = reference
            .captures_iter(&text)
            .filter_map(|found| {
                Some(String::from_utf8_lossy(found.get(1)?.as_bytes()).into_owned())
            })
            .collect();
        files.insert(name.clone(), text);
        for other in named {
            let other = if family == "python" { other.replace('.', "/") } else { other };
            let from_top = PathBuf::from(other + extension);
            let beside = name.with_file_name("").join(&from_top);
            let other = if find(&beside).is_some() { beside } else { from_top };
            if find(&other).is_none() || files.contains_key(&other) || pending.contains(&other) {
                continue;
            }
            if !other
                .components()
                .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
            {
                return Err(Error::at(
                    &path,
                    format!("uses {}, which is not beside it", other.display()),
                ));
            }
            pending.push(other);
        }
    }
    Ok(Source { entry, files, family })
}

/// `folder` is where the file's `mod name;` lines lead.
fn with_modules_inline(path: &Path, folder: &Path, depth: usize) -> Result<String> {
    let source = read_text(path)?;
    let mut text = String::new();
    let mut kit_module = None;
    for line in source.lines() {
        if let Some(module) = path_attribute(line).and_then(kit::module_at) {
            kit_module = Some(module);
            continue;
        }
        let body = match declared_module(line) {
            Some(_) if kit_module.is_some() => kit_module.take(),
            Some(name) if depth < MAX_MODULE_DEPTH => own_module(name, folder, depth + 1)?,
            _ => None,
        };
        text += &match body {
            Some(body) => format!("{} {{\n{body}}}\n", line.trim_end().trim_end_matches(';')),
            None => format!("{line}\n"),
        };
    }
    Ok(text)
}

/// The text of the module `name` in `folder`, if it has a file there.
fn own_module(name: &str, folder: &Path, depth: usize) -> Result<Option<String>> {
    let files = [folder.join(format!("{name}.rs")), folder.join(name).join("mod.rs")];
    let file = files.into_iter().find(|file| file.is_file());
    file.map(|file| with_modules_inline(&file, &folder.join(name), depth)).transpose()
}

/// The name in `mod name;`. Only an identifier counts, since a path could lead to any file.
fn declared_module(line: &str) -> Option<&str> {
    let name = line.trim().trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')?;
    if name.chars().all(|character| character.is_alphanumeric() || character == '_') {
        return Some(name);
    }
    None
}

fn path_attribute(line: &str) -> Option<&str> {
    line.trim().strip_prefix("#[path = \"")?.strip_suffix("\"]")
}

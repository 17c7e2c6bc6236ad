//! C and C++: the user's headers take the place of their `#include` lines, and the branches that
//! no site would compile are dropped. Macros are not expanded, and system headers stay as they are.

mod condition;
mod conditional;

use super::{Files, check_depth};
use crate::build::includes::{find_header, search_path, values_of};
use crate::error::{Error, Result};
use crate::os::with_slashes;
use crate::text::{CLine, HeaderName, c_lines};
use condition::{Macros, evaluate, sounds_local};
use conditional::{Conditional, Opening};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// People keep copies of these for their own compiler, but the site's must be used there.
const SITES_OWN: [&str; 6] = ["bits/", "ext/", "boost/", "Eigen/", "gmp.h", "gmpxx.h"];
const SYSTEM_FOLDERS: &[&str] =
    if cfg!(unix) { &["/usr/local/include", "/usr/include"] } else { &[] };
/// Only AtCoder has this library, so it is copied in even where it is installed with the system's.
const ATCODER_LIBRARY: &str = "atcoder/";

pub fn bundle(files: &mut Files) -> Result<Vec<u8>> {
    let reach = files.reach;
    let mut macros = Macros::default();
    for definition in values_of(&reach.flags, "-D") {
        macros.set(definition.split('=').next().unwrap_or_default(), false);
    }
    macros.set("ONLINE_JUDGE", true);
    let mut bundler = Bundler {
        files,
        search: search_path(&reach.flags, &reach.libraries),
        macros,
        conditionals: Vec::new(),
        guards: HashMap::new(),
        text: Vec::new(),
    };
    bundler.copy(&reach.path, 0)?;
    Ok(bundler.text)
}

struct Bundler<'a, 'b> {
    files: &'a mut Files<'b>,
    search: Vec<PathBuf>,
    macros: Macros,
    conditionals: Vec<Conditional>,
    /// The macro that keeps each header from being read twice.
    guards: HashMap<PathBuf, Guard>,
    text: Vec<u8>,
}

#[derive(Clone)]
enum Guard {
    Written(String),
    /// Stands for `#pragma once`, which means nothing in a single file.
    Invented(String),
}

impl Bundler<'_, '_> {
    fn copy(&mut self, path: &Path, depth: usize) -> Result<()> {
        check_depth(depth, path)?;
        let source = self.files.bytes(path)?;
        let lines = c_lines(&source);
        if let Some(name) = written_guard(&lines).filter(|_| depth > 0) {
            self.macros.assume_undefined(name);
            self.guards.insert(path.to_owned(), Guard::Written(name.to_owned()));
        }
        let outer = self.conditionals.len();
        for line in &lines {
            let is_copied = match line.directive() {
                Some(("if" | "ifdef" | "ifndef", _)) => {
                    let fresh = if self.is_keeping() {
                        Conditional::default()
                    } else {
                        Conditional::dropped()
                    };
                    self.start_branch(fresh, line, path)
                }
                Some((name @ ("elif" | "elifdef" | "elifndef" | "else" | "endif"), _)) => {
                    let is_open = self.conditionals.len() > outer;
                    let Some(conditional) = self.conditionals.pop().filter(|_| is_open) else {
                        return Err(Error::at(
                            path,
                            format!("line {}: #{name} has no #if", line.number),
                        ));
                    };
                    match name {
                        "endif" => self.close(conditional),
                        _ => self.start_branch(conditional, line, path),
                    }
                }
                _ if !self.is_keeping() => false,
                _ => self.follow(line, path, depth)?,
            };
            if is_copied {
                self.text.extend(&source[line.span.clone()]);
            }
        }
        if self.conditionals.len() > outer {
            return Err(Error::at(path, "an #if has no #endif"));
        }
        if !self.text.is_empty() && !self.text.ends_with(b"\n") {
            self.text.push(b'\n');
        }
        Ok(())
    }

    fn is_keeping(&self) -> bool {
        self.conditionals.last().is_none_or(|innermost| innermost.is_kept)
    }

    fn write_line(&mut self, line: &str) {
        self.text.extend(line.bytes().chain([b'\n']));
    }

    /// Returns whether `line` is to be copied as it is, as do `close` and `follow`.
    fn start_branch(&mut self, mut conditional: Conditional, line: &CLine, path: &Path) -> bool {
        let (name, rest) = line.directive().unwrap_or_default();
        conditional.leave_branch(&mut self.macros);
        let holds = match name {
            "else" => Some(true),
            "ifdef" | "elifdef" => self.macros.is_defined(macro_name(rest)),
            "ifndef" | "elifndef" => self.macros.is_defined(macro_name(rest)).map(|is| !is),
            _ => evaluate(rest, &self.macros, &|header| {
                // A header that is copied in is there, unless it is meant for home.
                self.own_header(header, path).map(|_| !sounds_local(header.name))
            }),
        };
        let opening = conditional.enter_branch(holds, &self.macros);
        if name == "ifndef" {
            conditional.otherwise_has(macro_name(rest));
        }
        self.conditionals.push(conditional);
        match (opening, name.strip_prefix("el")) {
            (Opening::Nothing, _) => return false,
            (Opening::If, Some(as_first)) => self.write_line(&format!("#{as_first} {rest}")),
            (Opening::Else, _) if name != "else" => self.write_line("#else"),
            _ => return true,
        }
        false
    }

    fn close(&mut self, conditional: Conditional) -> bool {
        let is_copied = conditional.is_undecided();
        conditional.close(&mut self.macros);
        is_copied
    }

    /// Acts on a line of a kept branch.
    fn follow(&mut self, line: &CLine, path: &Path, depth: usize) -> Result<bool> {
        match line.directive() {
            Some(("define", rest)) => self.macros.set(macro_name(rest), true),
            Some(("undef", rest)) => self.macros.set(macro_name(rest), false),
            Some(("pragma", rest)) if rest.trim() == "once" => {
                self.mark_as_read(path);
                return Ok(false);
            }
            _ => {}
        }
        let Some(header) = line.included().and_then(|header| self.own_header(header, path)) else {
            return Ok(true);
        };
        self.include(&header, depth + 1)?;
        Ok(false)
    }

    fn mark_as_read(&mut self, header: &Path) {
        let name = match self.guards.get(header) {
            Some(Guard::Invented(name)) => name.clone(),
            Some(Guard::Written(_)) => return,
            None => format!("BUNDLED_ONCE_{}", self.guards.len()),
        };
        if self.conditionals.iter().any(Conditional::is_undecided) {
            self.write_line(&format!("#define {name}"));
        }
        self.macros.set(&name, true);
        self.guards.insert(header.to_owned(), Guard::Invented(name));
    }

    fn include(&mut self, header: &Path, depth: usize) -> Result<()> {
        let Some(guard) = self.guards.get(header).cloned() else {
            return self.copy(header, depth);
        };
        let (Guard::Written(name) | Guard::Invented(name)) = &guard;
        self.macros.assume_undefined(name);
        match (self.macros.is_defined(name), &guard) {
            (Some(true), _) => Ok(()),
            // Only the site's compiler knows whether it took the branch with the first copy.
            (None, Guard::Invented(_)) => {
                let mut conditional = Conditional::default();
                conditional.enter_branch(None, &self.macros);
                conditional.otherwise_has(name);
                self.conditionals.push(conditional);
                self.write_line(&format!("#ifndef {name}"));
                self.copy(header, depth)?;
                self.write_line("#endif");
                self.conditionals.pop().into_iter().for_each(|last| last.close(&mut self.macros));
                Ok(())
            }
            _ => self.copy(header, depth),
        }
    }

    /// The file to copy in for `header`, unless it is left to the site.
    fn own_header(&self, header: HeaderName, includer: &Path) -> Option<PathBuf> {
        if SITES_OWN.iter().any(|start| header.name.starts_with(start)) {
            return None;
        }
        let system: Vec<PathBuf> = SYSTEM_FOLDERS.iter().map(PathBuf::from).collect();
        let is_wanted = |path: &PathBuf| {
            let is_systems = system.iter().any(|folder| path.starts_with(folder));
            !is_systems || with_slashes(path).contains(ATCODER_LIBRARY)
        };
        // The source's own folder comes last, and a program there may be called `map` or `set`.
        let reach = self.files.reach;
        let beside_source = || {
            let path = find_header(header, includer, &[reach.folder().to_owned()]);
            path.filter(|path| reach.require(path).is_ok())
        };
        find_header(header, includer, &self.search)
            .or_else(|| find_header(header, includer, &system))
            .or_else(beside_source)
            .filter(is_wanted)
    }
}

fn macro_name(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The macro of an include guard that encloses the whole header.
fn written_guard(lines: &[CLine]) -> Option<&str> {
    let is_once = |line: &CLine| line.directive() == Some(("pragma", "once"));
    let lines: Vec<&CLine> =
        lines.iter().filter(|line| !line.is_blank() && !is_once(line)).collect();
    let [test, definition, rest @ ..] = &lines[..] else { return None };
    let ("define", defined) = definition.directive()? else { return None };
    let name = macro_name(defined);
    let tests_it = match test.directive()? {
        ("ifndef", tested) => macro_name(tested) == name,
        ("if", tested) => tested.replace([' ', '(', ')'], "") == format!("!defined{name}"),
        _ => false,
    };
    let mut open = 1;
    let mut closes_guard = |line: &&CLine| {
        match line.directive() {
            Some(("if" | "ifdef" | "ifndef", _)) => open += 1,
            Some(("endif", _)) => open -= 1,
            Some(("else" | "elif", _)) if open == 1 => return true,
            _ => {}
        }
        open == 0
    };
    let end = rest.iter().position(&mut closes_guard)?;
    (tests_it && end + 1 == rest.len()).then_some(name)
}

//! A C++ source's opening lines as a precompiled header. No build waits for one: it is made later,
//! for the next build.

use super::Builder;
use super::compile::{COMPILER_LIMITS, DEPENDENCY_FILE, OUTPUT_FOLDER, grant_sources};
use super::inputs::{Inputs, prerequisites};
use super::opening::{Opening, openings, tests_tuning};
use super::template::Values;
use super::unit::Unit;
use crate::cache::{Cache, Entry, Key};
use crate::error::{Context, Result};
use crate::exec::{FileSet, Invocation, in_workspace};
use crate::host::WantedHeader;
use crate::text::c_lines;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const HEADERS: &str = "header";
const HEADER: &str = "opening.h";
/// In a folder of its own, where a quoted `#include` finds nothing by accident.
const REST: &str = "rest/main.cpp";
/// A header is about 120 MiB, and would keep pushing everything else out of a smaller cache.
const SMALLEST_CACHE_MIB: u64 = 512;
/// A build that reads fewer files is quick enough. `<iostream>` is about 190 of them.
const FEWEST_FILES: usize = 250;

pub struct Precompiled {
    pub entry: Entry,
    pub inputs: Inputs,
    opening: Opening,
    /// Whether the rest of the source includes more.
    is_followed_by_headers: bool,
}

/// The openings of `unit` that a header could stand for, the longest last.
fn candidates(builder: &Builder, unit: &Unit) -> Vec<Opening> {
    let config = &builder.host.config;
    let tool = unit.toolchain.program.file_name().unwrap_or_default().to_string_lossy();
    let is_gcc = tool.contains("g++") && !tool.contains("clang");
    let has_usual_command = ["c++", "{out}/main", "{flags}"]
        .iter()
        .all(|word| unit.language.compile.iter().any(|argument| argument == word));
    let puts_another_first =
        |flag: &String| flag.starts_with("-include") || flag.starts_with("-imacros");
    // The header would be put before each of several sources.
    let is_alone = unit.extras.flags.is_empty() && unit.extras.linked.is_empty();
    let is_possible = config.precompile
        && config.cache_limit >= SMALLEST_CACHE_MIB
        && is_gcc
        && has_usual_command
        && is_alone
        && unit.has_listed_inputs()
        && unit.path.to_str().is_some_and(|path| !path.contains('\n'))
        && !unit.flags().iter().any(puts_another_first)
        && !super::library::is_wanted(unit);
    if !is_possible {
        return Vec::new();
    }
    let mut all = openings(&unit.contents, &unit.folder);
    all.retain(|opening| !opening.is_retuned || !tests_tuning(&unit.contents[opening.end..]));
    all
}

/// The header for the longest opening of `unit` that has one ready.
pub fn find(builder: &Builder, unit: &Unit) -> Option<Precompiled> {
    candidates(builder, unit).into_iter().rev().find_map(|opening| lookup(builder, unit, opening))
}

/// Asks for a header, if the build that read `inputs` spent long on what one would cover.
pub fn want_if_useful(builder: &Builder, unit: &Unit, inputs: &Inputs, used: Option<&Precompiled>) {
    let Some(longest) = candidates(builder, unit).pop() else { return };
    let is_useful = match used {
        // A header of the user's own is small and often edited, so only a library is worth another.
        Some(used) => {
            let uncovered = c_lines(&longest.text.as_bytes()[used.opening.text.len()..]);
            uncovered.iter().any(|line| line.included().is_some_and(|header| !header.is_quoted))
        }
        None => inputs.own.len() + inputs.installed.len() >= FEWEST_FILES,
    };
    if is_useful {
        let language = unit.language.id.clone();
        builder.host.want_header(WantedHeader {
            source: unit.path.clone(),
            language,
            debug: unit.debug,
        });
    }
}

pub fn is_precompiled(path: &Path, cache: &Cache) -> bool {
    path.starts_with(cache.root().join(HEADERS))
}

fn recipe(unit: &Unit, opening: &Opening) -> Key {
    let mut key = Key::new("header");
    key.add(&unit.toolchain.identity).add_value(&unit.flags()).add(&opening.text);
    key.add_value(&unit.language.compile).add_value(&unit.language.env);
    if opening.needs_folder || unit.flags().iter().any(|flag| flag.contains('{')) {
        key.add(&unit.folder);
    }
    key
}

fn lookup(builder: &Builder, unit: &Unit, opening: Opening) -> Option<Precompiled> {
    let cache = &builder.host.cache;
    let recipe = recipe(unit, &opening);
    let inputs: Inputs = cache.note(&recipe)?;
    let entry = cache.get(HEADERS, &inputs.key(&recipe, &builder.secrets)?)?;
    let rest = c_lines(&unit.contents[opening.end..]);
    let is_followed_by_headers =
        rest.iter().any(|line| line.directive().is_some_and(|(name, _)| name == "include"));
    Some(Precompiled { entry, inputs, opening, is_followed_by_headers })
}

impl Precompiled {
    /// Has the compiler read this header and then the rest of the source, whose path is returned.
    pub fn arrange(&self, unit: &Unit, files: &mut FileSet, values: &mut Values) -> PathBuf {
        files.add(REST, self.opening.rest_of(&unit.contents, &unit.path));
        // Named by a relative path, the copy stays out of the build's inputs.
        values.set("source", REST);
        values.prepend("flags", &unit.folder);
        values.prepend("flags", "-iquote");
        values.append("flags", "-include");
        values.append("flags", self.entry.path().join(HEADER));
        REST.into()
    }

    /// Whether a plain build might differ from the one that `made` these files, or that failed.
    pub fn may_have_misled(&self, made: Option<&FileSet>) -> bool {
        if !self.opening.is_retuned || !self.is_followed_by_headers {
            return false;
        }
        let Some(rules) = made.and_then(|made| made.file(DEPENDENCY_FILE)?.to_vec().ok()) else {
            return true;
        };
        let mut later =
            prerequisites(&rules).into_iter().filter(|path| !path.starts_with(self.entry.path()));
        later.any(|path| std::fs::read(path).is_ok_and(|header| tests_tuning(&header)))
    }

    /// The compiler's `messages`, with places in the header given as places in the source.
    pub fn point_at_source(&self, messages: &str, unit: &Unit) -> String {
        let mut text = messages.to_owned();
        let names = [self.entry.path().join(HEADER), Path::new(OUTPUT_FOLDER).join(HEADER)];
        for (index, number) in self.opening.line_numbers.iter().enumerate() {
            for (name, end) in names.iter().flat_map(|name| [(name, ':'), (name, ',')]) {
                let in_header = format!("{}:{}{end}", name.display(), index + 1);
                text = text.replace(&in_header, &format!("{}:{number}{end}", unit.path.display()));
            }
        }
        text
    }
}

impl Builder<'_> {
    /// Makes the header for a source, unless it exists or another judge is making it.
    pub fn precompile(&self, source: &Path, language: &str, debug: bool) -> Result<()> {
        let cache = &self.host.cache;
        let unit = Unit::read(self.host, source, Some(language), debug)?;
        let Some(opening) = candidates(self, &unit).pop() else { return Ok(()) };
        let recipe = recipe(&unit, &opening);
        let Some(_claim) = cache.claim(&format!("header-{}", recipe.finish())) else {
            return Ok(());
        };
        if lookup(self, &unit, opening.clone()).is_some() {
            return Ok(());
        }
        let staging = cache.stage()?;
        let started = SystemTime::now();
        let completed = self.host.executor.run(&self.header_job(&unit, &opening), self.cancel)?;
        if !completed.succeeded() {
            return Ok(());
        }
        let inputs = self.inputs_listed(&completed.files, &unit);
        completed.files.within(OUTPUT_FOLDER).write_to(staging.path()).doing("store the header")?;
        if let Some(key) =
            inputs.key(&recipe, &self.secrets).filter(|_| !inputs.changed_since(started))
        {
            cache.publish(HEADERS, &key, staging)?;
            cache.write_note(&recipe, &inputs);
        }
        Ok(())
    }

    /// The language's own command, made to compile a header. Its flags are then the source's.
    fn header_job(&self, unit: &Unit, opening: &Opening) -> Invocation {
        let header = Path::new(OUTPUT_FOLDER).join(HEADER);
        let for_header = |argument: &String| match argument.as_str() {
            "c++" => "c++-header".into(),
            "{out}/main" => format!("{}.gch", header.display()),
            _ => argument.clone(),
        };
        let command: Vec<String> = unit.language.compile.iter().map(for_header).collect();
        let mut values = unit.values();
        values.set("source", &header);
        values.set("deps", DEPENDENCY_FILE);
        values.append("flags", "-c");
        if opening.needs_folder {
            values.prepend("flags", &unit.folder);
            values.prepend("flags", "-iquote");
        } else {
            // Sources in other folders will share it, so it must not depend on this one.
            values.set("dir", in_workspace(OUTPUT_FOLDER));
        }
        let mut policy = self.policy_for(&unit.toolchain);
        grant_sources(&mut policy, unit, &self.modules_of(unit));
        let argv = values.fill(&command).argv(COMPILER_LIMITS.memory);
        let environment = unit.toolchain.environment.clone();
        let mut job = Invocation::new(argv, environment, policy.finish(), COMPILER_LIMITS);
        // The text is kept too: the compiler reads it if it refuses the precompiled file.
        job.files_in.add(header, opening.text.as_str());
        job.files_out = vec![OUTPUT_FOLDER.into(), DEPENDENCY_FILE.into()];
        job
    }
}

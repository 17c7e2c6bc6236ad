//! A precompiled `bits/stdc++.h`. No build waits for one: it is made later, for the next build.

use super::Builder;
use super::compile::{COMPILER_LIMITS, DEPENDENCY_FILE, OUTPUT_FOLDER};
use super::inputs::Inputs;
use super::unit::Unit;
use crate::cache::{Cache, Entry, Key};
use crate::error::{Context, Result};
use crate::exec::Invocation;
use std::fs;
use std::path::Path;

const HEADERS: &str = "header";
const HEADER: &str = "bits/stdc++.h";
/// A header is about 120 MiB, and would keep pushing everything else out of a smaller cache.
const SMALLEST_CACHE_MIB: u64 = 512;

pub struct Precompiled {
    /// A folder to put on the include path.
    pub entry: Entry,
    pub inputs: Inputs,
}

/// The header for `unit`, if it can use one and one is ready.
pub fn find(builder: &Builder, unit: &Unit) -> Option<Precompiled> {
    let host = builder.host;
    let is_gcc = unit
        .toolchain
        .program
        .file_name()?
        .to_str()
        .is_some_and(|name| name.contains("g++") && !name.contains("clang"));
    // These flags could put another header first, or make this one depend on the source's place.
    let redirects = |flag: &String| {
        flag.contains('{') || flag.starts_with("-include") || flag.starts_with("-imacros")
    };
    let is_allowed = host.config.precompile && host.config.cache_limit >= SMALLEST_CACHE_MIB;
    if !is_allowed
        || !is_gcc
        || !unit.extras.flags.is_empty()
        || unit.flags().iter().any(redirects)
        || !opens_with_header(&unit.clean_contents())
    {
        return None;
    }
    let ready = lookup(builder, unit);
    if ready.is_none() {
        host.want_header(unit.language, unit.debug);
    }
    ready
}

pub fn is_precompiled(path: &Path, cache: &Cache) -> bool {
    path.starts_with(cache.root().join(HEADERS))
}

fn recipe(unit: &Unit) -> Key {
    let mut key = Key::new("header");
    key.add(&unit.toolchain.identity).add_value(&unit.flags());
    key.add_value(&unit.language.compile).add_value(&unit.language.env);
    key
}

fn lookup(builder: &Builder, unit: &Unit) -> Option<Precompiled> {
    let cache = &builder.host.cache;
    let recipe = recipe(unit);
    let inputs: Inputs = cache.note(&recipe)?;
    let entry = cache.get(HEADERS, &inputs.key(&recipe, &builder.secrets)?)?;
    Some(Precompiled { entry, inputs })
}

/// Whether only comments come before the header. A macro or pragma there could change its meaning.
fn opens_with_header(source: &[u8]) -> bool {
    let source = String::from_utf8_lossy(source);
    let mut rest = source.trim_start();
    while let Some(closing) = [("//", "\n"), ("/*", "*/")]
        .iter()
        .find_map(|(opening, closing)| rest.starts_with(opening).then_some(closing))
    {
        rest = rest[2..].split_once(closing).map_or("", |(_, after)| after.trim_start());
    }
    let line: String = rest.lines().next().unwrap_or_default().split_whitespace().collect();
    line.starts_with(&format!("#include<{HEADER}>"))
        || line.starts_with(&format!("#include\"{HEADER}\""))
}

impl Builder<'_> {
    /// Makes the header for a language, unless it exists or another judge is making it.
    pub fn precompile(&self, language: &str, debug: bool) -> Result<()> {
        let cache = &self.host.cache;
        let Some(_claim) = cache
            .claim(&format!("header-{}", Key::new(language).add_bytes(&[debug.into()]).finish()))
        else {
            return Ok(());
        };
        let sources = cache.stage()?;
        let staging = cache.stage()?;
        let source = sources.path().join("all.h");
        fs::write(&source, format!("#include <{HEADER}>\n")).at(&source)?;
        let unit = Unit::read(self.host, &source, Some(language), debug)?;
        if lookup(self, &unit).is_some() {
            return Ok(());
        }
        let command = format!(
            "{{tool}} -x c++-header {{source}} {{flags}} -pthread -MD -MF {DEPENDENCY_FILE} -o {OUTPUT_FOLDER}/{HEADER}.gch"
        );
        let command: Vec<String> = command.split(' ').map(String::from).collect();
        let mut policy = self.policy_for(&unit.toolchain);
        policy.read(&unit.path);
        let argv = unit.values().fill(&command).argv(COMPILER_LIMITS.memory);
        let mut job = Invocation::new(
            argv,
            unit.toolchain.environment.clone(),
            policy.finish(),
            COMPILER_LIMITS,
        );
        // Where the compiler refuses the precompiled file, this leads it on to the real header.
        job.files_in.add(
            Path::new(OUTPUT_FOLDER).join(HEADER),
            &*format!("#pragma GCC system_header\n#include_next <{HEADER}>\n"),
        );
        job.files_out = vec![OUTPUT_FOLDER.into(), DEPENDENCY_FILE.into()];
        let completed = self.host.executor.run(&job, self.cancel)?;
        if !completed.succeeded() {
            return Ok(());
        }
        let mut inputs = self.inputs_listed(&completed.files, &unit);
        inputs.installed.extend(inputs.own.drain(..).filter(|path| *path != unit.path));
        completed.files.within(OUTPUT_FOLDER).write_to(staging.path()).doing("store the header")?;
        if let Some(key) = inputs.key(&recipe(&unit), &self.secrets) {
            cache.publish(HEADERS, &key, staging)?;
            cache.write_note(&recipe(&unit), &inputs);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_may_precede_the_header() {
        assert!(opens_with_header(b"// a\n/* b\n*/ #include<bits/stdc++.h> // c\n"));
        assert!(!opens_with_header(b"#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n"));
        assert!(!opens_with_header(b"/* #include <bits/stdc++.h>"));
    }
}

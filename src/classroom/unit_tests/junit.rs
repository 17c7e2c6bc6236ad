//! Finding JUnit's tests and its jars, and compiling and starting a runner for them.

use super::UnitTests;
use crate::build::java::{Outline, is_name, tokens};
use crate::classroom::tree::Tree;
use crate::engine::Session;
use crate::error::{Error, ErrorKind, Result};
use crate::exec::Invocation;
use crate::model::Limits;
use crate::os::RealPath;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const TEST_MARKS: [&str; 4] = ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory"];
const SKIP_MARKS: [&str; 2] = ["Disabled", "Ignore"];
const SYSTEM_JARS: &str = "/usr/share/java";
const OWN_FOLDER: &str = ".judge-junit";
const COMPILE_LIMITS: Limits = Limits::new(60, 2048, 256);
const JAVA_OPTIONS: [&str; 4] =
    ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8"];

struct Version {
    runner: &'static str,
    debian_package: &'static str,
    /// The first is needed; the others are used if they are there.
    system_jars: &'static [&'static str],
}

const JUNIT_4: Version = Version {
    runner: include_str!("Junit4Runner.java"),
    debian_package: "junit4",
    system_jars: &["junit4", "hamcrest", "hamcrest-core"],
};
const JUNIT_5: Version = Version {
    runner: include_str!("Junit5Runner.java"),
    debian_package: "junit5",
    system_jars: &[
        "junit-platform-launcher",
        "junit-platform-commons",
        "junit-platform-engine",
        "junit-jupiter-api",
        "junit-jupiter-engine",
        "junit-jupiter-params",
        "opentest4j",
        "apiguardian-api",
        "univocity-parsers",
    ],
};

/// Each test method of the teacher's sources, as `package.Class::method`.
pub fn list(fixtures: &Tree) -> Vec<String> {
    let sources = fixtures.files().filter(|(path, _)| is_java(path));
    sources.flat_map(|(_, bytes)| tests_in(&String::from_utf8_lossy(bytes))).collect()
}

fn tests_in(source: &str) -> Vec<String> {
    let package: String =
        Outline::of(source).package.iter().map(|part| format!("{part}.")).collect();
    let tokens = tokens(source);
    let mut ids = Vec::new();
    // The open classes, each with the depth of braces outside it, and whether it is skipped.
    let mut classes: Vec<(&str, usize, bool)> = Vec::new();
    // The annotations of the declaration that is being read.
    let mut marks: Vec<&str> = Vec::new();
    let mut braces = 0_usize;
    let mut brackets = 0_usize;
    let mut is_in_annotation = false;
    for (index, &token) in tokens.iter().enumerate() {
        let previous = index.checked_sub(1).map_or("", |before| tokens[before]);
        let next = tokens.get(index + 1).copied().unwrap_or_default();
        let has_mark = |wanted: &[&str]| marks.iter().any(|mark| wanted.contains(mark));
        match token {
            "(" => brackets += 1,
            ")" => brackets = brackets.saturating_sub(1),
            _ if brackets > 0 => {}
            "@" => is_in_annotation = true,
            // Its name may be written with its package.
            _ if is_in_annotation && (token == "." || next == ".") => {}
            _ if is_in_annotation => {
                marks.push(token);
                is_in_annotation = false;
            }
            "{" => braces += 1,
            "}" => {
                braces = braces.saturating_sub(1);
                classes.retain(|&(_, outside, _)| outside < braces);
            }
            "class" if previous != "." => {
                classes.push((next, braces, has_mark(&SKIP_MARKS)));
                marks.clear();
            }
            _ if is_name(token) && next == "(" => {
                let is_skipped = has_mark(&SKIP_MARKS) || classes.iter().any(|class| class.2);
                let names: Vec<&str> = classes.iter().map(|class| class.0).collect();
                let id = format!("{package}{}::{token}", names.join("$"));
                if has_mark(&TEST_MARKS) && !is_skipped && !ids.contains(&id) {
                    ids.push(id);
                }
                marks.clear();
            }
            _ => {}
        }
    }
    ids
}

/// The jars in `folder` and in its `lib`.
pub fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let folders = [Path::new(".").join(folder), folder.join("lib")];
    let entries = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let mut jars: Vec<PathBuf> = entries.flat_map(|entry| entry.path().real_path()).collect();
    jars.retain(|path| is_jar(path));
    jars.sort();
    jars
}

/// Compiling the `files` in the working folder, and then running the tests under `limits`.
pub fn invocations(
    session: &Session,
    tests: &UnitTests,
    own_jars: &[PathBuf],
    files: &Tree,
    limits: Limits,
) -> Result<[Invocation; 2]> {
    let toolchain = session.host.toolchain(session.host.languages.named("java")?)?;
    let mentions =
        |bytes: &[u8], text: &str| memchr::memmem::find(bytes, text.as_bytes()).is_some();
    let is_jupiter = tests.fixtures.files().any(|(_, bytes)| mentions(bytes, "org.junit.jupiter"));
    let version = if is_jupiter { &JUNIT_5 } else { &JUNIT_4 };
    let jars = find_jars(version, own_jars, &toolchain.libraries)?;
    let mut policy = session.builder.policy_for(&toolchain);
    for jar in &jars {
        policy.read(jar);
    }
    let policy = policy.finish();
    // The jars come first, so that no class of the student's takes the place of JUnit's.
    let class_path = jars.iter().map(PathBuf::as_path).chain([Path::new(OWN_FOLDER)]);
    let class_path = std::env::join_paths(class_path).map_err(Error::new)?;
    let new =
        |argv, limits| Invocation::new(argv, toolchain.environment.clone(), policy.clone(), limits);

    let own_sources = [
        ("JudgeReport.java", include_str!("JudgeReport.java")),
        ("JudgeRunner.java", version.runner),
    ];
    let own_sources = own_sources.map(|(name, text)| (Path::new(OWN_FOLDER).join(name), text));
    let mut argv: Vec<OsString> = vec![toolchain.program.clone().into()];
    argv.extend(JAVA_OPTIONS.map(|option| format!("-J{option}").into()));
    argv.extend(
        ["-encoding", "UTF-8", "-proc:none", "-nowarn", "-d", OWN_FOLDER, "-cp"].map(Into::into),
    );
    argv.push(class_path.clone());
    argv.extend(own_sources.iter().map(|(path, _)| path.into()));
    for (path, bytes) in files.files().filter(|(path, _)| is_java(path)) {
        // A student's own tests may be for another JUnit, or have the names of the teacher's.
        if tests.fixtures.contains(path) || !mentions(bytes, "org.junit") {
            argv.push(Path::new(".").join(path).into());
        }
    }
    let mut compile = new(argv, COMPILE_LIMITS);
    for (path, text) in own_sources {
        compile.files_in.add(path, text);
    }

    let mut argv: Vec<OsString> = vec![toolchain.program.with_file_name("java").into()];
    argv.extend(JAVA_OPTIONS.map(Into::into));
    argv.push(format!("-Xmx{}m", limits.memory >> 20).into());
    argv.extend(["-Xss64m", "-ea", "-Djava.io.tmpdir=.", "-cp"].map(Into::into));
    argv.extend([class_path, "JudgeRunner".into()]);
    let mut classes: Vec<&str> =
        tests.ids.iter().filter_map(|id| id.split([':', '$']).next()).collect();
    classes.sort_unstable();
    classes.dedup();
    argv.extend(classes.into_iter().map(Into::into));
    let mut run = new(argv, limits);
    // -Xmx holds the objects to the limit. This is for the runtime and JUnit.
    run.memory_allowance = 256 << 20;
    Ok([compile, run])
}

fn find_jars(version: &Version, own: &[PathBuf], libraries: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut jars = own.to_vec();
    for library in libraries {
        jars.extend(if is_jar(library) { vec![library.clone()] } else { jars_in(library) });
    }
    let is_junit = |jar: &PathBuf| {
        jar.file_name().is_some_and(|name| name.to_string_lossy().starts_with("junit"))
    };
    if jars.iter().any(is_junit) {
        return Ok(jars);
    }
    let installed =
        |name: &&str| Path::new(SYSTEM_JARS).join(format!("{name}.jar")).real_path().ok();
    if installed(&version.system_jars[0]).is_none() {
        let message = format!(
            "JUnit was not found; put its jars beside the checks, or on Debian and Ubuntu: apt install {}",
            version.debian_package
        );
        return Err(Error::of_kind(ErrorKind::MissingToolchain, message));
    }
    jars.extend(version.system_jars.iter().filter_map(installed));
    Ok(jars)
}

/// Whether a compiler's `messages` show that the jars lack a part of JUnit.
pub fn lacks_a_jar(messages: &str) -> bool {
    messages.lines().any(|line| {
        line.contains("error: package org.junit") || line.contains("error: package org.hamcrest")
    })
}

fn is_jar(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jar")
}

fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "java")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_methods_that_are_marked_as_tests_are_listed() {
        let source = r#"package a.b;
            class T {
                // @Test void commented() {}
                @BeforeEach void prepare() { helper(); }
                @Test @DisplayName("x(y)") void plain() { call(T.class); }
                @org.junit.Test(expected = Error.class) public void qualified() {}
                @Disabled @Test void skipped() {}
                @ParameterizedTest @ValueSource(ints = {1, 2}) void many(int n) {}
                @Nested class Inner { @Test void nested() {} }
                void helper() {}
            }"#;
        let expected = ["a.b.T::plain", "a.b.T::qualified", "a.b.T::many", "a.b.T$Inner::nested"];
        assert_eq!(tests_in(source), expected);
    }
}

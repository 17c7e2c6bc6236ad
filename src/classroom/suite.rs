//! A problem's checks, whatever file they were read from.

use super::call::Call;
use super::python::PythonChecks;
use super::tree::Tree;
use super::unit_tests::UnitTests;
use crate::model::Settings;
use glob::Pattern;
use regex::bytes::Regex;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(Default)]
pub struct Suite {
    /// The file that it was read from, unless it was made from the cases.
    pub file: Option<PathBuf>,
    /// The source's name, perhaps without an extension. Without one, any single source will do.
    pub program: Option<String>,
    /// Which of a student's files are taken; the last rule that matches decides.
    pub selection: Vec<FileRule>,
    pub checks: Vec<Check>,
    /// For every check, after its own.
    pub hints: Vec<Hint>,
    /// The files that hold what is expected.
    pub answers: Vec<PathBuf>,
    /// Of the file and the fixtures that it names.
    pub digest: String,
    /// Those of every `call` step.
    pub calls: Vec<Call>,
    /// The contents of each conftest.py among the fixtures.
    pub fixture_hooks: Vec<Vec<u8>>,
    pub python: Option<PythonChecks>,
}

pub enum FileRule {
    Exclude(Pattern),
    Include(Pattern),
    Require(String),
}

#[derive(Default)]
pub struct Check {
    pub id: String,
    pub name: String,
    /// The indices of earlier checks, whose folders and build this one starts from.
    pub needs: Vec<usize>,
    pub points: f64,
    pub is_hidden: bool,
    /// Given if none of `hints` applies.
    pub hint: Option<String>,
    pub hints: Vec<Hint>,
    /// Its own limits and comparison.
    pub settings: Settings,
    pub steps: Vec<Step>,
    /// Set in place of `steps`, if it is a function in Python.
    pub python: Option<PythonCheck>,
    /// Set if it is one of a step's unit tests.
    pub test: Option<TestRow>,
}

pub struct PythonCheck {
    pub timeout: Duration,
}

pub struct TestRow {
    /// The index of the first of the tests, which holds the steps for all of them.
    pub first: usize,
    pub id: String,
}

#[derive(Clone)]
pub struct Hint {
    /// Looked for in what the program, compiler or command printed.
    pub pattern: Regex,
    pub text: String,
}

pub enum Step {
    /// With no names, the program's source.
    Exists(Vec<String>),
    /// With no names, the same; further names are C or C++ sources to link.
    Build(Vec<String>),
    Copy(Tree),
    Setup(String),
    Run(ProgramRun),
    File(PathBuf, Contents),
    /// The index of one of the problem's cases.
    Case(usize),
    /// The index of one of the suite's calls.
    Call(usize),
    UnitTests(UnitTests),
    /// The least score that passes.
    Style(f64),
}

/// What a written file must hold.
pub enum Contents {
    Text(Arc<[u8]>),
    Bytes(Arc<[u8]>),
    Sha256(String),
}

/// One program on a terminal, from its start to its end.
pub struct ProgramRun {
    pub start: Start,
    pub turns: Vec<Turn>,
    pub checks_memory: bool,
}

pub enum Start {
    /// The built program, with these arguments.
    Program(Vec<String>),
    Shell(String),
    /// A shell command under check50's limits.
    Check50(String),
}

impl Start {
    pub fn shell_command(&self) -> Option<&str> {
        match self {
            Self::Program(_) => None,
            Self::Shell(command) | Self::Check50(command) => Some(command),
        }
    }
}

pub enum Turn {
    /// Without a text, any will do.
    Prompt(Option<String>),
    Send(String),
    EndOfFile,
    Reject(String),
    Expect(String),
    Contains(String),
    Lacks(String),
    Matches(Regex),
    Number {
        value: String,
        within: f64,
    },
    Exit(ExpectedExit),
}

impl Turn {
    /// Whether it looks for an escape character, as a check on colours does.
    pub fn is_about_control_codes(&self) -> bool {
        match self {
            Self::Prompt(Some(text))
            | Self::Expect(text)
            | Self::Contains(text)
            | Self::Lacks(text) => text.contains('\x1B'),
            Self::Matches(pattern) => {
                let pattern = pattern.as_str().to_lowercase();
                ["\x1B", r"\x1b", r"\x{1b}", r"\u001b"].iter().any(|code| pattern.contains(code))
            }
            _ => false,
        }
    }
}

pub fn is_glob(name: &str) -> bool {
    name.contains(['*', '?', '['])
}

/// A crash satisfies none of these but the last.
#[derive(Clone, Copy, PartialEq)]
pub enum ExpectedExit {
    Status(i32),
    Failure,
    Any,
    NoSegmentationFault,
}

impl Suite {
    /// The files that checks ask a student for by name.
    pub fn named_files(&self) -> Vec<&str> {
        let required = self.selection.iter().filter_map(|rule| match rule {
            FileRule::Require(name) => Some(name.as_str()),
            FileRule::Include(pattern) => Some(pattern.as_str()),
            FileRule::Exclude(_) => None,
        });
        let steps = self.checks.iter().flat_map(|check| {
            // After any other step, a file may be the program's or the problem's.
            check.steps.iter().map_while(|step| match step {
                Step::Exists(names) | Step::Build(names) => Some(names),
                _ => None,
            })
        });
        let mut names = Vec::new();
        for name in required.chain(steps.flatten().map(String::as_str)) {
            if !names.contains(&name) && !is_glob(name) {
                names.push(name);
            }
        }
        names
    }

    pub fn commands(&self) -> impl Iterator<Item = &str> {
        self.checks.iter().flat_map(|check| &check.steps).filter_map(|step| match step {
            Step::Setup(command) => Some(command.as_str()),
            Step::Run(run) => run.start.shell_command(),
            _ => None,
        })
    }

    /// Whether any step asks for the program's source without naming a file.
    pub fn uses_program(&self) -> bool {
        self.checks.iter().flat_map(|check| &check.steps).any(|step| match step {
            Step::Exists(names) | Step::Build(names) => names.is_empty(),
            Step::Call(_) | Step::Style(_) => true,
            _ => false,
        })
    }
}

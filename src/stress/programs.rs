//! Finds the generator, the description and the reference that the user did not name.

use super::helper::read_case;
use crate::engine::Session;
use crate::error::Result;
use crate::host::Host;
use crate::model::{Case, Data, GeneratorCall, Problem, Program, Verdict};
use crate::os::RealPath;
use crate::spec::{self, Purpose, Spec};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const GENERATORS: [&str; 2] = ["generator", "gen"];
const REFERENCES: [&str; 6] = ["reference", "ref", "brute", "bruteforce", "brute_force", "naive"];
const MAX_SAMPLES: usize = 24;
const MAX_SAMPLE_BYTES: u64 = 1 << 20;

/// Where a stress test's description of the input comes from.
#[derive(Clone)]
pub enum Description {
    /// One that was found by its name.
    File(Program),
    /// `argument` is the path or the text that the user typed.
    Given { spec: Arc<Spec>, argument: String },
    /// A draft from the samples. It makes inputs, but is no proof that they are valid.
    Guess(Arc<Spec>),
}

impl Description {
    /// From the value of `--spec`: a file if there is one, or else the description itself.
    pub fn given(argument: &str) -> Result<Self> {
        let path = Path::new(argument);
        // Nothing that describes an input is a single word, so that must be a file that is missing.
        let is_path = path.exists()
            || !argument.contains([':', '(', '{', ';', '\n', ' '])
            || Program::source(path).is_description();
        let spec = if is_path && !argument.is_empty() {
            Spec::load(argument, path)?
        } else {
            Spec::parse("--spec", argument)?
        };
        Ok(Self::Given { spec: Arc::new(spec), argument: argument.into() })
    }

    pub fn load(&self, session: &Session) -> Result<Arc<Spec>> {
        match self {
            Self::File(program) => session.description(program),
            Self::Given { spec, .. } | Self::Guess(spec) => Ok(spec.clone()),
        }
    }

    /// `None` if the problem has no samples. Its counts go up to at least `largest_size`.
    pub fn guess(session: &Session, largest_size: u64) -> Result<Option<Self>> {
        let problem = session.problem;
        // In a plain folder no case may be marked as a sample. Secret ones stay secret, and one that
        // a guess led to would only confirm the guess.
        let takes_unmarked =
            is_plain_folder(problem) && !problem.cases.iter().any(|case| case.is_sample);
        let is_sample = |case: &&Case| {
            case.is_sample
                || (takes_unmarked
                    && !case.name.starts_with("secret/")
                    && !case.name.contains("stress-"))
        };
        let mut samples = Vec::new();
        for case in problem.cases.iter().filter(is_sample).take(MAX_SAMPLES) {
            let bytes = case
                .input
                .path()
                .and_then(|path| path.metadata().ok())
                .map_or(0, |file| file.len());
            if bytes <= MAX_SAMPLE_BYTES && !matches!(case.input, Data::Generated(_)) {
                samples.push(read_case(&case.input, true)?);
            }
        }
        samples.retain(|sample| !sample.trim_ascii().is_empty());
        // The first decides where they differ, and the longest shows the most.
        samples.sort_by_key(|sample| std::cmp::Reverse(sample.len()));
        let samples: Vec<&[u8]> = samples.iter().map(|sample| &sample[..]).collect();
        Ok(Spec::draft(&samples, Purpose::Showing { largest_size })
            .map(|spec| Self::Guess(Arc::new(spec))))
    }
}

/// The programs of a stress test, apart from those that the problem's settings name.
pub struct StressPrograms {
    pub solution: Program,
    /// Without one, the description makes the inputs.
    pub generator: Option<Program>,
    /// The generator's, in which `GeneratorCall`'s marks stand for the seed and the size.
    pub arguments: Vec<String>,
    pub description: Option<Description>,
    pub reference: Option<Program>,
    /// Whether to build the solution with sanitizers and assertions.
    pub debug: bool,
}

impl StressPrograms {
    /// The generator and the description for a problem, or for one solution to it.
    pub fn find_inputs(
        host: &Host,
        problem: &Problem,
        solution: Option<&Path>,
    ) -> (Option<Program>, Option<Description>) {
        let whole = problem.whole();
        let generator = problem.generator.clone().filter(|program| !program.is_description());
        let generator = generator.or_else(|| Self::named(host, problem, &GENERATORS));
        let generator = generator.or(whole.generator.clone());
        // Of several generators, the first that takes a seed and a size.
        let mut sized = whole.generator_calls.iter().filter(|call| call.largest_size.is_some());
        let mut generator = generator.or_else(|| Some(sized.next()?.program.clone()));

        let existing = |path: PathBuf| path.is_file().then(|| Program::source(path));
        let own = solution.and_then(|path| {
            existing(path.with_extension("spec"))
                .or_else(|| existing(path.with_file_name(spec::FILE_NAME)))
        });
        let folder = |program: &Program| {
            Path::new(".").join(program.path()?).with_file_name("").real_path().ok()
        };
        // The user's own description comes before a generator that lies in someone else's folder.
        generator.take_if(|generator| {
            own.as_ref()
                .is_some_and(|own| generator.is_description() || folder(own) != folder(generator))
        });
        let description = own
            .or_else(|| {
                problem
                    .validators
                    .iter()
                    .chain(&whole.validators)
                    .find(|program| program.is_description())
                    .cloned()
            })
            .or_else(|| existing(problem.root.join(spec::FILE_NAME)));
        generator.take_if(|generator| Some(&*generator) == description.as_ref());
        (generator, description.map(Description::File))
    }

    pub fn find(host: &Host, problem: &Problem, solution: Program, debug: bool) -> Self {
        let whole = problem.whole();
        let (generator, description) = Self::find_inputs(host, problem, solution.path());
        let mut references: Vec<Program> = whole.solution.iter().cloned().collect();
        for submission in &whole.submissions {
            if submission.expected.required == [Verdict::Accepted] {
                references.push(submission.program.clone());
            }
        }
        if let Some(named) = Self::named(host, problem, &REFERENCES) {
            // Among loose files, `brute.cpp` is more likely to be right than `main.cpp`.
            let position = if is_plain_folder(problem) { 0 } else { references.len() };
            references.insert(position, named);
        }
        let reference = references.into_iter().find(|program| !is_same_file(program, &solution));
        let arguments = vec![GeneratorCall::SEED.into(), GeneratorCall::SIZE.into()];
        Self { solution, generator, arguments, description, reference, debug }
    }

    /// The description, if it is only a guess.
    pub fn guess(&self) -> Option<&Spec> {
        match &self.description {
            Some(Description::Guess(spec)) => Some(spec),
            _ => None,
        }
    }

    /// The source in the problem's folder that has the earliest of these names.
    pub fn named(host: &Host, problem: &Problem, stems: &[&str]) -> Option<Program> {
        let entries = Path::new(".").join(&problem.root).read_dir().ok()?.flatten();
        let mut sources: Vec<PathBuf> = entries
            .map(|entry| problem.root.join(entry.file_name()))
            .filter(|path| host.languages.of_path(path).is_some() && path.is_file())
            .collect();
        sources.sort();
        let has_stem =
            |path: &Path, stem| path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem));
        stems
            .iter()
            .find_map(|stem| sources.iter().find(|path| has_stem(path, stem)))
            .map(Program::source)
    }
}

fn is_same_file(first: &Program, second: &Program) -> bool {
    let real_path = |program: &Program| program.path()?.real_path().ok();
    real_path(first).is_some_and(|path| Some(path) == real_path(second))
}

/// Whether nothing but its cases makes this a problem.
fn is_plain_folder(problem: &Problem) -> bool {
    problem.about.title.is_none()
        && problem.about.statement.is_none()
        && !problem.settings.is_foreign_package
}

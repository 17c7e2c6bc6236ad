//! The `[[generated]]` entries of problem.toml. Each stands for one case, or for many.

use super::boundary::Boundary;
use super::native::MARKER;
use super::package::MAX_CASES;
use super::{Loader, entries};
use crate::error::{Error, Result};
use crate::model::{Case, Data, Generated, GeneratorCall, Problem, Program};
use serde::Deserialize;
use std::path::{Path, PathBuf};

const GENERATOR_FOLDER: &str = "generators";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GeneratedCases {
    name: String,
    /// A path, or the stem of a source or a description in generators/. By default, the problem's
    /// `generator.*`, or else its `input.spec`.
    generator: Option<PathBuf>,
    /// That of the first case. Each further one takes the next.
    seed: Option<u64>,
    size: Sizes,
    /// The number of cases of each size.
    count: Option<usize>,
    #[serde(default)]
    args: Vec<String>,
    input_sha256: Option<String>,
    answer_sha256: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a size, or a list of sizes")]
enum Sizes {
    One(u64),
    Several(Vec<u64>),
}

impl GeneratedCases {
    pub fn add_to(&self, problem: &mut Problem, loader: &Loader, boundary: Boundary) -> Result<()> {
        let marker = problem.root.join(MARKER);
        let generator = match &self.generator {
            Some(name) => {
                let path = find_generator(loader, &problem.root, name).ok_or_else(|| {
                    let name = name.display();
                    Error::at(&marker, format!("names the generator {name}, which is not beside it or in {GENERATOR_FOLDER}/"))
                })?;
                boundary.check(
                    &marker,
                    "generator",
                    path.strip_prefix(&problem.root).unwrap_or(&path),
                )?;
                Some(Program::source(path))
            }
            None => problem.generator.clone(),
        };
        let missing =
            || "[[generated]] needs a generator, such as generator.py or input.spec".to_owned();
        let added =
            generator.ok_or_else(missing).and_then(|generator| self.add_cases(problem, generator));
        added.map_err(|cause| Error::at(&marker, cause))
    }

    fn add_cases(
        &self,
        problem: &mut Problem,
        generator: Program,
    ) -> std::result::Result<(), String> {
        if generator.is_description() && !self.args.is_empty() {
            return Err(format!(
                "{} has args, but a description takes none; put one for this kind of input in {GENERATOR_FOLDER}/",
                self.name
            ));
        }
        let sizes = match &self.size {
            Sizes::One(size) => std::slice::from_ref(size),
            Sizes::Several(sizes) => sizes,
        };
        let count = self.count.unwrap_or(1);
        let total = sizes.len().saturating_mul(count);
        if total == 0 || total.saturating_add(problem.cases.len()) > MAX_CASES {
            return Err(format!(
                "{} makes {total} cases; a problem has from 1 to {MAX_CASES}",
                self.name
            ));
        }
        let is_single = self.count.is_none() && matches!(self.size, Sizes::One(_));
        if !is_single && (self.input_sha256.is_some() || self.answer_sha256.is_some()) {
            return Err(format!("{} is several cases, so one hash cannot pin it", self.name));
        }
        let each_size = sizes.iter().flat_map(|size| std::iter::repeat_n(size, count));
        for (size, index) in each_size.zip(0_u64..) {
            let number = if is_single { String::new() } else { format!("-{}", index + 1) };
            let name = format!("secret/{}{number}", self.name);
            if problem.cases.iter().any(|case| case.name == name) {
                return Err(format!("there are two cases named {name}"));
            }
            let seed = self.seed.unwrap_or(1).wrapping_add(index);
            let arguments = self.arguments(&seed.to_string(), &size.to_string());
            let input =
                pinned(&name, Generated::by(generator.clone(), arguments), &self.input_sha256)?;
            let answer = match (&problem.settings.interactor, &problem.solution) {
                (Some(_), _) => None,
                (None, Some(solution)) => Some(pinned(
                    &name,
                    Generated::by(solution.clone(), Vec::new()),
                    &self.answer_sha256,
                )?),
                (None, None) => {
                    return Err(
                        "[[generated]] needs a solution to make the answers, such as main.rs"
                            .into(),
                    );
                }
            };
            problem.cases.push(Case::new(name, input, answer));
        }
        problem.add_generator_call(GeneratorCall {
            program: generator,
            arguments: self.arguments(GeneratorCall::SEED, GeneratorCall::SIZE),
            largest_size: sizes.iter().max().copied(),
        });
        Ok(())
    }

    fn arguments(&self, seed: &str, size: &str) -> Vec<String> {
        [&[seed.to_owned(), size.to_owned()], &self.args[..]].concat()
    }
}

fn find_generator(loader: &Loader, root: &Path, name: &Path) -> Option<PathBuf> {
    let folders = [root.join(GENERATOR_FOLDER), root.to_owned()];
    let by_path = folders.iter().map(|folder| folder.join(name));
    let files = folders.iter().flat_map(|folder| entries(folder).unwrap_or_default());
    let by_stem = files.filter(|path| path.file_stem() == Some(name.as_os_str()));
    let is_description = |path: &Path| Program::source(path).is_description() && path.is_file();
    by_path.chain(by_stem).find(|path| loader.is_source(path) || is_description(path))
}

fn pinned(
    case: &str,
    generated: Generated,
    sha256: &Option<String>,
) -> std::result::Result<Data, String> {
    let sha256 = sha256.as_ref().map(|digest| digest.to_ascii_lowercase());
    let is_digest =
        |text: &String| text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !sha256.iter().all(is_digest) {
        return Err(format!("{case}: a SHA-256 has 64 hexadecimal digits"));
    }
    Ok(Generated { sha256, ..generated }.into())
}

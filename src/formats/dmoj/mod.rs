//! DMOJ's init.yml. A case has each key of its batch and of the whole file that it does not set itself.

mod guess;
mod programs;

use super::Loader;
use super::keys::Keys;
use super::package::{self, MAX_CASES, file_named_by, first_file};
use crate::error::{Error, Result};
use crate::model::{
    BuildConfig, Case, CaseOptions, CaseScoring, Convention, Data, Dialect, Generated, Group,
    Member, Problem, Total,
};
use crate::text::read_text;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const MARKER: &str = "init.yml";
const KEYS: &str = "archive test_cases pretest_test_cases points in out checker generator generator_args \
    generator_in interactive signature_grader unbuffered output_limit_length output_prefix_length \
    binary_data hints wall_time_factor validator";

struct Package<'a> {
    loader: &'a Loader<'a>,
    /// A path beside the cases' files, which may have been unpacked from an archive.
    data_marker: PathBuf,
    problem: Problem,
    groups: Vec<Group>,
    /// The groups that are worth nothing. After a failure in one, DMOJ judges no further.
    gates: Vec<String>,
    /// Whether the last group takes further cases that are in no batch.
    is_last_group_open: bool,
    batch_count: usize,
}

pub fn is_package(root: &Path) -> bool {
    // Other tools have an init.yml too.
    let marker = root.join(MARKER);
    let is_dmojs = |text: String| {
        ["test_cases", "archive:", "custom_judge:"].iter().any(|key| text.contains(key))
    };
    marker.is_file() && read_text(&marker).is_ok_and(is_dmojs)
}

pub fn load(loader: &Loader, root: &Path) -> Result<Problem> {
    let mut config = Keys::read(&root.join(MARKER), &BuildConfig::default())?;
    if config.get("custom_judge").is_some() {
        let cause =
            "custom_judge names a module that runs only inside DMOJ, so it is not supported";
        return Err(Error::at(&config.path, cause));
    }
    let data_marker = match config.text("archive")? {
        Some(name) => loader.unpacked(&file_named_by(&config.path, &name)?)?.join(MARKER),
        None => config.path.clone(),
    };
    let mut problem = package::blank(root, CaseOptions::default());
    problem.warnings.extend(config.unknown(KEYS));
    problem
        .notes
        .push("DMOJ keeps the limits on its site; pass -t and -m if they are not these".into());
    problem.about.statement = first_file(root, &["statement.md", "README.md"]);
    let output_bytes = config.positive("output_limit_length")?;
    problem.settings.output_limit =
        output_bytes.map(|bytes| (bytes as u64).div_ceil(1 << 20).max(1));
    let pretests = config.each("pretest_test_cases")?;
    let entries = match config.get("test_cases") {
        Some(Value::Array(_)) => config.each("test_cases")?,
        _ => guess::entries(&config, &data_marker.with_file_name(""))?,
    };
    // Every case would otherwise carry a copy of all the others.
    config.map.retain(|key, _| !key.ends_with("test_cases"));

    let mut package = Package {
        loader,
        data_marker,
        problem,
        groups: Vec::new(),
        gates: Vec::new(),
        is_last_group_open: false,
        batch_count: 0,
    };
    package.read_interactor(&config)?;
    package.read_signature_grader(&config)?;
    for mut entry in pretests {
        entry.map.insert("points".into(), 0.into());
        package.add_entry(entry.over(&config))?;
    }
    for entry in entries {
        package.add_entry(entry.over(&config))?;
    }
    let Package { mut problem, groups, .. } = package;
    problem.settings.case_options =
        problem.cases.first().and_then(|case| case.case_options.clone());
    problem.settings.validate().map_err(|cause| Error::at(&config.path, cause))?;
    package::score_by(groups, &mut problem, &config.path)?;
    Ok(problem)
}

impl Package<'_> {
    fn add_entry(&mut self, mut entry: Keys) -> Result<()> {
        let points = entry.number("points")?.unwrap_or(1.0);
        let batched = entry.each("batched")?;
        let mut group =
            Group { requires: self.gates.clone(), max_score: Some(points), ..Group::default() };
        let is_plain = entry.map.remove("batched").is_none();
        if is_plain {
            let member = self.add_case(&entry, points)?;
            if self.is_last_group_open
                && points > 0.0
                && let Some(last) = self.groups.last_mut()
            {
                last.members.push(member);
                last.max_score = last.max_score.map(|sum| sum + points);
                return Ok(());
            }
            let first = self.problem.cases.len();
            group.name =
                if points > 0.0 { format!("cases from {first}") } else { format!("case {first}") };
            group.members.push(member);
        } else {
            self.batch_count += 1;
            group.name = format!("batch {}", self.batch_count);
            group.total = Total::Min;
            group.requires.extend(
                entry.names("dependencies")?.iter().map(|number| format!("batch {number}")),
            );
            for case in batched {
                group.members.push(self.add_case(&case.over(&entry), points)?);
            }
            // After some of a case's points, a later case may still lower the batch's.
            let settings = &self.problem.settings;
            group.stops_on_reject = settings.checker.is_none() && settings.interactor.is_none();
        }
        if points == 0.0 {
            self.gates.push(group.name.clone());
        }
        self.is_last_group_open = is_plain && points > 0.0;
        self.groups.push(group);
        Ok(())
    }

    fn add_case(&mut self, keys: &Keys, points: f64) -> Result<Member> {
        if self.problem.cases.len() >= MAX_CASES {
            return Err(Error::at(&keys.path, format!("has more than {MAX_CASES} cases")));
        }
        let generated = self.generated(keys)?;
        let data = |key: &str| -> Result<Data> {
            Ok(match keys.text(key)? {
                Some(name) => Data::File(self.data_file(keys, &name)?),
                None => generated.clone().unwrap_or(Data::Bytes([].into())),
            })
        };
        let name = package::case_name(keys.text("in")?.as_deref(), &self.problem.cases);
        let case = Case::new(&name, data("in")?, Some(data("out")?));
        let mut options = self.read_checker(keys)?;
        options.is_verbatim = keys.is_true("binary_data");
        if self.problem.settings.dialect == Some(Dialect::WithArguments) {
            options.jury_arguments = vec![points.to_string()];
        }
        self.problem.cases.push(Case { case_options: Some(Arc::new(options)), ..case });
        Ok(Member::Case(name, CaseScoring::UpTo { max_score: points, full_points: points }))
    }

    fn generated(&mut self, keys: &Keys) -> Result<Option<Data>> {
        let Some((program, usual_arguments)) = self.generator(keys)? else { return Ok(None) };
        let own = keys.get("generator_args").map(|_| keys.names("generator_args")).transpose()?;
        let stdin =
            keys.text("generator_in")?.map(|name| self.data_file(keys, &name)).transpose()?;
        let generated = Generated::by(program, own.unwrap_or(usual_arguments));
        Ok(Some(Generated { convention: Convention::Dmoj { stdin }, ..generated }.into()))
    }

    /// A file beside init.yml comes before one in the archive.
    fn data_file(&self, keys: &Keys, name: &str) -> Result<PathBuf> {
        file_named_by(&keys.path, name)
            .or_else(|error| file_named_by(&self.data_marker, name).map_err(|_| error))
    }
}

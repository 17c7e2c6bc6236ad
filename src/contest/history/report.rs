//! The report of a submission, as history keeps it: data that outlives the problem's files.
//!
//! These types are a stored format. A field keeps its name, and a new one needs a default.

use crate::contest::redact::{Redactor, public_cases};
use crate::model::{
    CaseOptions, CompareMode, Comparison, Evidence, Problem, Program, Run, RunPlan, Settings,
    TimeSource,
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The `format` of a report that was stored as lines drawn for 80 columns.
pub const DRAWN_FORMAT: i64 = 1;
pub const STRUCTURED_FORMAT: i64 = 2;
/// So many cases keep their evidence: failed ones first, then unchecked ones.
const MAX_CASES_WITH_EVIDENCE: usize = 10;

pub struct RecordedReport {
    /// Its cases have their evidence, unless `drawing` is present.
    pub run: Run,
    plan: Option<StoredPlan>,
    /// Present only in a report of the drawn format.
    pub drawing: Option<StoredDrawing>,
    /// The cases that may be shown during a contest.
    public_cases: BTreeSet<String>,
}

/// Lines of spans, each the name of a style and a text.
pub type StoredLines = Vec<Vec<(String, String)>>;

#[derive(Deserialize)]
pub struct StoredDrawing {
    pub heading: StoredLines,
    pub details: StoredLines,
    /// The details without the secret cases.
    public_details: StoredLines,
}

#[derive(Deserialize)]
struct DrawnJson {
    run: Run,
    public: BTreeSet<String>,
    #[serde(flatten)]
    drawing: StoredDrawing,
}

#[derive(Serialize, Deserialize)]
struct StructuredJson {
    run: Run,
    plan: Option<StoredPlan>,
    /// By the case's position in `run`, whose own JSON leaves evidence out.
    evidence: BTreeMap<usize, Evidence>,
    public_cases: BTreeSet<String>,
}

/// What a [`RunPlan`] says beyond its run: where the problem was, and the rules in force.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredPlan {
    folder: Option<String>,
    language_name: Option<String>,
    case_names: Vec<String>,
    time_limit: Option<f64>,
    is_time_limit_inferred: bool,
    memory_limit: Option<u64>,
    output_limit: Option<u64>,
    compare: Option<CompareMode>,
    ignore_case: Option<bool>,
    tolerance: Option<f64>,
    /// An outside package's own way of comparing.
    comparison: Option<Comparison>,
    input_file: Option<String>,
    output_file: Option<String>,
    checkers: Vec<String>,
    interactor: Option<String>,
    passes: Option<u32>,
}

impl RecordedReport {
    pub fn new(problem: &Problem, plan: Option<&RunPlan>, mut run: Run) -> Self {
        let mut cases: Vec<_> =
            run.cases.iter_mut().filter(|case| case.evidence.is_some()).collect();
        cases.sort_by_key(|case| !case.verdict.is_failure());
        for case in cases.iter_mut().skip(MAX_CASES_WITH_EVIDENCE) {
            case.evidence = None;
        }
        for evidence in run.cases.iter_mut().filter_map(|case| case.evidence.as_mut()) {
            // The cache will not keep the output for long.
            evidence.output_path = None;
            // The report may be read from any folder, and JSON holds only UTF-8.
            let input = evidence.input_path.take().and_then(|path| std::path::absolute(path).ok());
            evidence.input_path = input.filter(|path| path.to_str().is_some());
        }
        Self {
            run,
            plan: plan.map(StoredPlan::of),
            drawing: None,
            public_cases: public_cases(problem),
        }
    }

    /// What was judged, and by which rules. `None` in the drawn format.
    pub fn plan(&self) -> Option<RunPlan> {
        let stored = self.plan.as_ref()?;
        Some(RunPlan {
            problem: self.run.problem.clone(),
            folder: stored.folder.clone(),
            solution: self.run.solution.clone(),
            language: stored.language_name.clone(),
            settings: stored.settings(),
            isolation: self.run.isolation.clone(),
            case_names: stored.case_names.clone(),
        })
    }

    /// Takes out what a running contest forbids.
    pub(super) fn redact(&mut self) {
        Redactor::showing_only(self.public_cases.clone()).redact(&mut self.run);
        if let Some(drawing) = &mut self.drawing {
            drawing.details = drawing.public_details.clone();
        }
    }

    /// In the structured format.
    pub(super) fn to_json(&self) -> serde_json::Result<String> {
        let mut run = self.run.clone();
        let mut evidence = BTreeMap::new();
        for (position, case) in run.cases.iter_mut().enumerate() {
            if let Some(found) = case.evidence.take() {
                evidence.insert(position, *found);
            }
        }
        let plan = self.plan.clone();
        let public_cases = self.public_cases.clone();
        serde_json::to_string(&StructuredJson { run, plan, evidence, public_cases })
    }

    pub(super) fn from_json(format: i64, text: &str) -> serde_json::Result<Self> {
        if format == DRAWN_FORMAT {
            let DrawnJson { run, public, drawing } = serde_json::from_str(text)?;
            return Ok(Self { run, plan: None, drawing: Some(drawing), public_cases: public });
        }
        let StructuredJson { mut run, plan, mut evidence, public_cases } =
            serde_json::from_str(text)?;
        for (position, case) in run.cases.iter_mut().enumerate() {
            case.evidence = evidence.remove(&position).map(Box::new);
        }
        Ok(Self { run, plan, drawing: None, public_cases })
    }
}

impl StoredPlan {
    fn of(plan: &RunPlan) -> Self {
        let settings = &plan.settings;
        let checkers = settings.checker.iter().chain(&settings.more_checkers);
        Self {
            folder: plan.folder.clone(),
            language_name: plan.language.clone(),
            case_names: plan.case_names.clone(),
            time_limit: settings.time_limit,
            is_time_limit_inferred: settings.time_source == TimeSource::Inferred,
            memory_limit: settings.memory_limit,
            output_limit: settings.output_limit,
            compare: settings.compare,
            ignore_case: settings.ignore_case,
            tolerance: settings.tolerance,
            comparison: settings.usual_options().comparison,
            input_file: settings.input_file.clone(),
            output_file: settings.output_file.clone(),
            checkers: checkers.map(Program::label).collect(),
            interactor: settings.interactor.as_ref().map(Program::label),
            passes: settings.passes,
        }
    }

    /// For describing the rules. Its programs are only names.
    fn settings(&self) -> Settings {
        let mut checkers = self.checkers.iter().map(Program::source);
        let case_options = CaseOptions { comparison: self.comparison, ..CaseOptions::default() };
        let time_source =
            if self.is_time_limit_inferred { TimeSource::Inferred } else { TimeSource::Stated };
        Settings {
            time_limit: self.time_limit,
            time_source,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare,
            ignore_case: self.ignore_case,
            tolerance: self.tolerance,
            case_options: Some(Arc::new(case_options)),
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            checker: checkers.next(),
            more_checkers: checkers.collect(),
            interactor: self.interactor.as_ref().map(Program::source),
            passes: self.passes,
            ..Settings::default()
        }
    }
}

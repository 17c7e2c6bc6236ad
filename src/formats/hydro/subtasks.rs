//! Hydro's cases, subtasks, points and limits. A case has each limit that it does not set itself
//! from its subtask, and that from the whole file.

use crate::error::{Error, Result};
use crate::formats::keys::Keys;
use crate::formats::package::{self, MAX_CASES, file_name, file_named_by};
use crate::formats::pairs::{self, Depth};
use crate::model::{Case, CaseOptions, CaseScoring, Data, Group, Member, Problem, Total};
use regex::Regex;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

const FULL_SCORE: f64 = 100.0;
const USUAL_SECONDS: f64 = 1.0;
const USUAL_MEBIBYTES: f64 = 256.0;
const TIME_UNITS: [(&str, f64); 4] = [("ms", 1e-3), ("us", 1e-6), ("s", 1.0), ("", 1.0)];
const MEMORY_UNITS: [(&str, f64); 3] = [("k", 1.0 / 1024.0), ("m", 1.0), ("g", 1024.0)];

/// One case's own.
#[derive(Clone, Copy)]
struct Allowance {
    seconds: f64,
    mebibytes: f64,
    points: f64,
}

pub fn read(config: &Keys, problem: &mut Problem) -> Result<()> {
    let mut subtasks = config.each("subtasks")?;
    if config.get("cases").is_some() {
        let only = json!({"type": "sum", "cases": config.get("cases")});
        subtasks = vec![config.of("cases", &only)?];
    }
    if subtasks.iter().all(|subtask| subtask.get("cases").is_none()) {
        subtasks = by_file_names(config, subtasks, problem)?;
    }
    let mut allowances = Vec::new();
    let mut groups = Vec::new();
    for (index, (subtask, points)) in
        subtasks.iter().zip(shares(FULL_SCORE, &subtasks)?).enumerate()
    {
        let total = match subtask.text("type")?.as_deref() {
            None | Some("min") => Total::Min,
            Some("sum") => Total::Sum,
            Some("max") => Total::Max,
            Some(_) => return Err(subtask.refuse("type", "min, sum or max")),
        };
        let id = subtask.text("id")?.unwrap_or((index + 1).to_string());
        let requires = subtask.names("if")?.iter().map(|id| format!("subtask {id}")).collect();
        let mut group =
            Group { name: format!("subtask {id}"), total, requires, ..Group::default() };
        let cases = subtask.each("cases")?;
        let mut case_points = Vec::new();
        for (case, share) in cases.iter().zip(shares(points, &cases)?) {
            let own = case.number("score")?.filter(|score| *score != 0.0);
            let points = if total == Total::Sum { share } else { own.unwrap_or(points) };
            let name = add_case(case, problem)?;
            allowances.push(allowance([case, subtask, config], points)?);
            case_points.push(points);
            group.members.push(Member::Case(
                name,
                CaseScoring::UpTo { max_score: points, full_points: points },
            ));
        }
        group.max_score = Some(total.of(&case_points, true));
        groups.push(group);
    }
    set_limits(&allowances, problem);
    package::score_by(groups, problem, &config.path)
}

fn add_case(case: &Keys, problem: &mut Problem) -> Result<String> {
    if problem.cases.len() >= MAX_CASES {
        return Err(Error::at(&case.path, format!("has more than {MAX_CASES} cases")));
    }
    let data = |key: &str| -> Result<Data> {
        Ok(match case.text(key)?.filter(|name| name != "/dev/null") {
            Some(name) => Data::File(file_named_by(&case.path, &name)?),
            None => Data::Bytes([].into()),
        })
    };
    let name = package::case_name(case.text("input")?.as_deref(), &problem.cases);
    problem.cases.push(Case::new(&name, data("input")?, Some(data("output")?)));
    Ok(name)
}

/// The problem's limits are the highest of any case, and a case with lower ones gets a share.
fn set_limits(allowances: &[Allowance], problem: &mut Problem) {
    let seconds =
        allowances.iter().map(|case| case.seconds).reduce(f64::max).unwrap_or(USUAL_SECONDS);
    let mebibytes = allowances
        .iter()
        .map(|case| case.mebibytes)
        .reduce(f64::max)
        .unwrap_or(USUAL_MEBIBYTES)
        .ceil();
    problem.settings.time_limit = Some(seconds);
    problem.settings.memory_limit = Some(mebibytes as u64);
    let has_dialect = problem.settings.dialect.is_some();
    for (case, allowance) in problem.cases.iter_mut().zip(allowances) {
        let mut options = CaseOptions {
            time_share: Some(allowance.seconds / seconds).filter(|share| *share < 1.0),
            memory_share: Some(allowance.mebibytes / mebibytes).filter(|share| *share < 1.0),
            ..CaseOptions::default()
        };
        if has_dialect {
            options.jury_arguments.push(allowance.points.to_string());
        }
        case.case_options = Some(Arc::new(options));
    }
}

/// `layers` go from the case outwards.
fn allowance(layers: [&Keys; 3], points: f64) -> Result<Allowance> {
    let limit = |key: &str, parse: fn(&Value) -> Option<f64>, example: &str| {
        let Some(value) = layers.iter().find_map(|keys| keys.get(key)) else { return Ok(None) };
        let amount = parse(value).filter(|amount| amount.is_finite() && *amount > 0.0);
        amount.map(Some).ok_or_else(|| layers[0].refuse(key, example))
    };
    Ok(Allowance {
        seconds: limit("time", seconds, "a time such as 1s or 500ms")?.unwrap_or(USUAL_SECONDS),
        mebibytes: limit("memory", mebibytes, "a size such as 256m")?.unwrap_or(USUAL_MEBIBYTES),
        points,
    })
}

/// A bare number is milliseconds.
fn seconds(value: &Value) -> Option<f64> {
    bare_number(value)
        .map(|milliseconds| milliseconds / 1000.0)
        .or_else(|| with_unit(&value.as_str()?.to_lowercase(), &TIME_UNITS))
}

fn mebibytes(value: &Value) -> Option<f64> {
    bare_number(value).or_else(|| {
        with_unit(value.as_str()?.to_lowercase().trim_end_matches(['b', 'i']), &MEMORY_UNITS)
    })
}

fn bare_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

fn with_unit(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    units.iter().find_map(|(unit, factor)| {
        Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * factor)
    })
}

/// Each item's `score`. Those with none share what is left in whole points, the last ones getting more.
fn shares(total: f64, items: &[Keys]) -> Result<Vec<f64>> {
    let declared = items.iter().map(|item| Ok(item.number("score")?.filter(|score| *score != 0.0)));
    let declared = declared.collect::<Result<Vec<_>>>()?;
    let mut left = (total - declared.iter().flatten().sum::<f64>()).max(0.0);
    let mut open = declared.iter().filter(|score| score.is_none()).count() as f64;
    let mut take_share = || {
        let share = (left / open).floor();
        left -= share;
        open -= 1.0;
        share
    };
    Ok(declared.into_iter().map(|score| score.unwrap_or_else(&mut take_share)).collect())
}

/// `a2_5.in` is in subtask 2, which needs all of its cases. Files with one number share the points.
fn by_file_names(config: &Keys, declared: Vec<Keys>, problem: &mut Problem) -> Result<Vec<Keys>> {
    let found = pairs::find(&config.path.with_file_name(""), Depth::Loose)?;
    problem.warnings.extend(found.warnings);
    let two_numbers = Regex::new(r"(\d+)[-_]\d+\.\D+$").map_err(Error::new)?;
    let mut subtasks: BTreeMap<u64, (&str, Vec<Value>)> = BTreeMap::new();
    for case in &found.cases {
        let name = |data: &Data| data.path().map(file_name);
        let input = name(&case.input).unwrap_or_default();
        let id = two_numbers.captures(&input).and_then(|found| found[1].parse().ok());
        let kind = if id.is_some() { "min" } else { "sum" };
        let files = json!({"input": input, "output": case.answer.as_ref().and_then(name)});
        if case.answer.is_some() || problem.settings.interactor.is_some() {
            subtasks.entry(id.unwrap_or(1)).or_insert((kind, Vec::new())).1.push(files);
        } else {
            problem.warnings.push(format!("{input} has no answer, so it is not run"));
        }
    }
    let subtask = |(id, (kind, cases)): (u64, (&str, Vec<Value>))| {
        let own = declared.iter().find(|keys| keys.get("id").and_then(Value::as_u64) == Some(id));
        let kind = if own.is_some() { "min" } else { kind };
        let found = config.of("subtasks", &json!({"id": id, "type": kind, "cases": cases}))?;
        Ok(own.map_or(found.clone(), |own| own.over(&found)))
    };
    subtasks.into_iter().map(subtask).collect()
}

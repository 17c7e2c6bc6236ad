//! Reads a `pytest` or `junit` step, and makes a check of each of its tests.

use super::fixtures::Fixtures;
use crate::classroom::suite::{Check, Step, TestRow};
use crate::classroom::tree::Tree;
use crate::classroom::unit_tests::{Framework, UnitTests, junit, pytest};
use crate::engine::Session;
use crate::error::{Error, Result};
use glob::Pattern;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// `copied` holds the fixtures that earlier steps put in the working folder.
pub fn read_pytest(
    names: &[String],
    fixtures: &mut Fixtures,
    copied: &Tree,
    session: &Session,
) -> Result<Step> {
    let mut with_hooks = names.to_vec();
    let hooks = names.iter().map(|name| Path::new(name).with_file_name(pytest::HOOKS_FILE));
    let hooks = hooks.filter(|hooks| fixtures.folder.join(hooks).is_file());
    with_hooks.extend(hooks.map(|hooks| hooks.display().to_string()));
    let mut tests = read(Framework::Pytest, names, &with_hooks, fixtures)?;
    let mut files = copied.clone();
    files.graft(Path::new(""), &tests.fixtures);
    tests.ids = pytest::list(session, &files, &tests.names)?;
    Ok(Step::UnitTests(tests))
}

pub fn read_junit(names: &[String], fixtures: &mut Fixtures) -> Result<Step> {
    let mut tests =
        read(Framework::Junit(junit::jars_in(&fixtures.folder)), names, names, fixtures)?;
    tests.ids = junit::list(&tests.fixtures);
    if tests.ids.is_empty() {
        return Err(Error::new(format!("no method is marked @Test in {}", names.join(", "))));
    }
    Ok(Step::UnitTests(tests))
}

fn read(
    framework: Framework,
    names: &[String],
    files: &[String],
    fixtures: &mut Fixtures,
) -> Result<UnitTests> {
    if names.is_empty() {
        return Err(Error::new("name a file of tests"));
    }
    for name in files {
        fixtures.mark_as_answer(name);
    }
    let own_name = |name: &String| PathBuf::from(Path::new(name).file_name().unwrap_or_default());
    let names = names.iter().map(own_name).collect();
    Ok(UnitTests { framework, fixtures: fixtures.tree(files)?, names, ids: Vec::new() })
}

/// `check` itself, or a check for each test of its last step. The first will have the index `first`.
pub fn rows_of(
    check: Check,
    first: usize,
    test_points: &BTreeMap<String, f64>,
) -> Result<Vec<Check>> {
    let Some((Step::UnitTests(tests), _)) = check.steps.split_last() else {
        if !test_points.is_empty() {
            return Err(Error::new("`test_points` needs a `pytest` or `junit` step"));
        }
        return Ok(vec![check]);
    };
    let names: Vec<&str> = tests.ids.iter().map(|id| tests.short_name(id)).collect();
    if let Some(unused) =
        test_points.keys().find(|wanted| !names.iter().any(|name| fits(wanted, name)))
    {
        let message =
            format!("`test_points` names {unused:?}, but the tests are: {}", names.join(", "));
        return Err(Error::new(message));
    }
    let row = |(id, name): (&String, &str)| {
        let fitting = test_points.iter().filter(|(wanted, _)| fits(wanted, name));
        let closest = fitting.max_by_key(|(wanted, _)| wanted.len());
        Check {
            id: format!("{}/{name}", check.id),
            name: format!("{}: {name}", check.name),
            needs: check.needs.clone(),
            points: closest.map_or(check.points, |(_, points)| *points),
            is_hidden: check.is_hidden,
            hint: check.hint.clone(),
            hints: check.hints.clone(),
            settings: check.settings.clone(),
            test: Some(TestRow { first, id: id.clone() }),
            ..Check::default()
        }
    };
    let mut rows: Vec<Check> = tests.ids.iter().zip(names).map(row).collect();
    rows[0].steps = check.steps;
    Ok(rows)
}

/// `wanted` is a glob or a test's name, with or without its class and its parameters.
fn fits(wanted: &str, name: &str) -> bool {
    let function = name.split('[').next().unwrap_or(name);
    let forms = [name, function, function.rsplit("::").next().unwrap_or(function)];
    forms.contains(&wanted)
        || Pattern::new(wanted).is_ok_and(|glob| forms.iter().any(|form| glob.matches(form)))
}

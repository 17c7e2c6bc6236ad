//! Sends a solution to the server, and waits for its verdict.

use super::connection::Connection;
use super::fetch::origin_of;
use super::report::Report;
use super::terms::{FILES, MAX_UPLOAD_BYTES, SourceFiles, api_id};
use super::{Login, RemoteContest, RemoteProblem, is_plain_id};
use crate::archive::ZipBuilder;
use crate::build::{Builder, files_under};
use crate::bundle::bundle;
use crate::cancel::Cancel;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::formats::Loader;
use crate::host::Host;
use crate::os::RealPath;
use crate::os::files::is_program;
use crate::workspace::new::MARKER;
use base64::Engine;
use serde_json::{Value, json};
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const FIRST_WAIT: Duration = Duration::from_millis(50);
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// A server that is being restarted is waited for so long.
const OUTAGE_PATIENCE: Duration = Duration::from_secs(60);
/// What `judge fetch` wrote, which is no part of a student's work.
const HANDED_OUT: [&str; 5] =
    [MARKER, "statement.html", "tests", "possible-answers", "attachments"];

pub struct SubmitRequest {
    /// `None` for the current folder's own solution.
    pub path: Option<PathBuf>,
    pub contest: Option<String>,
    /// Its id or its letter; `None` to go by the folder or the file's name.
    pub problem: Option<String>,
    pub language: Option<String>,
}

/// A submission that the server has acknowledged.
pub struct Sent {
    pub id: String,
    pub contest: RemoteContest,
    pub problem: RemoteProblem,
    pub file_names: Vec<String>,
    /// The address of its page.
    pub page: String,
    connection: Connection,
}

pub fn send(host: &Host, request: &SubmitRequest, cancel: &Cancel) -> Result<Sent> {
    let login = Login::read(&host.config)?;
    let path = request.path.clone().unwrap_or(".".into());
    let real = path.real_path().at(&path)?;
    let folder = if real.is_dir() { &real } else { real.parent().unwrap_or(&real) };
    let origin = origin_of(folder);
    let fetched_as =
        origin.as_deref().and_then(|origin| origin.split_once("/c/")?.1.split_once("/problems/"));

    let connection = login.connect(cancel)?;
    let contest = connection
        .contest(request.contest.as_deref().or(fetched_as.map(|(contest, _)| contest)))?;
    let problem = choose_problem(
        connection.problems(&contest)?,
        request,
        fetched_as.map(|(_, id)| id),
        &real,
    )?;
    let (language, files) = gather(host, &connection, &contest, request, &path)?;
    let mut zip = ZipBuilder::new(Cursor::new(Vec::new()));
    for (name, contents) in &files {
        zip.add(name, &contents[..], false)?;
    }
    let data = base64::engine::general_purpose::STANDARD.encode(zip.finish()?.into_inner());
    let body =
        json!({"problem_id": problem.id, "language_id": language, "files": [{"data": data}]});
    let stored: Value = connection.post(&format!("contests/{}/submissions", contest.id), &body)?;
    let id = stored["id"].as_str().filter(|id| is_plain_id(id)).unwrap_or("0").to_owned();
    let page = format!("{}/c/{}/submissions/{id}", login.address, contest.id);
    Ok(Sent { id, contest, problem, file_names: files.into_keys().collect(), page, connection })
}

fn choose_problem(
    problems: Vec<RemoteProblem>,
    request: &SubmitRequest,
    fetched_as: Option<&str>,
    real_path: &Path,
) -> Result<RemoteProblem> {
    let called = |name: &str| {
        let by_id = problems.iter().find(|problem| problem.id.eq_ignore_ascii_case(name));
        by_id.or_else(|| problems.iter().find(|problem| problem.label.eq_ignore_ascii_case(name)))
    };
    let found = match request.problem.as_deref().or(fetched_as) {
        Some(name) => called(name),
        None if problems.len() == 1 => problems.first(),
        None => {
            // A wrong guess costs a penalty, so the file's name and its folder's must not disagree.
            let names = real_path.ancestors().take(2).filter_map(|path| path.file_stem()?.to_str());
            let guesses: Vec<&RemoteProblem> = names.filter_map(called).collect();
            guesses
                .first()
                .copied()
                .filter(|first| guesses.iter().all(|other| other.id == first.id))
        }
    };
    let list: Vec<String> =
        problems.iter().map(|problem| format!("{} ({})", problem.label, problem.id)).collect();
    found
        .cloned()
        .ok_or_else(|| Error::new(format!("name the problem with -p: {}", list.join(", "))))
}

/// The language's id in the API, and the files.
fn gather(
    host: &Host,
    connection: &Connection,
    contest: &RemoteContest,
    request: &SubmitRequest,
    path: &Path,
) -> Result<(String, SourceFiles)> {
    let offered: Vec<Value> = connection.get(&format!("contests/{}/languages", contest.id))?;
    let takes_files = offered.iter().any(|language| language["id"] == FILES);
    let mut path = path.to_owned();
    if path.is_dir() && !takes_files {
        let unnamed = || Error::new("name the file to submit, as in `judge submit --server a.cpp`");
        path = Loader(host).solution_in(&path)?.ok_or_else(unnamed)?;
    }
    let language = host.languages.of_source(&path, request.language.as_deref());
    if path.is_dir() || (takes_files && language.is_err()) {
        return Ok((FILES.into(), files_at(&path)?));
    }
    let language = language?;
    let mut files = files_at(&path)?;
    // The server has none of the user's own libraries. Bundling needs the toolchain, which this
    // machine may well lack.
    let builder = Builder { host, secrets: host.secrets([]), cancel: &connection.cancel };
    match bundle(&builder, &path, Some(&language.id)) {
        Ok(bundle) if !bundle.inlined.is_empty() => {
            files.values_mut().for_each(|text| text.clone_from(&bundle.text))
        }
        Err(error) if error.kind() != ErrorKind::MissingToolchain => return Err(error),
        _ => {}
    }
    Ok((api_id(&language.id).into(), files))
}

fn files_at(path: &Path) -> Result<SourceFiles> {
    let mut paths = vec![(PathBuf::from(path.file_name().unwrap_or_default()), path.to_owned())];
    if path.is_dir() {
        let is_fetched = origin_of(path).is_some();
        let is_handed_out =
            |name: &Path| is_fetched && HANDED_OUT.iter().any(|own| name.starts_with(own));
        paths =
            files_under(path)?.into_keys().map(|name| (name.clone(), path.join(name))).collect();
        paths.retain(|(name, file)| !is_handed_out(name) && !is_program(file));
    }
    let size: u64 =
        paths.iter().filter_map(|(_, file)| file.metadata().ok()).map(|facts| facts.len()).sum();
    if size > MAX_UPLOAD_BYTES as u64 {
        return Err(Error::at(path, "is larger than the limit of 8 MiB for a submission"));
    }
    paths
        .iter()
        .map(|(name, file)| {
            Ok((name.to_string_lossy().into_owned(), std::fs::read(file).at(file)?))
        })
        .collect()
}

pub fn await_report(sent: &Sent) -> Result<Report> {
    let Sent { connection, contest, id, page, .. } = sent;
    let mut wait = FIRST_WAIT;
    let mut last_answer = Instant::now();
    loop {
        connection.cancel.wait_for(wait);
        wait = (wait * 3 / 2).min(LONGEST_WAIT);
        match connection.get(&format!("contests/{}/submissions/{id}/report", contest.id)) {
            Ok(Some(report)) => return Ok(report),
            Ok(None) => last_answer = Instant::now(),
            Err(error)
                if error.kind() == ErrorKind::Machine
                    && last_answer.elapsed() < OUTAGE_PATIENCE => {}
            Err(error) => {
                return Err(error.about(format!(
                    "the submission is stored, and its verdict will be at {page}"
                )));
            }
        }
    }
}

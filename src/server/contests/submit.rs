//! Takes a submission: checks it, stores it and queues it, all in one transaction.

use super::enter;
use super::schedule::Phase;
use crate::contest::clock::MINUTE;
use crate::error::Result;
use crate::language::Language;
use crate::remote::terms::{FILES, MAX_UPLOAD_BYTES, SourceFiles, api_id, own_id};
use crate::server::Server;
use crate::server::judging::languages;
use crate::server::judging::queue;
use crate::server::problems::PackageFacts;
use crate::server::records::{
    Account, Contest, Rejudge, Role, ServedProblem, Submission, SubmissionKind,
};
use crate::server::refusal::{Outcome, Refusal};
use crate::server::store::{Transaction, take, values};
use std::path::Path;

pub const MAX_SOURCE_BYTES: usize = 256 << 10;
pub const MAX_FILES: usize = 200;
const HEADER_EXTENSIONS: [&str; 3] = ["h", "hpp", "hh"];

pub struct Delivery {
    pub problem: ServedProblem,
    /// `None` leaves it to the file's extension.
    pub language: Option<String>,
    /// Pasted text has the empty name.
    pub files: SourceFiles,
    /// When its last byte reached the server.
    pub arrived_ms: i64,
}

pub fn submit(server: &Server, author: &Account, mut delivery: Delivery) -> Outcome<Submission> {
    let facts = server.mirror().package_of(&delivery.problem).facts.clone();
    check_size(&facts, &delivery.files)?;
    let language = choose_language(server, &facts, &delivery)?;
    if let Some(pasted) = delivery.files.remove("") {
        delivery.files.insert(language.map_or("answer.txt".into(), Language::main_file), pasted);
    }
    check_names(&delivery.files, language)?;
    let language = language.map_or(FILES, |language| &language.id);
    let submission =
        server.change(|transaction| store(server, transaction, author, &delivery, language))?;
    server.wake_workers();
    Ok(submission)
}

pub fn size_limit(facts: &PackageFacts) -> usize {
    if facts.takes_files() { MAX_UPLOAD_BYTES } else { MAX_SOURCE_BYTES }
}

pub fn past_size_limit(limit: usize) -> Refusal {
    Refusal::too_large(format!("the submission is larger than the limit of {} KiB", limit >> 10))
}

fn check_size(facts: &PackageFacts, files: &SourceFiles) -> Outcome<()> {
    if files.values().all(|contents| contents.trim_ascii().is_empty()) {
        return Err(Refusal::invalid("the submission is empty; paste a solution or choose a file"));
    }
    if files.len() > MAX_FILES {
        return Err(Refusal::too_large(format!("a submission has at most {MAX_FILES} files")));
    }
    if files.values().map(Vec::len).sum::<usize>() > size_limit(facts) {
        return Err(past_size_limit(size_limit(facts)));
    }
    Ok(())
}

/// `None` if the files are not one program, but a hand-in or answers.
fn choose_language<'a>(
    server: &'a Server,
    facts: &PackageFacts,
    delivery: &Delivery,
) -> Outcome<Option<&'a Language>> {
    let table = &server.host.languages;
    let chosen = delivery.language.as_deref().filter(|name| *name != FILES);
    if facts.has_checks {
        return Ok(None);
    }
    let offered = server.offered_languages(&server.mirror(), facts);
    let list = || offered.iter().map(|one| api_id(&one.id)).collect::<Vec<_>>().join(", ");
    let by_extension = || delivery.files.keys().find_map(|name| table.of_path(Path::new(name)));
    let language = match chosen {
        Some(name) => table.named(own_id(name)).ok(),
        None if facts.takes_answers && by_extension().is_none() => return Ok(None),
        None => Some(by_extension().ok_or_else(|| {
            Refusal::invalid(format!("choose the language, which no file's name tells: {}", list()))
        })?),
    };
    match language {
        Some(language) if offered.iter().any(|one| one.id == language.id) => Ok(Some(language)),
        _ => Err(Refusal::invalid(format!("that language is not taken here, only {}", list()))),
    }
}

/// The names become paths on a worker, and in archives that an organiser unpacks.
fn check_names(files: &SourceFiles, language: Option<&Language>) -> Outcome<()> {
    for name in files.keys() {
        let is_plain = |part: &str| !matches!(part, "" | "." | "..") && part.len() <= 200;
        let has_odd_character = name.contains(|next: char| next.is_control() || next == '\\');
        let mut folders = Path::new(name).ancestors().skip(1).filter_map(Path::to_str);
        let is_under_a_file = folders.any(|folder| files.contains_key(folder));
        if has_odd_character
            || is_under_a_file
            || name.len() > 1000
            || !name.split('/').all(is_plain)
        {
            return Err(Refusal::invalid(format!("{name:?} cannot be the name of a file")));
        }
        // Beside a source, a file such as Cargo.toml or package.json would change how it is built.
        if let Some(language) = language.filter(|_| files.len() > 1) {
            let extension = Path::new(name).extension().and_then(|end| end.to_str()).unwrap_or("");
            let is_source = languages::extensions(language).contains(&extension)
                || (language.has_headers() && HEADER_EXTENSIONS.contains(&extension));
            if !is_source {
                return Err(Refusal::invalid(format!(
                    "{name} is not a source in {}",
                    language.name
                )));
            }
        }
    }
    Ok(())
}

fn store(
    server: &Server,
    transaction: &mut Transaction,
    author: &Account,
    delivery: &Delivery,
    language: &str,
) -> Outcome<Submission> {
    let arrived_ms = delivery.arrived_ms;
    let problem: ServedProblem = transaction.get(delivery.problem.id)?;
    let contest: Contest = transaction.get(problem.contest)?;
    let kind = match contest.schedule.phase(arrived_ms) {
        _ if author.role != Role::Team => SubmissionKind::Trial,
        Phase::Waiting => return Err(Refusal::forbidden("the contest has not started")),
        Phase::Paused => {
            return Err(Refusal::forbidden("the contest is paused; submit when it goes on"));
        }
        Phase::Running => SubmissionKind::InTime,
        Phase::Ended => SubmissionKind::AfterTheEnd,
    };
    if kind != SubmissionKind::Trial {
        limit_rate(transaction, author, arrived_ms, server.options.submissions_a_minute)?;
        enter(transaction, contest.id, author.id)?;
    }
    let submission = transaction.insert(Submission {
        contest: contest.id,
        problem: problem.id,
        account: author.id,
        language: language.into(),
        size: delivery.files.values().map(Vec::len).sum::<usize>() as i64,
        arrived_ms,
        elapsed_ms: contest.schedule.elapsed(arrived_ms),
        kind,
        ..Submission::default()
    })?;
    for (name, contents) in &delivery.files {
        let sql = "INSERT INTO sources VALUES ($1, $2, $3)";
        transaction.execute(sql, &values![submission.id, *name, *contents])?;
    }
    queue::add(transaction, &submission, problem.package, None)?;
    // If the problem is about to be replaced, this submission needs a verdict on both versions.
    let replacing: Option<Rejudge> =
        transaction.find("problem = $1 AND state = 'open'", &values![problem.id])?;
    if let Some(Rejudge { id, replacement: Some(package), .. }) = replacing {
        queue::add(transaction, &submission, package, Some(id))?;
    }
    Ok(submission)
}

/// A team may send `limit` a minute, and have as many waiting.
fn limit_rate(transaction: &mut Transaction, team: &Account, now: i64, limit: u32) -> Outcome<()> {
    let sql = "SELECT arrived_ms FROM submissions WHERE account = $1 AND arrived_ms > $2 \
               ORDER BY arrived_ms DESC LIMIT 1 OFFSET $3";
    let parameters = values![team.id, now - MINUTE, i64::from(limit) - 1];
    if let Some(oldest) = transaction.value::<Option<i64>>(sql, &parameters)? {
        let rule = format!("a team may submit {limit} times a minute");
        return Err(Refusal::too_often(&rule, oldest + MINUTE - now));
    }
    if queue::waiting_of(transaction, team.id)?.count >= limit.into() {
        let rule = format!("a team may have {limit} submissions waiting for a verdict");
        return Err(Refusal::too_often(&rule, 10_000));
    }
    Ok(())
}

pub fn files_of(transaction: &mut Transaction, submission: i64) -> Result<SourceFiles> {
    let sql = "SELECT name, contents FROM sources WHERE submission = $1";
    let file = |row: Vec<_>| {
        let row = &mut row.into_iter();
        Ok((take(row)?, take(row)?))
    };
    transaction.rows(sql, &values![submission])?.into_iter().map(file).collect()
}

//! What an organiser takes away: results and sources.

use super::board::Board;
use super::gradebook::hand_ins;
use super::submit::files_of;
use crate::archive::ZipBuilder;
use crate::classroom::file_name_for;
use crate::contest::{Scoring, clock};
use crate::error::{Context, Result};
use crate::report::classroom::spreadsheet::write_rows;
use crate::report::standings::mark;
use crate::server::Server;
use crate::server::mirror::Mirror;
use crate::server::records::{Contest, Submission};
use std::fs::File;

const SOURCE_HEADINGS: [&str; 11] = [
    "submission",
    "username",
    "name",
    "problem",
    "language",
    "time",
    "contest_time",
    "verdict",
    "score",
    "struck",
    "folder",
];

pub fn results_csv(mirror: &Mirror, contest: &Contest, board: &Board) -> Result<Vec<u8>> {
    let total = match contest.scoring {
        Scoring::Icpc | Scoring::Solved => "penalty",
        Scoring::Score => "score",
        Scoring::Golf => "bytes",
    };
    let mut headings = ["rank", "username", "name", "solved", total].map(String::from).to_vec();
    headings.extend(board.problems.iter().map(|problem| problem.label.clone()));
    let rows = board.rows.iter().map(|row| {
        let results = &row.results;
        let total = match contest.scoring {
            Scoring::Icpc | Scoring::Solved => results.penalty.to_string(),
            Scoring::Score => results.score.to_string(),
            Scoring::Golf => results.bytes.to_string(),
        };
        let username = mirror.accounts[&row.account].username.clone();
        let mut cells = vec![
            row.rank.to_string(),
            username,
            row.name.clone(),
            results.solved.to_string(),
            total,
        ];
        cells.extend(results.cells.iter().map(|cell| mark(cell, contest.scoring).render(false)));
        cells
    });
    let mut csv = Vec::new();
    write_rows(std::iter::once(headings).chain(rows), &mut csv).doing("write the results")?;
    Ok(csv)
}

/// A zip file with a folder for each submission, and a list of them. For an assignment it has each
/// student's hand-in that counts, as a class folder for `judge grade`.
pub fn sources_zip(server: &Server, contest: &Contest, file: File) -> Result<File> {
    let mirror = server.mirror();
    let mut submissions: Vec<Submission> = Vec::new();
    if contest.is_assignment {
        let counted = mirror.problems_of(contest).flat_map(|one| hand_ins(&mirror, contest, one));
        submissions.extend(counted.filter_map(|handed_in| handed_in.submission));
    } else {
        submissions.extend(mirror.submissions_of(contest, None).cloned());
    }
    let folders: Vec<String> =
        submissions.iter().map(|one| folder_of(&mirror, contest, one)).collect();
    let rows = submissions.iter().zip(&folders).map(|(one, folder)| describe(&mirror, one, folder));
    let mut list = Vec::new();
    let headings = SOURCE_HEADINGS.map(String::from).to_vec();
    write_rows(std::iter::once(headings).chain(rows), &mut list).doing("list the sources")?;
    drop(mirror);

    let mut zip = ZipBuilder::new(file);
    zip.add("submissions.csv", &list[..], false)?;
    for (submission, folder) in submissions.iter().zip(&folders) {
        let files = server.store.read(|transaction| files_of(transaction, submission.id))?;
        for (name, contents) in files {
            zip.add(&format!("{folder}/{name}"), &contents[..], false)?;
        }
    }
    zip.finish()
}

fn folder_of(mirror: &Mirror, contest: &Contest, submission: &Submission) -> String {
    let problem = &mirror.problems[&submission.problem].slug;
    let author = file_name_for(&mirror.accounts[&submission.account].username);
    if contest.is_assignment {
        format!("{problem}/{author}")
    } else {
        format!("{problem}/{author}/{}", submission.id)
    }
}

fn describe(mirror: &Mirror, submission: &Submission, folder: &str) -> Vec<String> {
    let author = &mirror.accounts[&submission.account];
    let judging = mirror.current_judging(submission);
    vec![
        submission.id.to_string(),
        author.username.clone(),
        author.name.clone(),
        mirror.problems[&submission.problem].label.clone(),
        submission.language.clone(),
        clock::universal(submission.arrived_ms),
        clock::hours(submission.elapsed_ms),
        judging.verdict.map_or("", |verdict| verdict.code()).into(),
        judging.score.map_or(String::new(), |score| score.to_string()),
        if submission.is_struck { "yes" } else { "" }.into(),
        folder.into(),
    ]
}

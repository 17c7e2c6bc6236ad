//! The list of contests, and what an admin does to the whole server.

use super::layout::{Page, state};
use super::parts::{self, contest_path, name};
use super::uploads::{Upload, tell_terminal};
use crate::classroom::term::parse_deadline;
use crate::contest::{Scoring, clock};
use crate::error::Context;
use crate::server::ContestRequest;
use crate::server::http::{Reply, Request};
use crate::server::problems::folder_of_checks;
use crate::server::refusal::{Outcome, Refusal};
use crate::text::readable;
use maud::{Markup, html};
use std::fs::File;

const SCORINGS: [Scoring; 4] = [Scoring::Icpc, Scoring::Solved, Scoring::Score, Scoring::Golf];

pub fn page(request: &Request) -> Outcome<Reply> {
    let mirror = request.server.mirror();
    let contests: Vec<_> =
        mirror.contests.values().rev().filter(|one| request.viewer.sees_contest(one)).collect();
    let body = html! {
        h1 { "Contests" }
        @if request.viewer.0.is_none() {
            p.actions { a.button.primary href="/join" { "Join with a code" } a.button href="/login" { "Sign in" } }
        }
        ul #contests .cards data-live {
            @for contest in &contests {
                li {
                    a href=(contest_path(contest)) { (name(&contest.title)) }
                    span.faint { (state(request, contest)) @if contest.is_hidden { " · hidden" } }
                }
            }
            @if contests.is_empty() { li.faint { "There is nothing to see yet." } }
        }
        @if request.viewer.is_admin() {
            (upload_form(request))
            h2 { "Backup" }
            p { a href="/backup" { "Download a backup" } " of everything: accounts, problems, submissions and results." }
        }
    };
    Ok(Page::new("Contests").draw(request, &mirror, body))
}

fn upload_form(request: &Request) -> Markup {
    html! {
        h2 { "Add a contest or an assignment" }
        form.stack.panel method="post" action="/contests" enctype="multipart/form-data" {
            (parts::token(request))
            label for="file" { "A zip file of its problems" }
            input #file type="file" name="file" accept=".zip" required;
            label for="name" { "Name" }
            input #name name="name" required maxlength="100";
            div.fields {
                label { "Duration" input name="duration" value="2h" size="8"; }
                label { "Freeze, before the end" input name="freeze" placeholder="none" size="8"; }
                label { "Scoring" select name="scoring" { @for scoring in SCORINGS { option { (scoring.name()) } } } }
            }
            label for="deadline" { "Or, for an assignment that is graded by checks, its deadline " span.faint { "in the server's time zone" } }
            input #deadline type="datetime-local" name="deadline";
            button.primary { "Add" }
        }
    }
}

pub fn add_contest(request: &Request) -> Outcome<Reply> {
    let Request { server, form, .. } = request;
    let length =
        |field| form.given(field).map(clock::parse_length).transpose().map_err(Refusal::invalid);
    let deadline_ms =
        form.given("deadline").map(parse_deadline).transpose().map_err(Refusal::invalid)?;
    let upload = Upload::of(request)?;
    let mut wanted = ContestRequest {
        references: vec![upload.path.clone()],
        deadline_ms,
        is_uploaded: true,
        ..ContestRequest::default()
    };
    wanted.rules.name = form.given("name").map(|name| readable(name).chars().take(100).collect());
    if deadline_ms.is_some() {
        wanted.references =
            vec![folder_of_checks(server, &upload.path).map_err(|error| upload.blame(error))?];
    } else {
        wanted.rules.duration_ms = length("duration")?;
        wanted.freeze_ms = length("freeze")?;
        wanted.rules.scoring =
            SCORINGS.into_iter().find(|scoring| scoring.name() == form.text("scoring"));
    }
    let prepared = server
        .prepare_contest(&wanted, &tell_terminal(request))
        .map_err(|error| upload.blame(error))?;
    Ok(Reply::redirect(&format!("{}/manage", contest_path(&prepared.contest))))
}

pub fn backup(request: &Request) -> Outcome<Reply> {
    let folder = request.server.host.cache.stage()?;
    let path = folder.path().join("server.db");
    request.server.store.back_up(&path)?;
    // The open file outlives its folder.
    Ok(Reply::file("application/vnd.sqlite3", File::open(&path).at(&path)?)?.saved_as("server.db"))
}

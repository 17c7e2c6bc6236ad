//! The pages. They are drawn here, work without script, and fetch nothing from elsewhere.
//!
//! `maud` escapes whatever is spliced into a template. `PreEscaped` appears only around what
//! `report::html` has drawn, which escapes in its own right.

pub mod accounts;
pub mod assets;
pub mod contest;
pub mod entrance;
pub mod home;
mod layout;
pub mod manage;
pub mod messages;
mod parts;
pub mod problem;
pub mod queue;
pub mod rejudge;
pub mod scoreboard;
pub mod submissions;
mod uploads;

pub use assets::BlobCache;

use super::http::{Reply, Request};
use super::refusal::Refusal;
use hyper::StatusCode;
use layout::Page;
use maud::html;

/// The fields in which someone may have typed for a long time.
const LONG_FIELDS: [&str; 2] = ["source", "text"];

pub fn refusal(request: &Request, refusal: &Refusal) -> Reply {
    let written = LONG_FIELDS.iter().find(|name| request.form.given(name).is_some());
    let needs_sign_in = refusal.status == StatusCode::UNAUTHORIZED;
    let is_plain_visit = request.form.texts.is_empty() && !request.path.starts_with("/enter/");
    if needs_sign_in && is_plain_visit && !request.is_live {
        return Reply::redirect(&format!("/login?{}", parts::query([("next", &request.path)])));
    }
    let title = match refusal.status {
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::UNAUTHORIZED => "Not signed in",
        _ if request.form.texts.is_empty() => "Not available",
        _ => "That was not done",
    };
    let body = html! {
        h1 { (title) }
        (parts::error(&refusal.message))
        @if let Some(name) = written {
            label for="written" { "What you wrote, to copy" }
            // A browser drops the first line break of a text area.
            textarea #written .code rows="16" readonly { "\n" (request.form.text(name)) }
        }
        p.actions {
            button .with-script data-back type="button" { "Go back" }
            @if needs_sign_in { a href="/login" { "Sign in" } }
            a href=(request.contest.as_ref().map_or("/".into(), parts::contest_path)) { "Overview" }
        }
    };
    Page::new(title).draw(request, &request.server.mirror(), body).status(refusal.status)
}

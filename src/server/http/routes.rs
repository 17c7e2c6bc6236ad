//! Every address of the server, with the least role that may use it.

use super::{Pool, Reply, Request};
use crate::server::api;
use crate::server::pages::{accounts, assets, contest, entrance, home, manage, messages, problem};
use crate::server::pages::{queue, rejudge, scoreboard, submissions};
use crate::server::refusal::{Outcome, Refusal};
use Access::{Admin, Anyone, SignedIn, Staff};
use hyper::{Method, StatusCode};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Anyone,
    SignedIn,
    /// A judge or an admin.
    Staff,
    Admin,
}

/// How large a body may be.
#[derive(Clone, Copy)]
pub enum Size {
    Form,
    Submission,
    Package,
}

type Handler = fn(&Request) -> Outcome<Reply>;

pub struct Route {
    method: &'static str,
    pattern: &'static str,
    pub access: Access,
    pub handle: Handler,
    pub pool: Pool,
    pub size: Size,
}

const fn get(pattern: &'static str, access: Access, handle: Handler) -> Route {
    Route { method: "GET", pattern, access, handle, pool: Pool::Reading, size: Size::Form }
}

const fn post(pattern: &'static str, access: Access, handle: Handler) -> Route {
    Route { method: "POST", pool: Pool::Writing, ..get(pattern, access, handle) }
}

impl Route {
    const fn on(self, pool: Pool) -> Self {
        Self { pool, ..self }
    }

    const fn taking(self, size: Size) -> Self {
        Self { size, ..self }
    }

    const fn by(self, method: &'static str) -> Self {
        Self { method, ..self }
    }
}

/// The first that fits is taken.
#[rustfmt::skip]
static ROUTES: &[Route] = &[
    get("/", Anyone, home::page),
    get("/static/{file}", Anyone, assets::file),
    get("/login", Anyone, entrance::login_page),
    post("/login", Anyone, entrance::log_in).on(Pool::Hashing),
    get("/join", Anyone, entrance::join_page),
    post("/join", Anyone, entrance::join).on(Pool::Hashing),
    get("/enter/{token}", Anyone, entrance::use_link).on(Pool::Writing),
    post("/logout", SignedIn, entrance::log_out),
    get("/account", SignedIn, entrance::account_page),
    post("/account", SignedIn, entrance::change_password).on(Pool::Hashing),

    get("/c/{contest}", Anyone, contest::page),
    post("/c/{contest}/enter", SignedIn, contest::enter),
    get("/c/{contest}/scoreboard", Anyone, scoreboard::page),
    get("/c/{contest}/projector", Anyone, scoreboard::projector),
    get("/c/{contest}/problems/{problem}", SignedIn, problem::page),
    get("/c/{contest}/problems/{problem}/samples.zip", SignedIn, problem::handout),
    get("/c/{contest}/problems/{problem}/editorial", SignedIn, problem::editorial),
    post("/c/{contest}/problems/{problem}/submit", SignedIn, problem::submit).taking(Size::Submission),
    get("/c/{contest}/submissions", SignedIn, submissions::list),
    get("/c/{contest}/submissions/{submission}", SignedIn, submissions::page),
    get("/c/{contest}/submissions/{submission}/files.zip", SignedIn, submissions::files),
    get("/c/{contest}/clarifications", SignedIn, messages::page),
    post("/c/{contest}/clarifications", SignedIn, messages::send),

    get("/queue", Staff, queue::page),
    get("/c/{contest}/manage", Staff, manage::page),
    post("/c/{contest}/submissions/{submission}/strike", Staff, submissions::strike),
    post("/c/{contest}/rejudges", Staff, rejudge::begin).on(Pool::Slow),
    get("/c/{contest}/rejudges/{rejudge}", Staff, rejudge::page),
    post("/c/{contest}/rejudges/{rejudge}", Staff, rejudge::settle).on(Pool::Slow),
    get("/c/{contest}/export/{file}", Staff, manage::export).on(Pool::Slow),
    get("/c/{contest}/problems/{problem}/gradebook/{file}", Staff, manage::gradebook).on(Pool::Slow),

    post("/c/{contest}/control", Admin, manage::control),
    post("/c/{contest}/reveal", Admin, scoreboard::reveal_next),
    post("/c/{contest}/problems/{problem}/replace", Admin, rejudge::replace).on(Pool::Slow).taking(Size::Package),
    post("/contests", Admin, home::add_contest).on(Pool::Slow).taking(Size::Package),
    get("/accounts", Admin, accounts::page),
    post("/accounts", Admin, accounts::create).on(Pool::Slow),
    post("/accounts/{account}", Admin, accounts::change).on(Pool::Hashing),
    get("/backup", Admin, home::backup).on(Pool::Slow),

    get("/api", Anyone, api::information),
    post("/api/session", SignedIn, api::terminal::begin_session),
    post("/api/session", SignedIn, api::terminal::end_session).by("DELETE"),
    get("/api/contests", Anyone, api::contests),
    get("/api/contests/{contest}", Anyone, api::contest),
    post("/api/contests/{contest}", Admin, api::writing::change_contest).by("PATCH"),
    get("/api/contests/{contest}/access", Anyone, api::access),
    get("/api/contests/{contest}/account", SignedIn, api::own_account),
    get("/api/contests/{contest}/state", Anyone, api::state),
    get("/api/contests/{contest}/scoreboard", Anyone, api::scoreboard::reply),
    get("/api/contests/{contest}/event-feed", Anyone, api::feed::reply),
    post("/api/contests/{contest}/submissions", SignedIn, api::writing::submit).taking(Size::Submission),
    post("/api/contests/{contest}/clarifications", SignedIn, api::writing::clarify),
    get("/api/contests/{contest}/problems/{problem}/samples.zip", SignedIn, problem::handout),
    get("/api/contests/{contest}/submissions/{submission}/files", SignedIn, submissions::files),
    get("/api/contests/{contest}/submissions/{submission}/report", SignedIn, api::terminal::report),
    get("/api/contests/{contest}/{endpoint}", Anyone, api::collection),
    get("/api/contests/{contest}/{endpoint}/{id}", Anyone, api::element),
];

/// Each route's method and pattern, so that tests can be sure to cover them all.
pub fn route_patterns() -> impl Iterator<Item = (&'static str, &'static str)> {
    ROUTES.iter().map(|route| (route.method, route.pattern))
}

type Parameters = Vec<(&'static str, String)>;

pub fn find(method: &Method, path: &str) -> Outcome<(&'static Route, Parameters)> {
    let mut fitting =
        ROUTES.iter().filter_map(|route| Some((route, fit(route.pattern, path)?))).peekable();
    if fitting.peek().is_none() {
        return Err(Refusal::not_found("address"));
    }
    let unsupported =
        || Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("{method} is not possible here"));
    fitting.find(|(route, _)| route.method == method).ok_or_else(unsupported)
}

/// Ids need no percent-encoding, so nothing is decoded.
fn fit(pattern: &'static str, path: &str) -> Option<Parameters> {
    let mut given = path.strip_suffix('/').unwrap_or(path).split('/');
    let mut parameters = Vec::new();
    for wanted in pattern.trim_end_matches('/').split('/') {
        let part = given.next()?;
        match wanted.strip_prefix('{') {
            Some(_) if part.is_empty() => return None,
            Some(name) => parameters.push((name.trim_end_matches('}'), part.to_owned())),
            None if wanted == part => {}
            None => return None,
        }
    }
    given.next().is_none().then_some(parameters)
}

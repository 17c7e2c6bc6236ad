//! Every request passes the same checks here, in this order: its route, its size, whether another
//! site made the browser send it, who sent it, and their role.

use super::body::{read_body, read_form};
use super::request::{Request, SESSION_COOKIE};
use super::routes::{self, Access, Route};
use super::{Pool, Site, header_of};
use crate::contest::clock;
use crate::error::Error;
use crate::server::accounts::secrets::digest_of;
use crate::server::refusal::{Outcome, Refusal};
use crate::server::viewer::Viewer;
use base64::Engine;
use hyper::body::Incoming;
use hyper::http::request::Parts;
use hyper::{Method, header};

/// Fills in `request`, and returns its route if it may go on.
pub(super) async fn admit(
    site: &Site,
    head: &Parts,
    body: &mut Incoming,
    request: &mut Request,
) -> Outcome<&'static Route> {
    let method = if head.method == Method::HEAD { &Method::GET } else { &head.method };
    let authorization = header_of(head, header::AUTHORIZATION).filter(|_| request.is_for_api());
    let (scheme, credentials) =
        authorization.and_then(|text| text.split_once(' ')).unwrap_or_default();
    let is_bearer = scheme.eq_ignore_ascii_case("bearer");
    // The API takes a cookie only for reading, since it has no form tokens.
    let takes_cookie = authorization.is_none() && (method == Method::GET || !request.is_for_api());
    let token = if is_bearer {
        Some(credentials.trim())
    } else {
        session_cookie(head).filter(|_| takes_cookie)
    };
    if let Some(token) = token {
        sign_in_by_token(site, token, request).await;
    }
    let (route, parameters) = routes::find(method, &request.path)?;
    request.parameters = parameters;
    if method != Method::GET {
        let bytes = read_body(body, route, request).await?;
        request.now = clock::now();
        if request.is_for_api() {
            request.body = bytes;
        } else {
            request.form = read_form(head, bytes).await?;
        }
        refuse_other_sites(head)?;
    }
    if is_bearer && request.token.is_none() {
        return Err(Refusal::not_signed_in("the session has ended; run `judge login` again"));
    }
    if authorization.is_some() && !is_bearer {
        sign_in_by_password(site, credentials, request).await?;
    }
    check_role(route, request)?;
    let needs_form_token =
        method != Method::GET && !request.is_for_api() && route.access != Access::Anyone;
    if needs_form_token
        && digest_of("", request.form.text("token")) != digest_of("", &request.form_token())
    {
        return Err(Refusal::forbidden("the form is out of date; load its page again"));
    }
    find_contest(request)?;
    Ok(route)
}

fn session_cookie(head: &Parts) -> Option<&str> {
    let lines = head.headers.get_all(header::COOKIE).iter().filter_map(|value| value.to_str().ok());
    let mut cookies =
        lines.flat_map(|line| line.split(';')).filter_map(|cookie| cookie.trim().split_once('='));
    cookies.find(|(name, _)| *name == SESSION_COOKIE).map(|(_, token)| token)
}

async fn sign_in_by_token(site: &Site, token: &str, request: &mut Request) {
    let mut account = site.server.account_of_token(token);
    if account.is_none() && site.server.store.is_shared() {
        let server = site.server.clone();
        site.run(Pool::Writing, move || server.catch_up()).await;
        account = site.server.account_of_token(token);
    }
    request.token = account.as_ref().map(|_| token.to_owned());
    request.viewer = Viewer(account);
}

async fn sign_in_by_password(site: &Site, credentials: &str, request: &mut Request) -> Outcome<()> {
    let decoded =
        base64::engine::general_purpose::STANDARD.decode(credentials.trim()).unwrap_or_default();
    let decoded = String::from_utf8_lossy(&decoded);
    let (username, password) = decoded
        .split_once(':')
        .ok_or_else(|| Refusal::not_signed_in("use basic authentication"))?;
    let address = request.address;
    let mut account = site.server.recall_password(username, password, address)?;
    if account.is_none() {
        let (server, username, password) =
            (site.server.clone(), username.to_owned(), password.to_owned());
        let checked =
            site.run(Pool::Hashing, move || server.check_password(&username, &password, address));
        account = Some(checked.await.ok_or_else(Error::interrupted)??);
    }
    request.viewer = Viewer(account);
    Ok(())
}

/// Browsers say which site's page made them send a request. Other clients have no cookies to abuse.
fn refuse_other_sites(head: &Parts) -> Outcome<()> {
    let is_foreign = match (header_of(head, "sec-fetch-site"), header_of(head, header::ORIGIN)) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => {
            origin.split_once("://").map(|(_, host)| host) != header_of(head, header::HOST)
        }
        (None, None) => false,
    };
    if is_foreign {
        return Err(Refusal::forbidden("this was sent from another site's page"));
    }
    Ok(())
}

fn check_role(route: &Route, request: &Request) -> Outcome<()> {
    let viewer = &request.viewer;
    match route.access {
        Access::Anyone => Ok(()),
        _ if viewer.0.is_none() => Err(Refusal::not_signed_in("sign in first")),
        Access::Staff if !viewer.is_staff() => {
            Err(Refusal::forbidden("this is for judges and admins"))
        }
        Access::Admin if !viewer.is_admin() => Err(Refusal::forbidden("this is for admins")),
        Access::SignedIn | Access::Staff | Access::Admin => Ok(()),
    }
}

fn find_contest(request: &mut Request) -> Outcome<()> {
    let slug = request.parameter("contest");
    if slug.is_empty() {
        return Ok(());
    }
    let found = request.server.mirror().contest_called(slug).cloned();
    let is_behind_sign_in = found.as_ref().is_some_and(|one| one.is_assignment && !one.is_hidden);
    request.contest = found.filter(|contest| request.viewer.sees_contest(contest));
    if request.contest.is_none() && is_behind_sign_in {
        request.account()?;
    }
    request.contest().map(drop)
}

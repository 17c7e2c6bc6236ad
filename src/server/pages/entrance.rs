//! Joining, signing in and out, and one's own password.

use super::layout::Page;
use super::parts::{self, contest_path, name};
use crate::server::accounts::{self, MIN_PASSWORD_LENGTH, SESSION_MS, hash_chosen, new_account};
use crate::server::contests::enter;
use crate::server::http::{Reply, Request, SESSION_COOKIE};
use crate::server::records::{Account, Role};
use crate::server::refusal::{Outcome, Refusal};
use hyper::header;
use maud::{Markup, html};

fn with_cookie(request: &Request, reply: Reply, token: &str, seconds: i64) -> Reply {
    let secure = if request.is_https { "; Secure" } else { "" };
    let cookie = format!(
        "{SESSION_COOKIE}={token}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}"
    );
    reply.header(header::SET_COOKIE, &cookie)
}

fn signed_in(request: &Request, token: &str, path: &str) -> Reply {
    with_cookie(request, Reply::redirect(path), token, SESSION_MS / 1000)
}

/// The only contest's page if there is one, and otherwise the list.
fn landing(request: &Request) -> String {
    let mirror = request.server.mirror();
    let shown: Vec<_> = mirror.contests.values().filter(|contest| !contest.is_hidden).collect();
    if let [only] = shown[..] { contest_path(only) } else { "/".into() }
}

/// Draws a form again with the reason, and with what was typed in it.
fn again_if_refused(
    outcome: Outcome<Reply>,
    form: impl Fn(Option<&str>) -> Reply,
) -> Outcome<Reply> {
    match outcome {
        Err(refusal) if refusal.failure.is_none() && refusal.retry_after_seconds.is_none() => {
            Ok(form(Some(&refusal.message)).status(refusal.status))
        }
        other => other,
    }
}

fn draw(request: &Request, title: &str, error: Option<&str>, form: Markup) -> Reply {
    let body = html! {
        h1 { (title) }
        @if let Some(message) = error { (parts::error(message)) }
        (form)
    };
    Page::new(title).styled("narrow").draw(request, &request.server.mirror(), body)
}

/// What the form had, or else what the address has.
fn typed<'a>(request: &'a Request, field: &str) -> &'a str {
    request.form.given(field).unwrap_or(request.query.text(field))
}

fn username_field(request: &Request) -> Markup {
    html! {
        label for="username" { "Username" }
        input #username name="username" required autocomplete="username" autocapitalize="none" spellcheck="false"
            value=(typed(request, "username"));
    }
}

fn new_password_field(label: &str) -> Markup {
    html! {
        label for="password" { (label) " " span.faint { "at least " (MIN_PASSWORD_LENGTH) " characters" } }
        input #password type="password" name="password" required minlength=(MIN_PASSWORD_LENGTH) autocomplete="new-password";
    }
}

fn login_form(request: &Request, error: Option<&str>) -> Reply {
    let form = html! {
        form.stack method="post" action="/login" {
            input type="hidden" name="next" value=(typed(request, "next"));
            (username_field(request))
            label for="password" { "Password" }
            input #password type="password" name="password" required autocomplete="current-password";
            button.primary { "Sign in" }
        }
        p { "No account yet? " a href="/join" { "Join with a code" } "." }
    };
    draw(request, "Sign in", error, form)
}

pub fn login_page(request: &Request) -> Outcome<Reply> {
    Ok(login_form(request, None))
}

pub fn log_in(request: &Request) -> Outcome<Reply> {
    let attempt = || {
        let form = &request.form;
        let account = request.server.check_password(
            form.text("username"),
            form.text("password"),
            request.address,
        )?;
        // Anything else could lead to another site.
        let is_own_path = |path: &&str| {
            let is_plain =
                path.chars().all(|next| next.is_ascii_alphanumeric() || "/-_.".contains(next));
            is_plain && path.starts_with('/') && !path.starts_with("//")
        };
        let next =
            form.given("next").filter(is_own_path).map_or_else(|| landing(request), String::from);
        Ok(signed_in(request, &request.server.begin_session(&account)?, &next))
    };
    again_if_refused(attempt(), |error| login_form(request, error))
}

fn join_form(request: &Request, error: Option<&str>) -> Reply {
    let form = html! {
        form.stack method="post" action="/join" {
            label for="code" { "The contest's code" }
            input #code name="code" required autocomplete="off" autocapitalize="none" spellcheck="false" value=(typed(request, "code"));
            (username_field(request))
            label for="name" { "Name on the scoreboard " span.faint { "optional" } }
            input #name name="name" maxlength="64" value=(typed(request, "name"));
            (new_password_field("Choose a password"))
            button.primary { "Join" }
        }
        p { "Been here before, or have a printed account? " a href="/login" { "Sign in" } "." }
    };
    draw(request, "Join", error, form)
}

pub fn join_page(request: &Request) -> Outcome<Reply> {
    Ok(join_form(request, None))
}

pub fn join(request: &Request) -> Outcome<Reply> {
    let Request { server, form, .. } = request;
    let attempt = || {
        let contest = server.check_join_code(form.text("code"), request.address)?;
        let account = new_account(form.text("username"), form.text("name"), Role::Team)?;
        let account = Account { password_hash: hash_chosen(form.text("password"))?, ..account };
        let account = server.change(|transaction| {
            let account = accounts::add(transaction, account)?;
            enter(transaction, contest.id, account.id)?;
            Ok::<_, Refusal>(account)
        })?;
        Ok(signed_in(request, &server.begin_session(&account)?, &contest_path(&contest)))
    };
    again_if_refused(attempt(), |error| join_form(request, error))
}

pub fn use_link(request: &Request) -> Outcome<Reply> {
    let landing = landing(request);
    let path = if landing == "/" { landing } else { format!("{landing}/manage") };
    match request.server.use_link(request.parameter("token")) {
        Ok(token) => Ok(signed_in(request, &token, &path)),
        // The organiser has clicked it a second time.
        Err(_) if request.viewer.is_admin() => Ok(Reply::redirect(&path)),
        Err(refusal) => Err(refusal),
    }
}

pub fn log_out(request: &Request) -> Outcome<Reply> {
    request.server.end_session(request.token.as_deref().unwrap_or_default())?;
    Ok(with_cookie(request, Reply::redirect("/login"), "", 0))
}

fn account_form(request: &Request, account: &Account, error: Option<&str>) -> Reply {
    let form = html! {
        @if request.query.given("changed").is_some() { p.notice.good role="status" { "The password is changed." } }
        p { "You are " b { (name(&account.username)) } ", with the role " (account.role.name()) "." }
        h2 { "From a terminal" }
        pre { "judge login " (request.origin()) "\njudge fetch\njudge submit --server" }
        h2 { "Change the password" }
        form.stack method="post" action="/account" {
            (parts::token(request))
            label for="current" { "Current password" }
            input #current type="password" name="current" required autocomplete="current-password";
            (new_password_field("New password"))
            button.primary { "Change it, and sign out elsewhere" }
        }
    };
    draw(request, "Your account", error, form)
}

pub fn account_page(request: &Request) -> Outcome<Reply> {
    Ok(account_form(request, request.account()?, None))
}

pub fn change_password(request: &Request) -> Outcome<Reply> {
    let Request { server, form, .. } = request;
    let account = request.account()?;
    let attempt = || {
        server.check_password(&account.username, form.text("current"), request.address)?;
        let hash = hash_chosen(form.text("password"))?;
        server.change(|transaction| {
            accounts::change(transaction, account.id, |own| own.password_hash = hash)
        })?;
        Ok(signed_in(request, &server.begin_session(account)?, "/account?changed=1"))
    };
    again_if_refused(attempt(), |error| account_form(request, account, error))
}

//! The admin's page of accounts, and the slips on which new passwords are handed out.

use super::layout::Page;
use super::parts::{self, Paging, name};
use crate::server::accounts::{self, checked_name, new_account, secrets};
use crate::server::contests::enter;
use crate::server::http::{Reply, Request};
use crate::server::mirror::Mirror;
use crate::server::records::{Account, Role};
use crate::server::refusal::{Outcome, Refusal};
use maud::{Markup, html};

/// Each takes a moment to hash. `--accounts` is for more.
const MAX_AT_ONCE: usize = 500;

pub fn page(request: &Request) -> Outcome<Reply> {
    let mirror = request.server.mirror();
    let wanted = accounts::fold(request.query.text("name"));
    let is_wanted = |one: &&Account| {
        one.folded_username.contains(&wanted) || one.name.to_lowercase().contains(&wanted)
    };
    let mut listed: Vec<&Account> = mirror.accounts.values().filter(is_wanted).collect();
    listed.sort_by_key(|account| (std::cmp::Reverse(account.role), &account.folded_username));
    let paging = Paging::of(request, listed.len());
    let body = html! {
        h1 { "Accounts" }
        (creation_form(request, &mirror))
        form.fields { label { "Find" input name="name" value=(request.query.text("name")); } button { "Find" } }
        div.scrolling { table.rows { @for account in paging.select(&listed) { (row(request, account)) } } }
        (paging.links(request))
    };
    Ok(Page::new("Accounts").draw(request, &mirror, body))
}

fn role_field(chosen: Role) -> Markup {
    html! { select name="role" aria-label="Role" { @for role in Role::ALL { option selected[role == chosen] { (role.name()) } } } }
}

fn creation_form(request: &Request, mirror: &Mirror) -> Markup {
    html! {
        form.stack.panel method="post" action="/accounts" {
            (parts::token(request))
            h2 { "Make accounts to print" }
            label for="text" { "One on each line: a username, and after a comma its name on the scoreboard" }
            textarea #text name="text" rows="4" required placeholder="team1, The Null Pointers\nteam2" {}
            div.fields {
                label { "Role" (role_field(Role::Team)) }
                label { "Enter the teams in" select name="contest" {
                    option value="" { "nothing yet" }
                    @for contest in mirror.contests.values().rev() {
                        option value=(contest.slug) selected[request.query.text("for") == contest.slug] { (contest.title) }
                    }
                } }
                button.primary { "Make them" }
            }
        }
    }
}

fn row(request: &Request, account: &Account) -> Markup {
    let path = format!("/accounts/{}", account.id);
    let button = |action, label, question| {
        parts::button(request, &path, ("action", action), label, question)
    };
    html! {
        tr {
            th scope="row" { (name(&account.username)) @if account.is_disabled { " " i { "disabled" } } }
            td { form.actions method="post" action=(path) {
                (parts::token(request))
                input name="name" value=(account.name) required maxlength="64" aria-label="Name";
                (role_field(account.role))
                button name="action" value="save" { "Save" }
            } }
            td { div.actions {
                (button("password", "New password", "Replace the password, and sign the account out?"))
                @if account.is_disabled { (button("enable", "Enable", "")) } @else { (button("disable", "Disable", "")) }
            } }
        }
    }
}

fn chosen_role(request: &Request) -> Outcome<Role> {
    Role::named(request.form.text("role"))
        .ok_or_else(|| Refusal::invalid("the role must be admin, judge or team"))
}

pub fn create(request: &Request) -> Outcome<Reply> {
    let Request { server, form, .. } = request;
    let role = chosen_role(request)?;
    let lines: Vec<&str> =
        form.text("text").lines().filter(|line| !line.trim().is_empty()).collect();
    if !(1..=MAX_AT_ONCE).contains(&lines.len()) {
        return Err(Refusal::invalid(format!("list from 1 to {MAX_AT_ONCE} accounts")));
    }
    let contest = server.mirror().contest_called(form.text("contest")).map(|contest| contest.id);
    let mut made = Vec::new();
    for line in lines {
        // Two columns that are pasted from a spreadsheet have a tab between them.
        let (username, name) = line.split_once([',', '\t']).unwrap_or((line, ""));
        let account = new_account(username, name, role)
            .map_err(|refusal| Refusal::invalid(format!("in {line:?}: {}", refusal.message)))?;
        let password = secrets::password()?;
        made.push((
            Account { password_hash: secrets::hash_password(&password)?, ..account },
            password,
        ));
    }
    server.change(|transaction| {
        for (account, _) in &made {
            let account = accounts::add(transaction, account.clone())?;
            contest
                .filter(|_| role == Role::Team)
                .map(|contest| enter(transaction, contest, account.id))
                .transpose()?;
        }
        Ok::<_, Refusal>(())
    })?;
    Ok(slips(request, &made))
}

pub fn change(request: &Request) -> Outcome<Reply> {
    let Request { server, form, .. } = request;
    let id = request.number("account")?;
    if !server.mirror().accounts.contains_key(&id) {
        return Err(Refusal::not_found("account"));
    }
    let edit = |edit: &dyn Fn(&mut Account)| {
        server.change(|transaction| accounts::change(transaction, id, edit))
    };
    match form.text("action") {
        "save" => {
            let name = checked_name(form.text("name"), "a name")?;
            let role = chosen_role(request)?;
            edit(&|account| (account.name, account.role) = (name.clone(), role))?
        }
        "enable" => edit(&|account| account.is_disabled = false)?,
        "disable" => edit(&|account| account.is_disabled = true)?,
        "password" => {
            let password = secrets::password()?;
            let hash = secrets::hash_password(&password)?;
            let account = edit(&|account| account.password_hash = hash.clone())?;
            server.gate.forget_failures(&account);
            return Ok(slips(request, &[(account, password)]));
        }
        _ => return Err(Refusal::invalid("there is no such action")),
    };
    Ok(Reply::redirect("/accounts"))
}

fn slips(request: &Request, accounts: &[(Account, String)]) -> Reply {
    let body = html! {
        div.on-screen {
            h1 { "New passwords" }
            p.notice.caution { "Print or copy these now. They are not stored, and cannot be shown again." }
            p.actions { button .primary.with-script data-print type="button" { "Print" } a href="/accounts" { "Back to the accounts" } }
        }
        div.slips { @for (account, password) in accounts {
            dl {
                dt { "For" } dd { b { (name(&account.name)) } }
                dt { "Address" } dd { (request.origin()) }
                dt { "Username" } dd { code { (name(&account.username)) } }
                dt { "Password" } dd { code.password { (password) } }
            }
        } }
    };
    Page::new("New passwords").draw(request, &request.server.mirror(), body)
}

//! Every route against every role. A route that is added must be listed here, or the test fails.

use crate::site::*;
use crate::visitor::Visitor;
use judge::internal::server::route_patterns;

on_both_databases!(every_route_needs_its_role, nothing_leaks_by_any_route_at_any_stage);

/// Each route with the least role that gets past its door: 0 public, 1 team, 2 judge, 3 admin.
const LEAST_ROLES: [&str; 4] = [
    "GET /, GET /static/{file}, GET /login, POST /login, GET /join, POST /join, GET /enter/{token},
     GET /c/{contest}, GET /c/{contest}/scoreboard, GET /c/{contest}/projector, GET /api, GET /api/contests,
     GET /api/contests/{contest}, GET /api/contests/{contest}/access, GET /api/contests/{contest}/state,
     GET /api/contests/{contest}/scoreboard, GET /api/contests/{contest}/event-feed,
     GET /api/contests/{contest}/{endpoint}, GET /api/contests/{contest}/{endpoint}/{id}",
    "POST /logout, GET /account, POST /account, POST /c/{contest}/enter, GET /c/{contest}/problems/{problem},
     GET /c/{contest}/problems/{problem}/samples.zip, GET /c/{contest}/problems/{problem}/editorial,
     POST /c/{contest}/problems/{problem}/submit, GET /c/{contest}/submissions,
     GET /c/{contest}/submissions/{submission}, GET /c/{contest}/submissions/{submission}/files.zip,
     GET /c/{contest}/clarifications, POST /c/{contest}/clarifications, POST /api/session, DELETE /api/session,
     GET /api/contests/{contest}/account, POST /api/contests/{contest}/submissions,
     POST /api/contests/{contest}/clarifications, GET /api/contests/{contest}/problems/{problem}/samples.zip,
     GET /api/contests/{contest}/submissions/{submission}/files,
     GET /api/contests/{contest}/submissions/{submission}/report",
    "GET /queue, GET /c/{contest}/manage, POST /c/{contest}/submissions/{submission}/strike,
     POST /c/{contest}/rejudges, GET /c/{contest}/rejudges/{rejudge}, POST /c/{contest}/rejudges/{rejudge},
     GET /c/{contest}/export/{file}, GET /c/{contest}/problems/{problem}/gradebook/{file}",
    "POST /c/{contest}/control, POST /c/{contest}/reveal, POST /c/{contest}/problems/{problem}/replace,
     POST /contests, GET /accounts, POST /accounts, POST /accounts/{account}, GET /backup,
     PATCH /api/contests/{contest}",
];

/// Every address that `pattern` stands for in the test's contest.
fn addresses(pattern: &str) -> Vec<String> {
    let endpoints = "judgement-types languages problems groups organizations teams accounts submissions judgements runs clarifications";
    let choices = [
        ("{contest}", "cup"),
        ("{problem}", "sum A"),
        ("{submission}", "1 2 3"),
        ("{rejudge}", "1"),
        ("{account}", "3"),
        ("{token}", "guess"),
        ("{file}", "site.css results.csv results.json sources.zip grades.csv"),
        ("{endpoint}", endpoints),
        ("{id}", "1 2 3 1-2 3-2 sum ann boss"),
    ];
    let mut paths = vec![format!("{pattern}?stream=false&judging=1")];
    for (name, values) in choices.into_iter().filter(|(name, _)| pattern.contains(name)) {
        paths = paths
            .iter()
            .flat_map(|path| values.split(' ').map(|value| path.replace(name, value)))
            .collect();
    }
    paths
}

fn every_route_needs_its_role(site: Site) {
    let server = site.serve("cup --start now");
    server.sign_in("ann").expect("sum", &printing("a + b"), "AC");
    let visitors =
        [server.public(), server.sign_in("bob"), server.sign_in("jury"), server.sign_in("boss")];
    let mut routes: Vec<_> = route_patterns().collect();
    routes.sort_by_key(|(_, pattern)| *pattern == "/logout");
    for (method, pattern) in routes {
        let name = format!("{method} {pattern}");
        let least =
            LEAST_ROLES.iter().position(|list| list.split(',').any(|listed| listed.trim() == name));
        let least = least.unwrap_or_else(|| panic!("{name} is not listed"));
        for (role, visitor) in visitors.iter().enumerate() {
            let path = &addresses(pattern)[0];
            let form = format!("token={}", visitor.form_token).into_bytes();
            let answer =
                visitor.try_send(method, path, "application/x-www-form-urlencoded", form).unwrap();
            let text = answer.text();
            let is_sent_to_sign_in = answer.header("location").starts_with("/login?next=")
                || text.contains("ign in first");
            let is_stopped =
                is_sent_to_sign_in || (answer.status == 403 && text.contains("his is for "));
            assert_eq!(is_stopped, role < least, "role {role} at {name}: {} {text}", answer.status);
            assert!(answer.status < 500, "role {role} at {name}: {text}");
        }
    }
}

/// All that `visitor` can read, by any route.
fn everything(visitor: &Visitor) -> String {
    let readable = route_patterns().filter(|(method, _)| *method == "GET");
    readable
        .flat_map(|(_, pattern)| addresses(pattern))
        .map(|path| format!("\n{path}\n{}", visitor.get(&path).text()))
        .collect()
}

#[track_caller]
fn assert_sees(visitor: &Visitor, seen: &[&str], unseen: &[&str]) {
    let all = everything(visitor);
    for text in seen {
        assert!(all.contains(text), "{text:?} is nowhere");
    }
    for text in unseen {
        let place = all.find(text).map(|at| all[..at].rsplit("\n/").next().unwrap());
        assert_eq!(place, None, "{text:?} leaks");
    }
}

fn nothing_leaks_by_any_route_at_any_stage(site: Site) {
    let server = site.serve("cup");
    let public = server.public();
    let [ann, bob, jury, boss] = ["ann", "bob", "jury", "boss"].map(|name| server.sign_in(name));
    let code = server.process.printed("join code");
    let never =
        [SECRET_INPUT, SECRET_CASE_NAME, "$argon2", PASSWORD, &code, "&quot;58597", "\"58597\\\""];

    for outsider in [&public, &ann] {
        assert_sees(
            outsider,
            &["bob"],
            &[&never[..], &[TITLE, STATEMENT, EDITORIAL, "product", "2 3\n"]].concat(),
        );
    }
    assert_sees(&jury, &[TITLE, STATEMENT, EDITORIAL, &code], &["$argon2"]);

    boss.control("start");
    // It tries to carry the secret input out, in its output and on stderr.
    let echo = crate::common::c_main(
        "/* ann's own idea */ char line[99]; fgets(line, 99, stdin); fputs(line, stderr); puts(line[0] == '2' ? \"5\" : line);",
    );
    ann.expect("sum", &echo, "WA");
    ann.expect("sum", "#error ann's compiler said this\n", "CE");
    ann.act("/clarifications", &[("text", "a private question")]).has_status(303);
    jury.act("/clarifications", &[("text", "a private answer"), ("reply_to", "1"), ("to", "team")])
        .has_status(303);
    jury.act(
        "/clarifications",
        &[("text", "a public answer"), ("reply_to", "1"), ("to", "everyone")],
    )
    .has_status(303);
    boss.control("freeze");
    let before = public.ranking();
    ann.expect("sum", &printing("a + b"), "AC");
    jury.act("/rejudges", &[("submission", "1")]).has_status(303);

    let of_ann = ["own idea", "compiler said this", "a private question", "a private answer"];
    let frozen = [
        "\"judgement_type_id\":\"AC\"",
        "\"num_solved\":1",
        "class=\"solved\"",
        "\"submission_id\":\"3\"",
        "1 ✓",
    ];
    assert_sees(
        &jury,
        &[&of_ann[..], &frozen, &[SECRET_INPUT, SECRET_CASE_NAME, "&quot;58597"]].concat(),
        &["$argon2"],
    );
    assert_sees(
        &ann,
        &[&of_ann[..], &[STATEMENT, frozen[0]]].concat(),
        &[&never[..], &[EDITORIAL, frozen[1]]].concat(),
    );
    let others_never = [&never[..], &of_ann].concat();
    assert_sees(
        &bob,
        &[STATEMENT, "a public answer"],
        &[&others_never[..], &frozen, &[EDITORIAL]].concat(),
    );
    assert_sees(
        &public,
        &[TITLE],
        &[&others_never[..], &frozen, &[STATEMENT, EDITORIAL, "a public answer"]].concat(),
    );
    assert_eq!(public.ranking(), before);
    // The projector is often signed in as the organiser.
    boss.page("/projector").says("class=\"pending\"").lacks("class=\"solved\"");

    boss.control("end");
    assert_sees(&bob, &[EDITORIAL], &[&others_never[..], &frozen].concat());
    boss.control("thaw");
    assert_sees(&bob, &frozen, &others_never);
    assert_sees(&ann, &[], &never);
}

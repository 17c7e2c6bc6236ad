//! Getting in, and being kept out.

use crate::site::*;

on_both_databases!(
    one_command_gives_the_organiser_and_the_teams_a_way_in,
    a_new_password_or_being_disabled_signs_an_account_out,
    a_restart_follows_the_file_only_where_it_has_changed,
    floods_are_refused_with_the_reason,
);

fn one_command_gives_the_organiser_and_the_teams_a_way_in(site: Site) {
    let server = site.serve_exactly(&format!("cup {}", site.storage()));
    let link = server.process.printed("organiser").replace(&server.address, "");
    let mut organiser = server.public();
    let entered = organiser.get(&link);
    assert!(entered.header("set-cookie").contains("HttpOnly; SameSite=Lax"));
    organiser.keep_session(&entered);
    organiser.control("start");
    server.public().get(&link).has_status(401).says("has been used");
    let password = server.process.printed("works once; later, sign in as organiser with");
    server.public().log_in("Organiser", &password).has_status(303);

    let code = server.process.printed("join code");
    let join = |code: &str, username: &str, password: &str| {
        server.public().post(
            "/join",
            &[("code", code), ("username", username), ("password", password), ("role", "admin")],
        )
    };
    join("aaaa-aaaa", "zoë", PASSWORD)
        .has_status(403)
        .says("No contest has that code")
        .says("value=\"zoë\"");
    join(&code, "zoë", "short").has_status(400).says("8 to 200 characters");
    join(&code, "zo\u{202e}e", PASSWORD).has_status(400).says("printable");
    join(&code.to_uppercase().replace('-', " "), "zoë", PASSWORD).has_status(303);
    join(&code, "ZOE\u{308}", PASSWORD).has_status(409).says("is taken");
    let zoe = server.sign_in("zoë");
    assert_eq!(zoe.api("account")["type"], "team");
    zoe.expect("sum", &printing("a + b"), "AC");
    organiser.control("close");
    join(&code, "late", PASSWORD).has_status(403);
}

fn a_new_password_or_being_disabled_signs_an_account_out(site: Site) {
    let server = site.serve("cup --start now");
    let [boss, ann, bob] = ["boss", "ann", "bob"].map(|name| server.sign_in(name));
    let feed = bob.feed("");
    ann.api("account");
    let password =
        boss.post("/accounts/3", &[("action", "password")]).find("class=\"password\">([\\w-]+)");
    boss.post("/accounts/4", &[("action", "disable")]).has_status(303);
    for team in [&ann, &bob] {
        team.page("/submissions").has_status(303);
        team.get(&team.api_path("account")).has_status(401);
    }
    assert!(feed.count() > 0, "it had begun, and has ended");
    server.public().log_in("ann", &password).has_status(303);
    boss.post("/accounts/1", &[("action", "disable")]).has_status(409).says("only admin");
    boss.post("/logout", &[]).has_status(303);
    boss.get("/accounts").has_status(303);
}

fn a_restart_follows_the_file_only_where_it_has_changed(site: Site) {
    let server = site.serve("cup");
    let ann = server.sign_in("ann");
    server
        .sign_in("bob")
        .post("/account", &[("current", PASSWORD), ("password", "bob's own choice")])
        .has_status(303);
    drop(server);
    site.serve("cup").public().log_in("bob", "bob's own choice").has_status(303);

    // As a German Excel saves it.
    let rows = format!(
        "\u{feff}Username;Name;Password;Role\r\nann;\"Ann; B.\";{PASSWORD};Team\r\ncy;;pw;team\r\n;;;\r\n"
    );
    site.folder.write("accounts.csv", rows);
    let server = site.serve("cup");
    server.public().log_in("cy", "pw").has_status(303);
    let mut ann = ann;
    ann.address = server.address.clone();
    ann.page("/scoreboard").says("Sign out").says("Ann; B.").says("cy");
}

fn floods_are_refused_with_the_reason(site: Site) {
    let server = site.serve("cup --start now --rate-limit 3");
    let [ann, bob] = ["ann", "bob"].map(|name| server.sign_in(name));
    for _ in 0..3 {
        ann.submit("sum", "x");
    }
    let refused = ann.try_submit("sum", "x");
    assert!(
        refused
            .has_status(429)
            .says("3 times a minute")
            .header("retry-after")
            .parse::<u32>()
            .unwrap()
            <= 60
    );
    ann.act("/problems/sum/submit", &[("source", "my <long> work"), ("language", "c")])
        .has_status(429)
        .says("my &lt;long&gt; work");
    bob.upload("/c/cup/problems/sum/submit", &[], &[("a.c", &vec![b'x'; 5 << 20])])
        .has_status(413)
        .says("256 KiB");
    bob.submit("sum", "x");

    let statuses: Vec<u16> =
        (0..11).map(|_| ann.act("/clarifications", &[("text", "why?")]).status).collect();
    assert_eq!(statuses[9..], [303, 429]);

    // Without --behind-proxy, a guesser cannot pass for many.
    let guess = |number: usize| {
        server
            .public()
            .with_header("x-forwarded-for", &format!("10.0.0.{number}"))
            .with_password("jury", "guess")
    };
    let statuses: Vec<u16> =
        (0..11).map(|number| guess(number).get("/api/contests").status).collect();
    assert_eq!(statuses[9..], [401, 429]);
    server.public().log_in("jury", PASSWORD).has_status(429).says("too many failed attempts");
    server.sign_in("boss");
}

#[test]
fn another_site_cannot_use_a_session() {
    let site = Site::on_sqlite();
    let server = site.serve("cup --behind-proxy");
    let mut boss = server.sign_in("boss");
    boss.headers.remove("authorization");
    let start = [("action", "start")];
    boss.with_header("origin", "http://elsewhere.example").act("/control", &start).has_status(403);
    boss.with_header("sec-fetch-site", "same-site").act("/control", &start).has_status(403);
    boss.with_header("sec-fetch-site", "cross-site").log_in("ann", PASSWORD).has_status(403);
    boss.send_json("POST", "clarifications", &serde_json::json!({"text": "hi"})).has_status(401);
    let mut forger = boss.clone();
    forger.form_token = server.sign_in("ann").form_token;
    forger.act("/control", &start).has_status(403);
    assert!(boss.api("state")["started"].is_null());
    boss.with_header("origin", &server.address).act("/control", &start).has_status(303);

    for next in ["//elsewhere.example", "https://elsewhere.example", "/\\elsewhere.example"] {
        let fields = [("username", "ann"), ("password", PASSWORD), ("next", next)];
        let answer =
            server.public().with_header("x-forwarded-proto", "https").post("/login", &fields);
        assert_eq!(answer.header("location"), "/c/cup");
        assert!(answer.header("set-cookie").ends_with("; Secure"));
    }
}

#[test]
fn a_mistake_in_the_file_is_named() {
    let site = Site::on_sqlite();
    let mistakes = [
        ("username,password\nann,x\n", "no column `role`"),
        ("ann,x,team\n", "no column `username`"),
        ("username,password,role\nann,x,player\n", "account 1 (ann): the role must be"),
        ("username,password,role\nann,x,team\nAnn,y,team\n", "account 2 (Ann): it is listed twice"),
        ("username,password,role\nann,,team\n", "no password"),
        ("username,password,role,name\nann,x,team,Lee, Ann\n", "more cells than the headings"),
    ];
    for (text, message) in mistakes {
        site.folder
            .write("accounts.csv", text)
            .judge("serve cup --accounts accounts.csv")
            .exits(2)
            .says(message);
    }
}

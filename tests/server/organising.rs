//! What an organiser does during a contest, and after it.

use crate::common::{c_main, wait_until};
use crate::site::*;
use crate::visitor::{Visitor, zip_of};

on_both_databases!(
    the_clock_decides_what_counts_and_survives_a_restart,
    a_new_version_counts_only_once_it_is_applied,
    a_judge_error_alerts_the_organiser_and_costs_nothing,
    a_backup_opens_as_a_whole_server,
    a_flood_waits_behind_the_other_teams,
    next_week_is_a_new_contest_with_the_same_accounts,
);

fn wait_for_page(visitor: &Visitor, end: &str, text: &str) {
    wait_until(text, || visitor.page(end).text().contains(text));
}

fn the_clock_decides_what_counts_and_survives_a_restart(site: Site) {
    let command = "cup --duration 1h --freeze 10m";
    let server = site.serve(command);
    let [boss, ann, bob] = ["boss", "ann", "bob"].map(|name| server.sign_in(name));
    let right = printing("a + b");
    ann.try_submit("sum", &right).has_status(403).says("not started");
    boss.submit("sum", &right);
    boss.control("start");
    ann.expect("sum", "not C", "CE");
    let rejected = ann.expect("sum", &c_main("abort();"), "RTE");
    ann.expect("sum", &right, "AC");
    bob.expect("sum", &right, "AC");
    let minute: u32 = bob.ranking()[0].rsplit(' ').next().unwrap().parse().unwrap();
    assert!(
        bob.ranking()[1].starts_with("2 ann 1 2"),
        "20 minutes for the crash, from minute {minute}"
    );
    boss.act(&format!("/submissions/{rejected}/strike"), &[]).has_status(303);
    assert!(bob.ranking().iter().any(|row| row.starts_with("1 ann 1 ")));
    assert_eq!(
        bob.list("submissions").len(),
        3,
        "neither the struck one nor the organiser's trial"
    );

    boss.control("pause");
    ann.try_submit("sum", &right).has_status(403).says("paused");
    boss.act("/control", &[("action", "extend"), ("length", "30m")]).has_status(303);
    drop(server);
    let server = site.serve(&format!("{command} --start now"));
    assert!(server.process.said().contains("paused, 1:"), "{}", server.process.said());
    let [boss, ann] = ["boss", "ann"].map(|name| server.sign_in(name));
    assert_eq!(
        (&ann.api("")["duration"], &ann.api("")["scoreboard_freeze_duration"]),
        (&"1:30:00.000".into(), &"0:10:00.000".into())
    );

    boss.control("resume");
    boss.control("freeze");
    ann.expect("product", &printing("a * b"), "AC");
    let frozen = server.public().ranking();
    boss.act("/control", &[("action", "extend"), ("length", "1h")]).has_status(303);
    boss.act("/control", &[("action", "thaw")]).has_status(409);
    assert_eq!(server.public().ranking(), frozen, "an extension must not lift the freeze");
    boss.control("end");
    let last = boss.ranking();
    server.sign_in("bob").expect("product", &printing("a * b"), "AC");
    boss.control("thaw");
    assert_eq!(server.public().ranking(), last);
    assert!(last[0].starts_with("1 ann 2 ") && last[1].starts_with("2 bob 1 "));
    boss.page("/export/results.csv").says("rank,username,name,solved,penalty,A,B\r\n1,ann,ann,2,");
    boss.page("/export/sources.zip").says("sum/ann/2/a.c\nnot C").says(",CE,");
}

fn a_new_version_counts_only_once_it_is_applied(site: Site) {
    let server = site.serve("cup --start now");
    let [boss, jury, ann, bob] = ["boss", "jury", "ann", "bob"].map(|name| server.sign_in(name));
    let weak = printing("labs(a) + labs(b)");
    let first = ann.expect("sum", &weak, "AC");
    site.folder
        .write("cup/sum/tests/secret/negative.in", "-1 -1")
        .write("cup/sum/tests/secret/negative.out", "-2");
    let replace = |zip: &[u8]| boss.upload("/c/cup/problems/sum/replace", &[], &[("sum.zip", zip)]);
    replace(&zip_of(&[("notes.txt", "")])).has_status(400).says("no test cases");
    replace(&site.zip("cup/sum")).has_status(303);
    replace(&site.zip("cup/sum")).has_status(409).says("irst apply or discard");
    wait_for_page(&boss, "/rejudges/1", "1 result differs");
    boss.act("/rejudges/1", &[("action", "discard")]).has_status(303);
    assert_eq!(ann.list("judgements").len(), 1);

    // A restart finds the changed folder, and does the same as an upload.
    drop(server);
    let server = site.serve("cup --start now");
    assert!(server.process.said().contains("sum has changed"));
    let [boss, jury, ann, bob] = [boss, jury, ann, bob].map(|mut visitor| {
        visitor.address = server.address.clone();
        visitor
    });
    let meanwhile = bob.expect("sum", &weak, "AC");
    wait_for_page(&boss, "/rejudges/2", "2 results differ");
    assert_eq!(ann.judgement(&first)["judgement_type_id"], "AC");
    jury.act("/rejudges/2", &[("action", "apply")]).has_status(403);
    boss.act("/rejudges/2", &[("action", "apply")]).has_status(303);
    for id in [&first, &meanwhile] {
        assert_eq!(ann.judgement(id)["judgement_type_id"], "WA");
    }
    ann.expect("sum", &weak, "WA");
    assert_eq!(ann.ranking(), ["1 ann 0 0", "1 bob 0 0"]);
}

fn a_judge_error_alerts_the_organiser_and_costs_nothing(site: Site) {
    site.folder.write(
        "cup/product/checker.c",
        c_main("fputs(\"the jury's answer is 6\", stderr); return 3;"),
    );
    let server = site.serve("cup --start now");
    let [boss, ann] = ["boss", "ann"].map(|name| server.sign_in(name));
    let id = ann.expect("product", &printing("a * b"), "JE");
    ann.page(&format!("/submissions/{id}")).says("costs no penalty").lacks("answer is 6");
    boss.page(&format!("/submissions/{id}")).says("answer is 6");
    boss.get("/").says("1 submission could not be judged");
    wait_until("the terminal is told", || {
        server.process.said().contains("submission 1 has a judge error")
    });
    let cell = ann.api("scoreboard")["rows"][0]["problems"][1].clone();
    assert_eq!((&cell["num_judged"], &cell["num_pending"]), (&0.into(), &1.into()));
    boss.control("end");
    boss.act("/control", &[("action", "finalise")]).has_status(409).says("has JE");

    std::fs::remove_file(site.folder.path("cup/product/checker.c")).unwrap();
    boss.upload("/c/cup/problems/B/replace", &[], &[("mended.zip", &site.zip("cup/product"))])
        .has_status(303);
    boss.act("/rejudges/1", &[("action", "apply")]).has_status(303);
    assert_eq!(ann.judgement(&id)["judgement_type_id"], "AC");
    assert!(ann.ranking()[0].len() == "1 ann 1 0".len(), "no 20 minutes: {:?}", ann.ranking());
    boss.get("/").lacks("could not be judged");
}

fn a_backup_opens_as_a_whole_server(site: Site) {
    // Larger than one part of a stored file, and exactly as large as two.
    site.folder
        .write("cup/sum/tests/secret/long.in", format!("1 1{}", " ".repeat((2 << 20) - 3)))
        .write("cup/sum/tests/secret/long.out", "2");
    let server = site.serve("cup --start now");
    let ann = server.sign_in("ann");
    for number in 0..10 {
        ann.expect(
            "sum",
            &printing(&format!("a + b + {number}")),
            if number == 0 { "AC" } else { "WA" },
        );
    }
    let boss = server.sign_in("boss");
    let all = |visitor: &Visitor| {
        ["submissions", "judgements", "runs", "teams"].map(|name| visitor.api(name))
    };
    let before = all(&boss);
    site.folder.write("restored/server.db", &boss.get("/backup").has_status(200).bytes);
    drop(server);
    std::fs::remove_dir_all(site.folder.path("cup")).unwrap();
    std::fs::remove_dir_all(site.folder.home().join("cache")).unwrap();

    let server = site.serve_exactly("--data restored");
    assert_eq!(all(&server.sign_in("boss")), before);
    server.sign_in("boss").page("/submissions/10").says("a + b + 9").says("expected");
    server.sign_in("bob").expect("sum", &printing("a + b"), "AC");
}

fn a_flood_waits_behind_the_other_teams(site: Site) {
    let server = site.serve("cup --start now --no-workers");
    let [ann, bob] = ["ann", "bob"].map(|name| server.sign_in(name));
    let flood: Vec<String> = (0..12).map(|_| ann.submit("sum", &printing("a + b"))).collect();
    let single = bob.submit("sum", &printing("a + b"));
    server.sign_in("jury").get("/queue").says("Waiting (13)").says("No worker is running");
    drop(server);

    let server = site.serve("cup -j 1");
    let jury = server.sign_in("jury");
    let start = |id: &String| jury.judgement(id)["start_time"].as_str().unwrap().to_owned();
    assert_eq!(flood.iter().filter(|id| start(id) < start(&single)).count(), 1);
}

fn next_week_is_a_new_contest_with_the_same_accounts(site: Site) {
    let server = site.serve("cup --start now");
    server.sign_in("ann").expect("sum", &printing("a + b"), "AC");
    server.sign_in("boss").control("end");
    drop(server);
    // The same names, in another place, with other cases.
    for name in ["sum", "product"] {
        site.folder
            .write(format!("next/cup/{name}/tests/1.in"), "2 3")
            .write(format!("next/cup/{name}/tests/1.out"), "-1");
    }
    site.folder.write("next/cup/contest.toml", site.folder.read("cup/contest.toml"));
    let server = site.serve_exactly(&format!("next/cup --start now {}", site.storage()));
    let [boss, ann] = ["boss", "ann"].map(|name| server.sign_in(name));
    ann.at("cup-2").expect("sum", &printing("a - b"), "AC");
    assert_eq!((ann.list("submissions").len(), ann.at("cup-2").ranking().len()), (1, 1));
    ann.at("cup-2").page("/submissions/1").has_status(404);

    // A problem that is used again has its editorial hidden again.
    ann.page("/problems/sum/editorial").says(EDITORIAL);
    boss.upload(
        "/contests",
        &[("name", "Rerun"), ("duration", "1h")],
        &[("week.zip", &site.zip("cup"))],
    )
    .has_status(303);
    assert_eq!(boss.at("Rerun").list("problems").len(), 2);
    ann.page("/problems/sum/editorial").has_status(403);
    boss.at("Rerun").control("hide");
    ann.at("Rerun").page("").has_status(404);
}

#[test]
fn what_cannot_be_served_is_refused_with_the_reason() {
    let site = Site::on_sqlite();
    let refuses = |arguments: &str, message: &str| {
        site.folder
            .judge(&format!("serve --listen 127.0.0.1:0 {arguments}"))
            .exits(2)
            .says(message);
    };
    refuses("cup --duration 1h --freeze 2h", "freeze is longer");
    refuses("cup --start tomorrow", "not a time such as");
    refuses("cup/sum --deadline 2001-01-01", "deadline must be after");
    refuses("cup --database mysql://x", "not like postgres://");
    refuses("nowhere", "nowhere");
    site.folder
        .write("damaged/server.db", "This is no database, and must be left as it is.".repeat(50));
    refuses("cup --data damaged", "not a database");
    assert!(site.folder.read("damaged/server.db").starts_with("This is no"));
    site.folder.write("broken/tests/1.in", "1").write("broken/checker.c", "not C");
    refuses("broken", "does not compile");

    let server = site.serve("cup");
    refuses("cup --data state", "another `judge serve` is using it");
    let taken = server.address.trim_start_matches("http://");
    site.folder.judge(&format!("serve cup --listen {taken}")).exits(2).says("cannot listen on");
}

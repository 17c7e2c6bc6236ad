//! The Contest API, and its event feed.

use crate::common::{Ran, wait_until};
use crate::site::*;
use crate::visitor::{Visitor, submission};
use serde_json::{Value, json};
use std::collections::BTreeMap;

on_both_databases!(the_feed_always_adds_up_to_the_endpoints, a_real_client_archives_the_contest);

const COLLECTIONS: [&str; 8] = [
    "judgement-types",
    "languages",
    "problems",
    "teams",
    "submissions",
    "judgements",
    "runs",
    "clarifications",
];
const REFERENCES: [(&str, &str); 9] = [
    ("language_id", "languages"),
    ("problem_id", "problems"),
    ("team_id", "teams"),
    ("from_team_id", "teams"),
    ("to_team_id", "teams"),
    ("submission_id", "submissions"),
    ("judgement_id", "judgements"),
    ("judgement_type_id", "judgement-types"),
    ("reply_to_id", "clarifications"),
];

/// What a client of the feed knows, by type and id.
#[derive(Default)]
struct Replica {
    objects: BTreeMap<(String, String), Value>,
    token: String,
}

impl Replica {
    fn apply(&mut self, event: &Value) {
        let data = &event["data"];
        for (property, kind) in REFERENCES {
            let is_missing = |id: &str| !self.objects.contains_key(&(kind.into(), id.into()));
            assert!(
                !data[property].as_str().is_some_and(is_missing),
                "{event} comes before its {property}"
            );
        }
        let key = (
            event["type"].as_str().unwrap().into(),
            event["id"].as_str().unwrap_or_default().into(),
        );
        if data.is_null() {
            self.objects.remove(&key);
        } else {
            self.objects.insert(key, data.clone());
        }
        self.token = event["token"].as_str().unwrap().into();
    }

    /// Reconnects, and compares with the endpoints.
    #[track_caller]
    fn catch_up(&mut self, visitor: &Visitor) {
        visitor
            .feed(&format!("?stream=false&since_token={}", self.token))
            .for_each(|event| self.apply(&event));
        assert_eq!(self.objects, objects_of(visitor));
    }
}

fn objects_of(visitor: &Visitor) -> BTreeMap<(String, String), Value> {
    let mut objects = BTreeMap::from([
        (("contest".into(), String::new()), visitor.api("")),
        (("state".into(), String::new()), visitor.api("state")),
    ]);
    for kind in COLLECTIONS {
        for object in visitor.list(kind) {
            let id = object["id"].as_str().unwrap().to_owned();
            assert_eq!(visitor.api(&format!("{kind}/{id}")), object);
            objects.insert((kind.into(), id), object);
        }
    }
    objects
}

fn the_feed_always_adds_up_to_the_endpoints(site: Site) {
    let server = site.serve("cup");
    let [boss, ann, bob] = ["boss", "ann", "bob"].map(|name| server.sign_in(name));
    let mut readers =
        [server.public(), bob.clone(), boss.clone()].map(|visitor| (visitor, Replica::default()));
    let live = server.public().feed("");
    let mut compare =
        || readers.iter_mut().for_each(|(visitor, replica)| replica.catch_up(visitor));
    compare();
    boss.control("start");
    let wrong = ann.expect("sum", &printing("a"), "WA");
    let question = ann
        .send_json("POST", "clarifications", &json!({"text": "Why?", "problem_id": "sum"}))
        .has_status(201)
        .json();
    boss.send_json(
        "POST",
        "clarifications",
        &json!({"text": "No comment.", "reply_to_id": question["id"]}),
    )
    .has_status(201);
    compare();
    boss.act(&format!("/submissions/{wrong}/strike"), &[]).has_status(303);
    compare();
    boss.act(&format!("/submissions/{wrong}/strike"), &[("action", "restore")]).has_status(303);
    boss.control("freeze");
    ann.expect("sum", &printing("a + b"), "AC");
    bob.expect("product", &printing("a * b"), "AC");
    boss.act("/rejudges", &[("scope", "all")]).has_status(303);
    wait_until("all are rejudged", || boss.page("/rejudges/1").text().contains("3 of 3"));
    compare();
    boss.act("/rejudges/1", &[("action", "apply")]).has_status(303);
    boss.control("end");
    compare();
    boss.act("/reveal", &[]).has_status(303);
    boss.control("finalise");
    compare();
    boss.act("/rejudges", &[("scope", "all")]).has_status(409).says("final");
    boss.send_json(
        "PATCH",
        "",
        &json!({"id": "cup", "scoreboard_thaw_time": "2020-01-01T00:00:00+01"}),
    )
    .has_status(200);
    compare();

    let events: Vec<Value> = live.collect();
    assert!(events.last().unwrap()["data"]["end_of_updates"].is_string());
    let mut replica = Replica::default();
    events.iter().for_each(|event| replica.apply(event));
    assert_eq!(replica.objects, objects_of(&server.public()));
    assert_eq!(boss.feed(&format!("?since_token={}", readers[2].1.token)).count(), 0);
}

fn a_real_client_archives_the_contest(site: Site) {
    needs!("clics-archiver");
    let server = site.serve("cup --start now");
    let source = printing("a + b");
    server.sign_in("ann").expect("sum", &source, "AC");
    let mut command = site.folder.command_of("clics-archiver");
    command.args(["--base-url", &format!("{}/api", server.address), "--contest-id", "cup"]);
    command.args(["-o", "archive", "-u", "boss", "-p", PASSWORD]);
    Ran::of(command).exits(0);
    let read = |name: &str| {
        serde_json::from_str::<Value>(&site.folder.read(format!("archive/{name}.json"))).unwrap()
    };
    assert_eq!(read("api")["version"], "2026-01");
    assert_eq!(read("scoreboard")["rows"][0]["score"]["num_solved"], 1);
    assert_eq!(read("runs").as_array().unwrap().len(), 2);
    assert!(site.folder.read("archive/event-feed.ndjson").contains("\"judgements\""));
    let zip = std::fs::read(site.folder.path("archive/submissions/1/files.zip")).unwrap();
    assert_eq!(zip, crate::visitor::zip_of(&[("a.c", &source)]));
}

#[test]
fn a_wrong_request_is_told_what_is_wrong() {
    let site = Site::on_sqlite();
    let server = site.serve("cup");
    let [boss, ann] = ["boss", "ann"].map(|name| server.sign_in(name));
    let start =
        |time: Value| boss.send_json("PATCH", "", &json!({"id": "cup", "start_time": time}));
    start("2001-01-01T00:00:00Z".into()).has_status(403);
    assert_eq!(
        start("2999-01-01T01:00:00+01".into()).json()["start_time"],
        "2999-01-01T00:00:00.000Z"
    );
    assert!(start(Value::Null).has_status(200).json()["start_time"].is_null());
    boss.control("start");

    let changes = [
        ("problem_id", json!("nothing"), 400, "no such problem"),
        ("problem_id", json!(1), 400, "must be a string"),
        ("language_id", json!("cobol"), 400, "not taken here"),
        ("team_id", json!("bob"), 403, "your own"),
        ("time", json!("2001-01-01T00:00:00Z"), 400, "set by the server"),
        ("files", json!([]), 400, "one zip file"),
        ("files", json!([{"data": "?"}]), 400, "base64"),
        ("files", json!([{"data": "aGVsbG8="}]), 400, "the zip file"),
    ];
    for (property, value, status, message) in changes {
        let mut body = submission("sum", "c", &[("a.c", "x")]);
        body[property] = value;
        assert_eq!(
            ann.send_json("POST", "submissions", &body).says(message).has_status(status).json()["code"],
            status
        );
    }
    ann.send_json("POST", "clarifications", &json!({"text": "hi", "to_team_id": "bob"}))
        .has_status(400);
    boss.send_json("POST", "clarifications", &json!({"text": "psst", "to_team_ids": ["bob"]}))
        .has_status(201);
    assert!(ann.list("clarifications").is_empty() && ann.list("submissions").is_empty());
    for (end, status) in
        [("nothing", 404), ("submissions/9", 404), ("event-feed?since_token=x", 400)]
    {
        ann.get(&ann.api_path(end)).has_status(status);
    }
}

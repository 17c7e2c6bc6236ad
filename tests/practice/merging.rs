//! Exporting and merging results, and the standings that they give.

use crate::common::Folder;
use crate::support::{each, json, with_problems};
use serde_json::{Value, json};

/// A machine on which `user` has solved the first of `problems`.
fn sitting(problems: &str, user: &str) -> Folder {
    let folder = with_problems();
    folder.judge(&format!("contest start {problems}")).exits(0);
    folder.judge(&format!("submit right.c -p A --as {user}")).exits(0);
    folder
}

fn send(from: &Folder, to: &Folder, name: &str) {
    from.judge(&format!("contest export -o '{}'", to.path(name).display())).exits(0);
}

fn attempt(id: usize, user: &str, problem: usize, minute: usize, verdict: &str) -> Value {
    json!({"id": id.to_string(), "sitting": "made-up", "user": user, "problem": problem,
           "elapsed_ms": minute * 60_000, "verdict": verdict, "score": null, "size": 100})
}

/// The log is made up; only its totals are those published for the contest.
#[test]
fn advent_2013_gives_its_published_result() {
    const SUBMISSIONS: [usize; 6] = [37, 13, 66, 48, 25, 19];
    let solves =
        ["ABCDEF", "ABCDEF", "ABCDF", "ABCDF", "ABCD", "AB", "AF", "A", "A", "A", "A", "C", "F"];
    let folder = Folder::new();
    folder.judge("contest start advent-2013").exits(0);
    let mut results = folder.judge("contest export").json();
    let names = ["battleship", "solitude", "fool", "novelty", "forbidden", "holy-night"];
    assert_eq!(results["contest"]["problems"], json!(names));
    let mut log = Vec::new();
    for (problem, letter) in ('A'..='F').enumerate() {
        let solvers: Vec<usize> =
            (0..solves.len()).filter(|&user| solves[user].contains(letter)).collect();
        let rejected =
            (0..SUBMISSIONS[problem] - solvers.len()).map(|n| (n * 5 % solves.len(), n, "WA"));
        let accepted = solvers.iter().map(|&user| (user, 100 + (user + problem) % 13 * 7, "AC"));
        for (user, minute, verdict) in rejected.chain(accepted) {
            log.push(attempt(
                log.len(),
                &format!("entrant{:02}", user + 1),
                problem,
                minute,
                verdict,
            ));
        }
    }
    results["submissions"] = log.into();
    folder.write("log.json", results.to_string()).judge("contest merge log.json").exits(0);

    let table = json(&folder, "contest standings");
    assert_eq!(each(&table["problems"], "solvers"), json!([11, 6, 6, 5, 2, 6]));
    assert_eq!(each(&table["problems"], "submissions"), json!([37, 13, 66, 48, 25, 19]));
    assert_eq!(each(&table["standings"], "rank"), json!([1, 1, 2, 2, 3, 4, 4, 5, 5, 5, 5, 5, 5]));
    assert_eq!(each(&table["standings"], "solved"), json!([6, 6, 5, 5, 4, 2, 2, 1, 1, 1, 1, 1, 1]));
    let screen = |rules: &str| {
        let text = folder.judge(&format!("contest standings --scoring {rules}")).stdout;
        text.lines().skip(3).collect::<Vec<_>>().join("\n")
    };
    insta::assert_snapshot!(screen("solved") + "\n\n" + &screen("icpc"));
}

#[test]
fn merging_in_any_order_and_any_number_of_times_gives_one_table() {
    let [one, two, three] = ["one", "two", "three"].map(|user| sitting("set/sum set/other", user));
    send(&one, &two, "one.json");
    two.judge("contest merge one.json").exits(0).says("1 submission added");
    send(&two, &three, "two.json");
    three
        .judge("contest merge two.json two.json")
        .says("2 submissions added")
        .says("0 submissions added");
    send(&three, &one, "three.json");
    one.judge("contest merge three.json").says("2 submissions added").says("1 known already");
    let before = std::fs::read(crate::support::database(&one)).unwrap();
    one.judge("contest merge three.json").exits(0).says("0 submissions added");
    assert!(before == std::fs::read(crate::support::database(&one)).unwrap());
    let [first, last] = [&one, &three].map(|folder| json(folder, "contest standings"));
    assert_eq!((&first["standings"], &first["problems"]), (&last["standings"], &last["problems"]));
    assert_eq!(first["problems"][0]["solvers"], 3);

    one.judge("contest end").exits(0);
    one.judge("contest start set/sum set/other").exits(0);
    one.judge("contest merge three.json").says("0 submissions added");
    assert_eq!(json(&one, "contest standings")["standings"], json!([]));
}

#[test]
fn problems_are_matched_by_name_and_namesakes_can_be_told_apart() {
    let (here, there) =
        (sitting("set/sum set/other", "same"), sitting("set/other set/sum", "same"));
    send(&there, &here, "friend.json");
    here.judge("contest merge friend.json").exits(0).says("--rename same=NEW");
    assert_eq!(each(&json(&here, "contest standings")["problems"], "solvers"), json!([1, 1]));
    here.judge("contest merge friend.json --rename same=friend").says("1 renamed");
    here.judge("contest merge friend.json").says("0 submissions added");
    assert_eq!(
        each(&json(&here, "contest standings --scoring solved")["standings"], "user"),
        json!(["friend", "same"])
    );
}

#[test]
fn results_of_another_contest_are_kept_only_on_request() {
    let (here, there, organiser) =
        (sitting("set/sum", "one"), sitting("set/other", "two"), Folder::new());
    send(&there, &here, "friend.json");
    here.judge("contest merge friend.json").exits(2).says("other problems (other)");
    here.judge("contest merge friend.json --contest 1").exits(2);
    here.judge("contest merge friend.json --new").exits(0).says("contest 2");
    assert_eq!(each(&json(&here, "contest standings")["standings"], "user"), json!(["one"]));
    send(&there, &organiser, "friend.json");
    organiser.judge("contest merge friend.json").exits(0);
    assert_eq!(each(&json(&organiser, "contest standings")["standings"], "user"), json!(["two"]));
}

#[test]
fn a_bad_file_merges_nothing_at_all() {
    let folder = Folder::new();
    folder.judge("contest start scrabble").exits(0);
    let mut good = folder.judge("contest export").json();
    good["submissions"] = json!([attempt(0, "one", 0, 1, "AC"), attempt(1, "two", 0, 1, "AC")]);
    folder.write("good.json", good.to_string());
    let faults = [
        ("/schema", json!(2), "newer judge"),
        ("/contest/problems", json!(["fool"]), "other problems"),
        ("/contest/duration_ms", json!(i64::MAX), "366 days"),
        ("/submissions/1/problem", json!(1), "submission 2 is for a problem that is not listed"),
        ("/submissions/1/elapsed_ms", json!(-1), "before the start"),
        ("/submissions/1/id", json!("0"), "the id of an earlier one"),
        ("/submissions/1/user", json!("\u{1b}[2J"), "a user's name"),
        ("/submissions/1/verdict", json!("OK"), "unknown variant"),
        ("/submissions", json!(null), "is not from `judge contest export`"),
    ];
    for (place, value, message) in faults {
        let mut bad = good.clone();
        *bad.pointer_mut(place).unwrap() = value;
        folder.write("bad.json", bad.to_string());
        folder.judge("contest merge good.json bad.json").exits(2).says("bad.json").says(message);
    }
    assert_eq!(json(&folder, "contest standings")["standings"], json!([]));
    let utf16: Vec<u8> =
        format!("\u{feff}{good:#}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder
        .write("windows.json", utf16)
        .judge("contest merge windows.json")
        .says("2 submissions added");
}

#[test]
fn an_export_replaces_only_an_earlier_export() {
    let folder = sitting("set/sum", "one");
    folder.judge("contest export -o right.c").exits(2).says("left as it is");
    for _ in 0..2 {
        folder.judge("contest export -o results.json").exits(0).says("1 submission");
    }
    assert!(
        folder.read("right.c").contains("scanf") && !folder.read("results.json").contains("scanf")
    );
}

//! History survives other judges, kills, damage and later releases.

use crate::common::Folder;
use crate::support::{database, each, json, with_problems};
use rusqlite::Connection;
use serde_json::{Value, json};
use std::fs;
use std::process::Stdio;
use std::time::Instant;

fn with_history() -> Folder {
    let folder = with_problems();
    folder.judge("submit right.c -p set/sum").exits(0);
    folder
}

/// Every command says `message`, and the data folder stays as it is.
#[track_caller]
fn assert_refused(folder: &Folder, message: &str) {
    let before = fs::read(database(folder)).unwrap();
    for command in ["submit right.c -p set/sum", "contest start set/sum", "history 1"] {
        folder.judge(command).exits(2).says("history.db").says(message).says("left untouched");
    }
    folder.judge("test right.c -p set/sum").exits(0);
    folder.judge("list").exits(0).says("scrabble");
    assert!(before == fs::read(database(folder)).unwrap());
    assert_eq!(fs::read_dir(folder.home().join("data")).unwrap().count(), 1);
}

#[test]
fn submissions_made_at_once_are_all_kept() {
    let folder = with_problems();
    folder.expect("right.c -p set/sum", "AC");
    let start = |user| {
        let mut command = folder.command(&format!("submit right.c -p set/sum --as user{user:02}"));
        command.stdout(Stdio::null()).spawn().unwrap()
    };
    for mut child in (0..24).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    let users = each(&json(&folder, "history --all")["submissions"], "user");
    let mut users: Vec<String> = serde_json::from_value(users).unwrap();
    users.sort();
    assert_eq!(users, (0..24).map(|user| format!("user{user:02}")).collect::<Vec<_>>());
}

#[test]
fn a_kill_at_any_moment_loses_nothing_that_was_acknowledged() {
    let folder = with_history();
    let started = Instant::now();
    let mut acknowledged = vec![json(&folder, "submit right.c -p set/sum")["submission"].clone()];
    let usual = started.elapsed();
    for step in 0..60 {
        let mut command = folder.command("submit right.c -p set/sum --format json");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(usual * step / 45);
        child.kill().unwrap();
        let printed = serde_json::from_slice::<Value>(&child.wait_with_output().unwrap().stdout);
        acknowledged.extend(printed.map(|document| document["submission"].clone()));
    }
    let kept = json(&folder, "history --all")["submissions"].as_array().unwrap().clone();
    assert!(acknowledged.iter().all(|submission| kept.contains(submission)));
    for submission in kept {
        let source = folder.judge(&format!("history {} --source", submission["id"]));
        assert_eq!(source.exits(0).stdout, folder.read("right.c"));
    }
}

#[test]
fn a_half_written_change_is_rolled_back() {
    let (writing, killed) = (with_history(), Folder::new());
    let connection = Connection::open(database(&writing)).unwrap();
    // More than the cache holds, so that it spills into the file before any commit.
    let change = "PRAGMA cache_size = 1; BEGIN; UPDATE submissions SET verdict = 'WA';
                  UPDATE details SET source = zeroblob(1000000)";
    connection.execute_batch(change).unwrap();
    for name in ["data/history.db", "data/history.db-journal"] {
        killed.write(killed.home().join(name), fs::read(writing.home().join(name)).unwrap());
    }
    assert_eq!(each(&json(&killed, "history --all")["submissions"], "verdict"), json!(["AC"]));
    assert_eq!(killed.judge("history 1 --source").stdout, writing.read("right.c"));
}

#[test]
fn a_damaged_file_is_refused_and_left_untouched() {
    let folder = with_history();
    let sound = fs::read(database(&folder)).unwrap();
    let query = "SELECT rootpage FROM sqlite_schema WHERE name = 'details'";
    let page: u32 = Connection::open(database(&folder))
        .unwrap()
        .query_row(query, [], |row| row.get(0))
        .unwrap();
    let mut holed = sound.clone();
    holed[(page as usize - 1) * 4096..][..4096].fill(0xAB);
    for bytes in
        [b"x".to_vec(), b"not a database ".repeat(500), sound[..sound.len() / 2].to_vec(), holed]
    {
        fs::write(database(&folder), bytes).unwrap();
        assert_refused(&folder, "is damaged");
    }
}

#[test]
fn a_newer_or_foreign_file_is_refused_and_left_untouched() {
    let folder = with_history();
    let change =
        |statement| Connection::open(database(&folder)).unwrap().execute_batch(statement).unwrap();
    change("PRAGMA user_version = 999");
    assert_refused(&folder, "newer judge (schema version 999");
    change("PRAGMA user_version = 0; PRAGMA application_id = 0");
    assert_refused(&folder, "not a judge's history");
}

#[test]
fn an_empty_file_is_a_new_history() {
    let folder = with_problems();
    folder.write(database(&folder), "").judge("history").exits(0).says("no submissions");
    folder.judge("submit right.c -p set/sum").exits(0).says("submission 1 ");
}

/// Never remake these files: they stand for what users have stored.
#[test]
fn the_first_versions_files_still_open() {
    let folder = with_problems();
    folder.write(database(&folder), include_bytes!("stored/history-1.db"));
    let listed = json(&folder, "history --all")["submissions"].clone();
    assert_eq!(each(&listed, "verdict"), json!(["CE", "WA", "AC", "AC"]));
    assert_eq!(each(&listed, "user"), json!(["one", "one", "one", "two"]));
    assert_eq!(each(&listed, "upsolving"), json!([false, false, false, true]));
    folder.judge("history 2").exits(0).says("int main").says("── WA sample/1").says("Question?");
    folder.judge("list --as one").says("1 of ");
    folder.write("friend.json", include_bytes!("stored/results-1.json"));
    folder.judge("contest merge friend.json").exits(0).says("1 submission added");
    let rows = json(&folder, "contest standings")["standings"].clone();
    assert_eq!(each(&rows, "user"), json!(["three", "one", "two"]));
    assert_eq!(each(&rows, "penalty"), json!([0, 20, 0]));
    folder.judge("submit right.c -p set/sum").exits(0).says("submission 5 ");
}

fn schema_version(folder: &Folder) -> i64 {
    let connection = Connection::open(database(folder)).unwrap();
    connection.query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap()
}

#[test]
fn reading_leaves_the_first_version_alone_and_writing_migrates_it() {
    let folder = with_problems();
    let original = include_bytes!("stored/history-1.db");
    folder.write(database(&folder), original);
    let show_all =
        || [1, 2, 3, 4].map(|id| folder.judge(&format!("history {id}")).exits(0).screen());
    let before = show_all();
    assert!(fs::read(database(&folder)).unwrap() == original);
    folder.judge("submit lucky.c -p set/sum").exits(1);
    assert_eq!(schema_version(&folder), 2);
    assert_eq!(show_all(), before);
    folder.judge("history 5").exits(0).says("── WA secret/1");
}

/// Never remake this file either.
#[test]
fn the_second_versions_file_still_opens() {
    let folder = Folder::new();
    folder.write(database(&folder), include_bytes!("stored/history-2.db"));
    let shown = folder.judge("history 1");
    shown.exits(0).says("2 s · 1024 MiB · compared by lines").says("── WA sample/1");
    shown.says("only letter case differs").says("a note on stderr");
    folder.judge("history 2").exits(0).says("talks to").says("solution   > ");
}

//! Sitting a contest.

use crate::common::{Folder, c_main, wait_until};
use crate::support::{
    Running, SECRET_ANSWER, SECRET_INPUT, each, json, printing, with_problems, write_sum,
};
use serde_json::json;

#[test]
fn two_friends_sit_a_whole_contest() {
    let (here, there) = (with_problems(), with_problems());
    for folder in [&here, &there] {
        folder.write(
            "set/round.toml",
            "title = \"Round <1>\"\nduration = \"1h30m\"\nproblems = [\"sum\", \"other\"]\n",
        );
    }
    here.judge("contest").exits(2).says("there is no contest yet");
    here.judge("contest start set/round.toml --lang c")
        .exits(0)
        .says("1:30:00 left")
        .says("made 2 folders");
    here.judge("contest start set/sum").exits(2).says("round is still running");
    here.judge("show a").exits(0).says("Add two numbers.");
    here.judge("show A --editorial").exits(2).says("hidden until the contest ends");

    for (source, status) in [("int main(".into(), 1), (printing("3"), 1), (printing("a + b"), 0)] {
        here.write("sum/main.c", source)
            .judge("submit sum/main.c --as one")
            .exits(status)
            .says("round A, 1:");
    }
    here.write("B.c", printing("3")).judge("submit B.c --as one").exits(1).says("round B");
    here.judge("submit right.c -p B -t 60 --as one").exits(2).says("cannot be overridden");
    write_sum(&here, "unrelated");
    here.judge("submit right.c -p unrelated --as one").exits(0).says("does not count in round");
    here.judge("contest status --as one").says("sum    solved").says("other  1 attempt");
    let left = json(&here, "contest status")["contest"]["seconds_left"].as_u64().unwrap();
    assert!((1..=5400).contains(&left));

    there.judge("contest start set/round.toml").exits(0);
    there.judge("submit right.c -p other --as '<two>'").exits(0);
    there.judge("submit right.c -p A --as '<two>'").exits(0);
    here.write("friend.json", &there.judge("contest export").exits(0).stdout);

    here.judge("contest end").exits(0).says("ended").says("first to solve");
    here.judge("contest end").exits(2).says("no contest is running");
    here.judge("show A --editorial").exits(0).says("plus sign");
    here.judge("submit right.c -p B --as one").exits(0).says("upsolving round");
    here.judge("contest merge friend.json").exits(0).says("2 submissions added");

    let table = json(&here, "contest standings");
    let rows = &table["standings"];
    assert_eq!(each(rows, "user"), json!(["<two>", "one"]));
    assert_eq!((each(rows, "solved"), each(rows, "upsolved")), (json!([2, 1]), json!([0, 1])));
    let minute = rows[1]["problems"][0]["minute"].as_i64().unwrap();
    assert_eq!(rows[1]["penalty"], minute + 20, "the compile error is free");
    assert_eq!(each(&table["problems"], "solvers"), json!([2, 1]));
    assert_eq!(each(&table["problems"], "submissions"), json!([4, 2]));
    assert_eq!(table["problems"][1]["first_to_solve"]["user"], "<two>");
    let page = here.judge("contest standings --format html");
    page.says("<!DOCTYPE html>").says("Round &lt;1&gt;").says("&lt;two&gt;");
    assert!(["<two>", "<script", "://"].iter().all(|text| !page.stdout.contains(text)));
    here.judge("contest list").says("round").says("advent-2013");
}

#[test]
fn no_command_shows_a_secret_case_until_the_end() {
    let folder = with_problems();
    folder.write("echo.c", printing("a < 9 ? 3 : (fprintf(stderr, \"%ld\", a), a)"));
    folder.judge("submit echo.c -p set/sum").says(SECRET_ANSWER);
    folder.judge("contest start set/sum").exits(0);
    let mut commands = vec!["history 1".to_owned(), "history 1 --format json".into()];
    commands.extend(
        ["text", "json"].map(|format| format!("submit echo.c -p set/sum --format {format}")),
    );
    commands.extend(
        ["text", "json", "junit"].map(|format| format!("test echo.c -p set/sum --format {format}")),
    );
    for command in &commands {
        let ran = folder.judge(command);
        let text = ran.says("hidden until the contest ends").stdout.clone() + &ran.stderr;
        assert!(!text.contains(SECRET_INPUT) && !text.contains(SECRET_ANSWER), "{command}: {text}");
    }
    let watched = Running::start(&folder, "watch echo.c -p set/sum").until("watching");
    assert!(watched.contains("hidden") && !watched.contains(SECRET_INPUT), "{watched}");
    folder.judge("test echo.c -p set/other").says(SECRET_ANSWER);
    folder.write("zero.c", printing("0")).judge("add -p set/sum -i '40 2' -a 42").exits(0);
    folder.judge("submit zero.c -p A").says(r#"expected "3""#).says(r#"expected "42""#);
    folder.judge("contest end").exits(0);
    for command in commands.iter().map(String::as_str).chain(["history 2"]) {
        folder.judge(command).says(SECRET_ANSWER);
    }
}

#[test]
fn a_contest_ends_by_its_clock() {
    let folder = with_problems();
    folder.judge("contest start set/sum --duration 1s --name quick").exits(0);
    wait_until("time is up", || json(&folder, "contest status")["contest"]["running"] == false);
    folder.judge("submit right.c -p A --as late").exits(0).says("upsolving quick");
    let table = json(&folder, "contest standings quick");
    assert_eq!(
        (&table["standings"][0]["rank"], &table["problems"][0]["solvers"]),
        (&json!(null), &json!(0))
    );
    folder.judge("contest start set/sum --name again").exits(0);
    assert_eq!(json(&folder, "contest standings")["standings"], json!([]));
    assert_eq!(json(&folder, "contest standings 1")["contest"]["name"], "quick");
    folder.judge("contest standings nothing").exits(2).says("no contest here is called nothing");
}

#[test]
fn golf_counts_bytes_and_a_judge_error_counts_for_nothing() {
    let folder = with_problems();
    folder.write("set/other/checker.c", "int main(void) { return 3; }");
    folder.write("long.c", printing("a + b") + "// クク\n");
    folder.judge("contest start set/sum set/other --scoring golf").exits(0);
    folder.judge("submit long.c -p A --as one").exits(0);
    folder.judge("submit right.c -p A --as two").exits(0);
    folder.judge("submit right.c -p B --as two").exits(2).says("does not count");
    let (table, size) = (json(&folder, "contest standings"), folder.read("right.c").len());
    assert_eq!(each(&table["standings"], "bytes"), json!([size, size + 10]));
    assert_eq!(each(&table["problems"], "submissions"), json!([2, 0]));
}

#[test]
fn cases_of_ones_own_do_not_replace_the_contests() {
    let folder = with_problems();
    folder
        .write("work/sum.c", printing("3"))
        .write("work/1.in", "1 2\n")
        .write("work/1.out", "3\n");
    folder.judge("contest start set/sum").exits(0);
    folder.judge("submit work/sum.c").exits(1).says("wrong answer on secret/1");
}

#[test]
fn a_checkouts_copy_of_a_bundled_problem_is_that_problem() {
    let folder = Folder::new();
    folder.judge("contest start scrabble").exits(0);
    let copy = concat!(env!("CARGO_MANIFEST_DIR"), "/problems/scrabble");
    folder.judge(&format!("show '{copy}' --editorial")).exits(2).says("hidden");
}

#[test]
fn a_bad_contest_starts_no_clock() {
    let folder = with_problems();
    let files = [
        ("problems = []", "from 1 to 200 problems"),
        ("problems = [\"gone\"]", "gone"),
        ("problems = [\"fool\", \"fool\"]", "fool is listed twice"),
        ("problems = [\"fool\"]\nduration = \"soon\"", "not a duration"),
        ("problems = [\"fool\"]\nduration = 0", "from 1 second"),
        ("problems = [\"fool\"]\nscoring = \"ioi\"", "line 2"),
        ("problem = [\"fool\"]", "line 1"),
    ];
    for (text, message) in files {
        folder
            .write("bad.toml", text)
            .judge("contest start bad.toml")
            .exits(2)
            .says("bad.toml")
            .says(message);
    }
    folder.judge("contest start set/sum --duration 2:00").exits(2).says("not a duration");
    folder.judge("contest start set/sum --lang cobol").exits(2).says("cobol");
    assert_eq!(json(&folder, "contest list")["contests"], json!([]));
    folder.write("set/contest.toml", "\u{feff}duration = 45\r\nproblems = [\"sum\", \"fool\"]\r\n");
    folder.judge("contest start set").exits(0).says("set\n0:45:00 left");
}

#[test]
fn checking_and_exporting_give_no_secret_away() {
    let folder = with_problems();
    let echo = printing("a < 9 ? 3 : (fprintf(stderr, \"%ld\", a), a)");
    folder.write("echo.c", &echo);
    let mut commands = vec!["test echo.c -p set/sum/tests".to_owned()];
    for format in ["text", "json", "check50", "html"] {
        commands.push(format!("check set/sum echo.c --format {format}"));
    }
    folder.write("set/sum/own.yaml", "checks:\n  - name: all\n    steps: [build, {case: '*'}]\n");
    commands.push("check set/sum/own.yaml echo.c".into());
    folder.write("set/sum/solutions/accepted/echo.c", &echo);
    commands.extend(["verify set/sum".into(), "verify set/sum --format json".into()]);
    folder.judge("contest start set/sum").exits(0);
    for command in &commands {
        let ran = folder.judge(command);
        let text = ran.exits(1).says("hidden until the contest ends").stdout.clone() + &ran.stderr;
        assert!(!text.contains(SECRET_INPUT) && !text.contains(SECRET_ANSWER), "{command}: {text}");
    }
    folder.judge("export set/sum --icpc").exits(2).says("hidden until the contest ends");
    assert!(!folder.path("icpc").exists());
    folder.judge("contest end").exits(0);
    for command in &commands {
        folder.judge(command).exits(1).says(SECRET_ANSWER);
    }
}

#[test]
fn no_settings_file_gets_a_rejected_solution_ranked() {
    let folder = with_problems();
    folder.write("yes.c", "int main(void) { return 0; }");
    folder.write("spaced.c", printing("(printf(\" \"), a + b)"));
    let file_io = r#"long a, b; fscanf(fopen("in.txt", "r"), "%ld %ld", &a, &b);
                     fprintf(fopen("out.txt", "w"), "%ld\n", a + b);"#;
    folder.write("files.c", c_main(file_io));
    folder.write("real.c", c_main(r#"puts("3.0");"#));
    folder.write("flagged.c", format!("#ifndef ADD\n#define ADD 0\n#endif\n{}", printing("ADD")));
    let loosenings = [
        ("tolerance = 1e9", "real.c"),
        ("compare = \"tokens\"", "spaced.c"),
        ("checker = \"CHECKER\"", "lucky.c"),
        ("interactor = \"CHECKER\"", "yes.c"),
        ("input_file = \"in.txt\"\noutput_file = \"out.txt\"", "files.c"),
    ];
    let own_file = folder.home().join("judge.toml");
    folder.judge("contest start set/sum").exits(0);
    for (settings, source) in loosenings {
        let settings = settings.replace("CHECKER", folder.path("yes.c").to_str().unwrap());
        for file in [&folder.path("judge.toml"), &own_file] {
            folder.write(file, &settings);
            folder.judge(&format!("test {source} -p set/sum")).exits(0);
            folder.judge(&format!("submit {source} -p A")).exits(1).says("do not apply");
            folder.write(file, "");
        }
    }
    folder.write("judge.toml", "time_limit = 77\nmemory_limit = 7777\nignore_case = true");
    folder.judge("submit lucky.c -p A").exits(1).says("2 s · 1024 MiB · compared by lines · ");
    folder.write("judge.toml", "[languages.c]\nflags = \"-DADD=a+b\"");
    folder.judge("test flagged.c -p set/sum").exits(0);
    folder.judge("submit flagged.c -p A").exits(1).says("the [languages] of");
    assert_eq!(each(&json(&folder, "contest standings")["standings"], "solved"), json!([0]));

    folder.judge("contest end").exits(0);
    folder.write("judge.toml", "tolerance = 1e9").judge("submit real.c -p A").exits(0);
    assert_eq!(each(&json(&folder, "contest standings")["standings"], "upsolved"), json!([0]));
}

#[test]
fn a_ranked_submission_is_judged_on_all_of_the_contests_cases() {
    let folder = Folder::new();
    for (name, text) in [("a1.in", "1 2"), ("a1.out", "3"), ("b1.in", "5 5"), ("b1.out", "10")] {
        folder.write(format!("cases/{name}"), text);
    }
    // Testing leaves b1 to b.c.
    folder.write("cases/a.c", printing("3")).write("cases/b.c", "");
    folder.judge("test cases/a.c").exits(0);
    folder.judge("contest start cases").exits(0);
    folder.judge("submit cases/a.c").exits(1).says("wrong answer on b1");
}

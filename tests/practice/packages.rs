//! Practising on scored problems and on other tools' packages.

use crate::common::Folder;
use crate::support::{each, json, printing, with_problems};
use serde_json::json;
use std::io::Write;

/// A sum, as an ICPC package whose samples alone allow an error of 1.
fn package(extra_yaml: &str) -> [(&'static str, String); 8] {
    [
        ("problem.yaml", &*format!("name: Sum\n{extra_yaml}")),
        (".timelimit", "3\n"),
        ("problem_statement/problem.en.tex", "\\problemname{Sum}\nAdd $a$ and $b$.\n"),
        ("data/sample/testdata.yaml", "output_validator_flags: float_absolute_tolerance 1\n"),
        ("data/sample/1.in", "1 2\n"),
        ("data/sample/1.ans", "3\n"),
        ("data/secret/1.in", "50 50\n"),
        ("data/secret/1.ans", "100\n"),
    ]
    .map(|(name, text)| (name, text.to_owned()))
}

fn write_zip(folder: &Folder, name: &str, places: &[&str]) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path(name)).unwrap());
    for place in places {
        for (file, text) in package("") {
            zip.start_file(format!("{place}{file}"), zip::write::SimpleFileOptions::default())
                .unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap();
}

#[test]
fn a_zipped_contest_is_sat_from_started_folders() {
    let folder = with_problems();
    write_zip(&folder, "round.zip", &["round/first/", "round/second/"]);
    folder
        .judge("contest start round.zip --lang c")
        .exits(0)
        .says("B  second")
        .says("made 2 folders");
    folder.judge("show B").exits(0).says("Add a and b.").says("Sample 1").says("3 s");
    folder
        .write("second/main.c", printing("a + b + 1"))
        .judge("add -p second -i '5 5' -a 10")
        .exits(0);
    folder.judge("test second/main.c").exits(0).says("2 of 2 passed");
    folder.judge("submit second/main.c").exits(1).says("hidden until").says("round B");
    // The problem is still the same one when its zip file is unpacked anew.
    folder.judge("clean").exits(0);
    write_zip(&folder, "round.zip", &["round/first/", "round/second/"]);
    folder.judge("submit right.c -p round.zip/round/second").exits(0).says("round B");
    folder.judge("list").says("second").says("1 of ");
    folder.judge("add -p round.zip/round/first -i 1").exits(2).says("cannot be changed");
}

#[test]
fn a_zip_of_one_problem_is_one_problem() {
    let folder = with_problems();
    for place in ["", "wrapped/"] {
        write_zip(&folder, "one.zip", &[place]);
        folder.judge("contest start one.zip").exits(0);
        folder.judge("submit right.c -p A").exits(0).says("practice A");
        folder.judge("contest end").exits(0);
    }
}

#[test]
fn scores_reach_history_the_list_and_the_standings() {
    let folder = with_problems();
    let groups = "[[groups]]\nname = \"small\"\npoints = 30\ncases = [\"sample/*\"]\n\
                  [[groups]]\nname = \"large\"\npoints = 70\ncases = [\"secret/*\"]\n";
    folder.write("set/sum/problem.toml", groups).write("zero.c", printing("0"));
    folder.judge("contest start set --scoring score").exits(0);
    folder.judge("submit lucky.c -p sum --as one").exits(1).says("PARTIAL");
    folder.judge("submit zero.c -p sum --as one").exits(1);
    folder.judge("submit right.c -p other --as one").exits(0);
    folder.judge("submit right.c -p sum --as two").exits(0);
    assert_eq!(
        each(&json(&folder, "contest standings")["standings"], "score"),
        json!([130.0, 100.0])
    );
    folder.judge("history --as one").says("PARTIAL 30");
    folder.judge("list set --as one").says("best 30");
}

#[test]
fn where_lower_is_better_the_lower_score_leads() {
    let folder = with_problems();
    let validator = crate::common::c_main(
        r#"char path[4096]; long cost; scanf("%ld", &cost); sprintf(path, "%s/score.txt", argv[3]);
           fprintf(fopen(path, "w"), "%ld", cost); return 42;"#,
    );
    for (name, text) in
        package("type: scoring\nvalidation: custom score\ngrading:\n  objective: min\n")
    {
        folder.write(format!("cost/{name}"), text);
    }
    folder
        .write("cost/output_validators/cost.c", validator)
        .judge("contest start cost --scoring score")
        .exits(0);
    for (user, cost) in [("dear", "40"), ("cheap", "10")] {
        folder
            .write("a.c", printing(cost))
            .judge(&format!("submit a.c -p A --as {user}"))
            .says("cost");
    }
    let rows = json(&folder, "contest standings")["standings"].clone();
    assert_eq!(
        (each(&rows, "user"), each(&rows, "score")),
        (json!(["cheap", "dear"]), json!([100.0, 25.0]))
    );
}

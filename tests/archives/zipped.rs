use crate::common::Folder;
use crate::package::*;
use std::io::Write;
use zip::write::SimpleFileOptions;

fn zip(folder: &Folder, name: &str, files: &[(String, String)]) {
    let mut writer = zip::ZipWriter::new(std::fs::File::create(folder.path(name)).unwrap());
    for (name, text) in files {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap();
}

fn package(prefix: &str, config: &str) -> Vec<(String, String)> {
    let files = [
        ("problem.yaml", config),
        (".timelimit", "1"),
        ("data/secret/1.in", "2"),
        ("data/secret/1.ans", "4"),
        ("submissions/accepted/a.c", &right()),
    ];
    files.map(|(name, text)| (format!("{prefix}{name}"), text.to_owned())).into()
}

#[test]
fn a_zip_is_a_problem_with_or_without_a_folder_in_it() {
    let folder = Folder::new();
    zip(&folder, "flat.zip", &package("", ""));
    zip(&folder, "Nested.ZIP", &package("double/", ""));
    folder.judge("verify flat.zip Nested.ZIP").exits(0).says("flat  1 case").says("double  1 case");
    folder
        .judge("test -p flat.zip")
        .exits(0)
        .says("submissions/accepted/a.c (C) on flat (flat.zip)");
    folder.judge("test -c cat -p flat.zip").exits(1).says("-p flat.zip --case secret/1");
    assert_eq!(inventory(&folder.root()).len(), 2);
    zip(&folder, "flat.zip", &package("", "limits: 7"));
    folder.judge("test -p flat.zip").exits(2).says("error: flat.zip/problem.yaml: limits must be");
}

#[test]
fn one_problem_of_several_is_named_by_its_path() {
    let folder = Folder::new();
    zip(&folder, "contest.zip", &[package("set/a/", ""), package("set/b/", "")].concat());
    folder.judge("test -p contest.zip").exits(2).says("holds 2 problems").says("contest.zip/set/a");
    assert_eq!(folder.test("-p contest.zip/set/b")["problem"], "b");
    folder.judge("test -p contest.zip/set/../../..").exits(2);
    folder.judge("verify contest.zip").exits(0).says("2 problems verified");
}

#[test]
fn a_folder_of_zips_is_a_contest_unless_it_has_cases_of_its_own() {
    let folder = Folder::new();
    folder.write("round/notes.txt", "");
    for name in ["round/a.zip", "round/b.zip"] {
        zip(&folder, name, &package("", ""));
    }
    folder.judge("verify round").exits(0).says("2 problems verified");
    folder.write("round/1.in", "2").write("round/1.out", "4").write("round/main.c", right());
    folder.judge("verify round").exits(0).says("round  1 case");
}

#[test]
fn a_bad_zip_is_refused_by_name() {
    let folder = Folder::new();
    folder
        .write("cut.zip", "PK\x03\x04")
        .judge("verify cut.zip")
        .exits(2)
        .says("cut.zip: is not a readable zip");
    zip(&folder, "out.zip", &package("../", ""));
    folder.judge("verify out.zip").exits(2).says("outside the archive");
}

#[test]
fn a_solution_cannot_read_the_unpacked_answers() {
    let folder = Folder::new();
    zip(&folder, "p.zip", &package("", ""));
    if !folder.test("-p p.zip")["isolation"].as_array().unwrap().contains(&"files".into()) {
        return crate::common::skip("files are not isolated here");
    }
    let unpacked = folder.home().join("cache/problem").read_dir().unwrap().next().unwrap().unwrap();
    let answer = unpacked.path().join("data/secret/1.ans");
    assert!(answer.is_file());
    folder
        .write("a.c", wrong_if(&format!(r#"fopen({answer:?}, "r")"#)))
        .expect("a.c -p p.zip", "AC");
}

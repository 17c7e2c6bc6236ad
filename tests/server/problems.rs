//! Every kind of problem is judged on a server as `judge test` judges it.

use crate::common::c_main;
use crate::site::*;
use crate::visitor::submission;

on_both_databases!(points_are_shown_and_ranked);

fn points_are_shown_and_ranked(site: Site) {
    let groups = "[[groups]]\nname = \"small\"\npoints = 30\ncases = [\"sample\"]\n[[groups]]\nname = \"large\"\npoints = 70\ncases = [\"secret\"]\n";
    site.folder.write("cup/sum/problem.toml", groups);
    let server = site.serve("cup --start now --scoring score");
    let [ann, bob] = ["ann", "bob"].map(|name| server.sign_in(name));
    let id = ann.expect("sum", &printing("5"), "WA");
    assert_eq!(ann.judgement(&id)["score"], 30.0);
    ann.page(&format!("/submissions/{id}"))
        .says("30 of 100 points")
        .says("large")
        .lacks(SECRET_CASE_NAME);
    ann.expect("sum", &printing("0"), "WA");
    bob.expect("product", &printing("a * b"), "AC");
    let rows = ann.api("scoreboard")["rows"].clone();
    assert_eq!([0, 1].map(|at| rows[at]["score"]["score"].as_f64().unwrap()), [100.0, 30.0]);
}

#[test]
fn a_problem_takes_what_it_shares_with_its_neighbours_along() {
    let site = Site::on_sqlite();
    let checker = c_main(
        "long printed; fscanf(fopen(argv[2], \"r\"), \"%ld\", &printed); return !IS_FINE(printed);",
    );
    site.folder
        .write("cup/shared/even.c", format!("#include \"../include/fine.h\"\n{checker}"))
        .write("cup/include/fine.h", "#define IS_FINE(number) (number % 2 == 0)\n")
        .write("cup/product/problem.toml", "checker = \"../shared/even.c\"\n")
        .write("elsewhere.in", "4 5\n");
    std::os::unix::fs::symlink("../../../elsewhere.in", site.folder.path("cup/product/tests/2.in"))
        .unwrap();
    std::os::unix::fs::symlink("1.out", site.folder.path("cup/product/tests/2.out")).unwrap();
    drop(site.serve("cup --start now"));
    std::fs::remove_dir_all(site.folder.path("cup")).unwrap();
    std::fs::remove_file(site.folder.path("elsewhere.in")).unwrap();
    std::fs::remove_dir_all(site.folder.home().join("cache")).unwrap();

    let server = site.serve("");
    let ann = server.sign_in("ann");
    ann.expect("product", &printing("8"), "AC");
    ann.expect("product", &printing("a == 4 ? 7 : 8"), "WA");
}

#[test]
fn bundled_problems_are_served_with_their_generators_and_interactors() {
    let site = Site::on_sqlite();
    let server = site.serve("guess scrabble --start now");
    let ann = server.sign_in("ann").at("practice");
    for (problem, source) in [
        ("guess", include_str!("../../problems/guess/main.rs")),
        ("scrabble", include_str!("../../problems/scrabble/main.rs")),
    ] {
        let id = ann
            .send_json("POST", "submissions", &submission(problem, "rust", &[("a.rs", source)]))
            .json()["id"]
            .clone();
        assert_eq!(ann.judgement(id.as_str().unwrap())["judgement_type_id"], "AC", "{problem}");
    }
    ann.page("/problems/guess/samples.zip").says("interactive = true").lacks("tests/");
}

#[test]
fn a_source_is_judged_the_same_under_any_name_and_however_it_was_saved() {
    needs!("python3");
    let site = Site::on_sqlite();
    // The organiser's own preferences have no say in a contest.
    site.folder.write("judge.toml", "tolerance = 100\n");
    let server = site.serve("cup --start now --scoring golf");
    let ann = server.sign_in("ann");
    let source = "import random\nrandom.seed(1)\nprint(sum(map(int, input().split())))\n";
    let saved = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    ann.upload(
        "/c/cup/problems/A/submit",
        &[("source", "")],
        &[("C:\\Users\\Ann\\random.py", saved.as_bytes())],
    )
    .has_status(303);
    ann.act(
        "/problems/A/submit",
        &[("source", &source.replace('\n', "\r\n")), ("language", "python")],
    )
    .has_status(303);
    for id in ["1", "2"] {
        assert_eq!(ann.judgement(id)["judgement_type_id"], "AC");
    }
    assert_eq!(ann.api("submissions/2")["language_id"], "python3");
    ann.page("/submissions/2").says(&format!("{} bytes", source.len()));
    ann.act("/problems/A/submit", &[("source", source)]).has_status(400).says("hoose the language");
    ann.expect("sum", &printing("a + b + 1"), "WA");
}

#[test]
fn answers_can_be_handed_in_for_a_problem_that_takes_them() {
    let site = Site::on_sqlite();
    site.folder.write(
        "given/problem.yaml",
        "problem_format_version: 2023-07-draft\ntype: [submit-answer]\nname: Given\n",
    );
    for (name, answer) in [("1", "one"), ("2", "two")] {
        site.folder
            .write(format!("given/data/secret/{name}.in"), name)
            .write(format!("given/data/secret/{name}.ans"), answer);
    }
    let server = site.serve("given --start now");
    let ann = server.sign_in("ann").at("practice");
    for (second, verdict) in [("two", "AC"), ("three", "WA")] {
        let body = submission("given", "files", &[("1.out", "one"), ("2.out", second)]);
        let id = ann.send_json("POST", "submissions", &body).has_status(201).json()["id"].clone();
        assert_eq!(ann.judgement(id.as_str().unwrap())["judgement_type_id"], verdict);
    }
}

#[test]
fn two_cases_with_the_same_files_are_each_judged_by_their_own_answer() {
    let site = Site::on_sqlite();
    let format =
        "problem_format_version: 2023-07-draft\ntype: [scoring, submit-answer]\nname: Twins\n";
    site.folder
        .write("twins/problem.yaml", format)
        .write("twins/data/secret/1.in", "?")
        .write("twins/data/secret/1.ans", "yes");
    for extension in ["in", "ans"] {
        std::os::unix::fs::symlink(
            format!("1.{extension}"),
            site.folder.path(format!("twins/data/secret/2.{extension}")),
        )
        .unwrap();
    }
    site.folder.write("mine/1.out", "yes").write("mine/2.out", "no");
    assert_eq!(site.folder.test("mine -p twins -j 1")["score"], 50.0);
}

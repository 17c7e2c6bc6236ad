//! Assignments: handing in, hidden checks, and the gradebook.

use crate::site::*;
use crate::visitor::zip_of;

on_both_databases!(students_hand_in_and_the_teacher_gets_the_gradebook);

pub const CHECKS: &str = "program: add.c
checks:
  - name: it compiles
    id: builds
    points: 1
    steps: [build]
  - name: it adds small numbers
    needs: builds
    points: 2
    steps: [run, {send: 2 3}, {expect: 5}]
  - name: it adds large numbers
    needs: builds
    hidden: true
    points: 4
    steps: [run, {send: 31415 27182}, {expect: 58597}]
";

pub fn deadline_in(days: i64) -> String {
    judge::internal::contest::clock::universal(
        judge::internal::contest::clock::now() + days * 86_400_000,
    )
}

fn students_hand_in_and_the_teacher_gets_the_gradebook(site: Site) {
    site.folder.write("lab/checks.yaml", CHECKS);
    site.folder.judge("serve lab --listen 127.0.0.1:0").exits(2).says("pass --deadline");
    site.folder.write("accounts.csv", site.folder.read("accounts.csv") + "=cy,x,team\n");
    let server = site.serve(&format!("lab --deadline {}", deadline_in(1)));
    let [boss, ann, bob] = ["boss", "ann", "bob"].map(|name| server.sign_in(name).at("lab"));
    let hand_in = |student: &crate::visitor::Visitor, name: &str, contents: &[u8]| {
        let answer = student.upload("/c/lab/problems/lab/submit", &[], &[(name, contents)]);
        let id = answer.has_status(303).header("location").rsplit('/').next().unwrap().to_owned();
        student.judgement(&id);
        student.page(&format!("/submissions/{id}"))
    };
    let right = printing("a + b");
    hand_in(&ann, "add.c", right.as_bytes()).says("7 of 7 points");
    hand_in(&ann, "work.zip", &zip_of(&[("work/add.c", &printing("5"))]))
        .says("3 of 7 points")
        .says("is hidden")
        .lacks(SECRET_ANSWER)
        .lacks("31415");
    ann.get(&ann.api_path("submissions/2/report")).lacks(SECRET_ANSWER).lacks("31415");
    boss.page("/submissions/2").says(SECRET_ANSWER);

    // Students see nothing of each other, and the public sees nothing at all.
    assert_eq!(
        [bob.list("teams").len(), bob.list("submissions").len(), bob.list("judgements").len()],
        [1, 0, 0]
    );
    bob.get(&bob.api_path("event-feed?stream=false")).lacks("\"ann\"");
    for path in [
        "/c/lab/scoreboard",
        "/c/lab/projector",
        "/api/contests/lab/scoreboard",
        "/c/lab/submissions/1",
    ] {
        bob.get(path).has_status(404);
    }
    server.public().get("/api/contests/lab/teams").has_status(401);
    server.public().get("/").lacks("lab<");

    boss.control("end");
    hand_in(&ann, "add.c", right.as_bytes()).says("late");
    hand_in(&bob, "add.c", right.as_bytes());
    let grades = boss.page("/problems/lab/gradebook/grades.csv");
    grades
        .says("\r\nann,3,7,")
        .says("\r\nbob,7,7,,4,1,2,4,bob,bob,1,")
        .says("\r\n'=cy,0,7,nothing was handed in");
    boss.page("/problems/lab/gradebook/grades.html").says("it adds large numbers");
    boss.page("/export/sources.zip").says("lab/ann/work.zip").says("lab/bob/add.c");

    // A later deadline covers what came in the meantime.
    boss.act("/control", &[("action", "deadline"), ("time", &deadline_in(2))]).has_status(303);
    boss.page("/problems/lab/gradebook/grades.csv").says("\r\nann,7,7,").says("bob,bob,0,");
}

#[test]
fn python_checks_are_served_with_those_that_they_import() {
    needs!("python3");
    let site = Site::on_sqlite();
    let less = "import check50\n@check50.check()\ndef exists():\n    \"\"\"add.c exists\"\"\"\n    check50.exists('add.c')\n";
    site.folder
        .write("less/.cs50.yml", "check50: true\n")
        .write("less/__init__.py", less)
        .write("more/.cs50.yml", "check50: true\n")
        .write(
            "more/__init__.py",
            "import check50\nless = check50.import_checks('../less')\nfrom less import *\n",
        );
    let server = site.serve(&format!("more --deadline {}", deadline_in(1)));
    let ann = server.sign_in("ann").at("more");
    ann.upload("/c/more/problems/more/submit", &[], &[("add.c", b"int main;")]).has_status(303);
    assert_eq!(ann.judgement("1")["score"], 1.0);
}

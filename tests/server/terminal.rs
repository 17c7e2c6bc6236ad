//! `judge login`, `judge fetch` and `judge submit --server`.

use crate::common::{Folder, Ran, c_main};
use crate::courses::{CHECKS, deadline_in};
use crate::site::*;
use std::os::unix::fs::PermissionsExt;

on_both_databases!(a_contest_is_played_from_a_terminal);

fn log_in(laptop: &Folder, server: &Server, typed: &str) -> Ran {
    let mut command = laptop.command_of("sh");
    command.args([
        "-c",
        "printf \"$1\" | \"$0\" login \"$2\"",
        crate::common::JUDGE,
        typed,
        &server.address,
    ]);
    Ran::of(command)
}

fn a_contest_is_played_from_a_terminal(site: Site) {
    site.folder
        .write("cup/product/checker.c", c_main("return 0;"))
        .write("cup/product/tests/sample-1.in", "1 1")
        .write("cup/product/tests/sample-1.out", "1");
    let server = site.serve("cup");
    let laptop = Folder::new();
    laptop.judge("fetch").exits(2).says("judge login");
    log_in(&laptop, &server, "ann\\nwrong\\n").exits(2).says("password is wrong");
    log_in(&laptop, &server, &format!("ann\\r\\n{PASSWORD}\\r\\n")).exits(0).says("as ann");
    let kept = laptop.home().join("data/login.json");
    assert_eq!(kept.metadata().unwrap().permissions().mode() & 0o077, 0);
    assert!(!std::fs::read_to_string(&kept).unwrap().contains(PASSWORD));
    laptop.judge("fetch").exits(2).says("has not started");

    server.sign_in("boss").control("start");
    laptop.judge("fetch --lang c").exits(0).says(TITLE);
    assert!(laptop.read("sum/statement.html").contains(STATEMENT));
    // Its header is not on the server, and so is sent within it.
    laptop.write("sum/add.h", "#define add(a, b) a + b\n");
    laptop
        .write("sum/main.c", format!("#include \"add.h\"\n{}", printing("add(a, b)")))
        .expect("sum/main.c", "AC");
    laptop.judge("fetch").exits(0).says("is there already");
    laptop.judge("submit --server sum").exits(0).says("AC accepted");
    // The checker accepts other answers than the sample's, so nothing here may call them wrong.
    laptop.write("product/main.c", printing("9")).expect("product/main.c", "UNCHECKED");

    laptop
        .write("try.c", printing("a"))
        .judge("submit --server try.c")
        .exits(2)
        .says("A (sum), B (product)");
    laptop.judge("submit --server try.c -p a").exits(1).says("expected \"5\", got \"2\"");
    let secret = laptop.write("a.c", printing("5")).judge("submit --server a.c");
    assert!(!secret.exits(1).says("WA wrong answer on secret 1").stdout.contains(SECRET_ANSWER));
    assert_eq!(laptop.judge("submit --server a.c --format json").exits(1).json()["verdict"], "WA");

    let token = std::fs::read(&kept).unwrap();
    laptop.judge("logout").exits(0);
    std::fs::write(&kept, token).unwrap();
    laptop.judge("submit --server a.c").exits(2).says("run `judge login` again");
}

#[test]
fn a_folder_is_handed_in_from_a_terminal() {
    let site = Site::on_sqlite();
    site.folder.write("lab/checks.yaml", CHECKS);
    let server = site.serve(&format!("lab --deadline {}", deadline_in(1)));
    let laptop = Folder::new();
    log_in(&laptop, &server, &format!("bob\\n{PASSWORD}\\n")).exits(0);
    laptop
        .write("add.c", printing("5"))
        .write("notes/todo.txt", "finish")
        .write(".git/config", "private");
    laptop.judge("submit --server").exits(1).says(":( it adds large numbers").says("3 of 7 points");
    server
        .sign_in("boss")
        .get("/c/lab/submissions/1/files.zip")
        .says("notes/todo.txt")
        .lacks("private");
}

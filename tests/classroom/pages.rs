//! The HTML reports, as text and in a browser.

use crate::class::{course, program, right};
use crate::common::{Folder, Ran};
use crate::{needs, needs_isolation};

const MARKUP: &str = "<img src=x onerror=document.title='run'>";

/// With markup in a student's name, a file's name, an output and a check's name.
fn gradebook() -> Folder {
    let folder = course();
    folder.write("p/checks.yaml", folder.read("p/checks.yaml").replace("doubles 3", "'\"><u>'"));
    folder.write(format!("class/{MARKUP}.c"), program(&format!("puts(\"</pre>{MARKUP}\");")));
    folder.write("class/b.c", right()).write(format!("class/c/{MARKUP}"), "");
    folder.judge("grade p class --html grades.html").exits(0);
    folder
}

#[track_caller]
fn assert_inert(page: &str) {
    assert!(page.contains("&lt;img src=x"), "{page}");
    for sign in ["<img", "<u>", "<script", "<link", "url(", "://"] {
        assert!(!page.contains(sign), "{sign} is in {page}");
    }
}

#[test]
fn users_text_stays_text_and_nothing_is_fetched() {
    needs_isolation!();
    let folder = gradebook();
    assert_inert(&folder.read("grades.html"));
    let source = format!("\"class/{MARKUP}.c\"");
    assert_inert(&folder.judge(&format!("check p {source} --format html")).exits(1).stdout);
    folder.write("tests/1.in", "2\n").write("tests/1.out", "4\n");
    assert_inert(&folder.judge(&format!("test {source} -p . --format html")).exits(1).stdout);
}

#[test]
fn a_browser_shows_the_grid_the_rates_and_a_diff_behind_each_failure() {
    needs!("chromium");
    needs_isolation!();
    let folder = gradebook();
    let mut browser = folder.command_of("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--dump-dom"]);
    browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    browser
        .arg(format!("file://{}", folder.path("grades.html").display()))
        .env("HOME", folder.home());
    let ran = Ran::of(browser);
    let page = &ran.exits(0).says("<title>Grades for p</title>").says(">66%<").says(">33%<").stdout;
    assert!(!page.contains("<img"), "{page}");
    assert_eq!(page.matches("<td class=\"mark ").count(), 3 * 4);
    let links: Vec<&str> =
        page.split("<a href=\"#").skip(1).flat_map(|rest| rest.split('"').next()).collect();
    assert_eq!(links, ["w0", "s0-2", "w1", "w2", "s2-0", "s0", "s1", "s2"]);
    assert!(links.iter().all(|id| page.contains(&format!("id=\"{id}\""))));
    ran.says("<span class=\"expected word\">4</span>");
}

//! `judge list`, `show`, `completions` and `man`.

use crate::common::{Folder, Ran};
use crate::needs;
use crate::support::{SECRET_INPUT, each, json, with_problems, write_sum};
use serde_json::json;

#[test]
fn every_bundled_problem_is_listed_and_can_be_read_in_an_empty_folder() {
    let folder = Folder::new();
    let listed = json(&folder, "list");
    let shipped = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/problems")).unwrap();
    let shipped =
        shipped.filter(|entry| entry.as_ref().unwrap().path().join("problem.toml").exists());
    assert_eq!(listed["problems"].as_array().unwrap().len(), shipped.count());
    for problem in listed["problems"].as_array().unwrap() {
        let name = problem["name"].as_str().unwrap();
        let shown = folder.judge(&format!("show {name}"));
        shown.exits(0).says(problem["difficulty"].as_str().unwrap()).says(" MiB");
        assert_eq!(shown.stdout.matches("Sample 1\n").count(), 1, "{name}");
        assert!(!shown.stdout.contains("```") && !shown.stdout.contains("## "), "{name}");
        assert_ne!(folder.judge(&format!("show {name} --editorial")).exits(0).stdout, shown.stdout);
    }
    assert!(!folder.home().join("data").exists(), "reading makes no history");
}

#[test]
fn the_list_shows_each_users_own_progress() {
    let folder = with_problems();
    folder.judge("submit right.c -p set/sum --as one").exits(0);
    folder.judge("submit lucky.c -p set/other --as one").exits(1);
    let listed = json(&folder, "list set --topic ARITH --as one")["problems"].clone();
    assert_eq!(each(&listed, "name"), json!(["set/other", "set/sum"]));
    assert_eq!(each(&listed, "solved"), json!([false, true]));
    folder
        .judge("list set --topic arith --as one")
        .says("1 attempt")
        .says("1 of 2 problems solved");
    folder.judge("list set --topic arith --as one --unsolved").says("0 of 1 problem solved");
    folder.judge("list set --topic arith --as two").says("0 of 2 problems solved");
    folder.judge("list set --topic arith --difficulty hard").says("0 of 0 problems");
}

#[test]
fn problems_of_one_name_are_solved_separately() {
    let folder = with_problems();
    write_sum(&folder, "elsewhere/sum");
    folder.judge("submit right.c -p set/sum").exits(0);
    folder.judge("list elsewhere --topic arith").says("0 of 1 problem solved");
}

#[test]
fn a_broken_problem_does_not_hide_the_others() {
    let folder = with_problems();
    folder.write("set/other/problem.toml", "time_limit = ");
    folder.judge("list set").exits(0).says("set/other/problem.toml").says("set/sum");
}

#[test]
fn samples_are_added_to_a_statement_that_lacks_them() {
    let folder = with_problems();
    folder.write("set/sum/statement.md", "\u{feff}# Sum\r\n\r\nAdd two \x1b[2J numbers.\r\n");
    let shown = folder.judge("show set/sum");
    let expected = "Sum\neasy · arithmetic\n2 s · 1024 MiB · compared by lines · 2 cases\n\n\
        Add two \\x1B[2J numbers.\n\nSample 1\n\ninput\n    1 2\n\noutput\n    3\n";
    assert_eq!(shown.stdout, expected);
    assert!(!shown.stdout.contains(SECRET_INPUT));
    folder.judge("show nothing").exits(2).says("scrabble");
    std::fs::remove_file(folder.path("set/sum/editorial.md")).unwrap();
    folder.judge("show set/sum --editorial").exits(2).says("sum has no editorial");
}

#[test]
fn completions_and_the_manual_cover_the_commands() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        folder.judge(&format!("completions {shell}")).exits(0).says("standings").says("editorial");
    }
    let page = folder.judge("man");
    page.exits(0).says(".TH judge 1").says(".SS \"judge contest merge\"").says("\\-\\-fail\\-fast");
    assert!(!page.stdout.contains("precompile"));
}

#[test]
fn each_commands_help_opens_with_its_line_in_the_list() {
    let folder = Folder::new();
    let list = folder.judge("--help").stdout;
    let rows = list.lines().skip_while(|line| *line != "Commands:").skip(1);
    let rows = rows.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let rows: Vec<_> = rows.filter_map(|line| line.trim().split_once(' ')).collect();
    assert!(rows.len() > 15, "{list}");
    for (name, summary) in rows.into_iter().filter(|(name, _)| *name != "help") {
        let opening: String = summary.trim().chars().take(15).collect();
        let help = folder.judge(&format!("{name} --help")).stdout;
        assert!(help.starts_with(&opening), "{name}: {help}");
    }
}

#[test]
fn bash_completes_commands_and_problems() {
    needs!("bash");
    let folder = Folder::new();
    folder.write("script", folder.judge("completions bash").stdout);
    let complete = |before: &str, word: &str| {
        let mut bash = folder.command_of("bash");
        let last = before.rsplit(' ').next().unwrap();
        bash.arg("-c").arg(format!(
            ". ./script; COMP_WORDS=({before} {word}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _judge judge {word} {last}; echo ${{COMPREPLY[@]}}"
        ));
        Ran::of(bash).stdout
    };
    assert_eq!(complete("judge contest", "stan"), "standings\n");
    assert_eq!(complete("judge show", "scr"), "scrabble\n");
}

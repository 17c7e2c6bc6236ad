//! Where an imported problem's folder goes. Every name comes from a web page, so each is reduced
//! to letters, digits and dashes.

use crate::formats::is_named_for_cases;
use crate::formats::saved::cph::Task;
use std::path::{Path, PathBuf};

/// As in `2099/a`.
pub const SHORT_PATH: &str = "{contest}/{letter}";
const LONGEST_NAME: usize = 60;
/// A folder called so would change how the one above it is read.
const RESERVED: [&str; 6] = ["problems", "solutions", "in", "out", "input", "output"];

/// Without a `pattern`, the folder is named after the title, in one for its contest if it came with it.
pub fn place_for(task: &Task, pattern: Option<&str>) -> PathBuf {
    let is_part_of_contest = task.batch.as_ref().is_some_and(|batch| batch.size > 1);
    let pattern = pattern.unwrap_or(if is_part_of_contest { "{group}/{title}" } else { "{title}" });
    let group = task.group.as_deref().unwrap_or_default();
    let address = task.url.as_deref().unwrap_or_default();
    let after_scheme = address.split_once("://").map_or("", |(_, rest)| rest);
    let segments: Vec<&str> = after_scheme.split(['/', '?', '#']).collect();
    let site = segments[0].rsplit('.').nth(1).unwrap_or_default();
    let path = pattern
        .replace("{site}", &folder_name(site, "site"))
        .replace("{group}", &folder_name(group, "contest"))
        .replace("{contest}", &folder_name(contest_in(&segments).unwrap_or(group), "contest"))
        .replace("{letter}", &folder_name(letter_in(&task.name).unwrap_or(&task.name), "problem"))
        .replace("{title}", &folder_name(&task.name, "problem"));
    path.into()
}

/// The site's own short name for the contest, from the parts of the problem's address.
fn contest_in<'a>(segments: &[&'a str]) -> Option<&'a str> {
    (0..segments.len()).find_map(|start| match segments[start..] {
        ["contest" | "contests" | "gym", name, ..] | ["problemset", "problem", name, ..] => {
            Some(name)
        }
        _ => None,
    })
}

/// As in `A. Sum`, `C2. Hard version` and `E - Ringo`.
fn letter_in(title: &str) -> Option<&str> {
    let (letter, _) = title.split_once(". ").or(title.split_once(" - "))?;
    let is_short = (1..=3).contains(&letter.len());
    if is_short && letter.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        Some(letter)
    } else {
        None
    }
}

/// The letters and digits of `text`, in lower case, with dashes between its words.
fn folder_name(text: &str, fallback: &str) -> String {
    let text = text.replace(['\'', '’'], "").to_lowercase();
    let words = text.split(|character: char| !character.is_alphanumeric());
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    name.truncate((0..=LONGEST_NAME).rfind(|&end| name.is_char_boundary(end)).unwrap_or(0));
    match name.trim_end_matches('-') {
        "" => fallback.into(),
        name if RESERVED.contains(&name) || is_named_for_cases(Path::new(name)) => {
            format!("{name}-{fallback}")
        }
        name => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_paths_come_from_the_address_and_the_title() {
        let tasks = [
            ("https://codeforces.com/contest/2099/problem/A", "A. Sum", "2099/a"),
            ("https://codeforces.com/problemset/problem/1/C2?x=1", "C2. Hard", "1/c2"),
            ("https://codeforces.com/gym/104172/problem/B", "B. Big", "104172/b"),
            ("https://atcoder.jp/contests/abc400/tasks/abc400_e", "E - Ringo", "abc400/e"),
            ("https://cses.fi/problemset/task/1068", "A Weird One", "the-group/a-weird-one"),
            ("https://x.org/contest/../..", "../B", "contest/b"),
        ];
        for (url, name, path) in tasks {
            let task =
                serde_json::json!({"name": name, "url": url, "group": "The Group", "tests": []});
            let task = serde_json::from_value(task).unwrap();
            assert_eq!(place_for(&task, Some(SHORT_PATH)), Path::new(path));
        }
    }

    #[test]
    fn names_become_one_plain_folder() {
        let pairs = [
            ("G. Castle's Defense (hard)", "g-castles-defense-hard"),
            ("../../.ssh/x", "ssh-x"),
            ("-rf $(x)\n\0", "rf-x"),
            ("А. Арбуз", "а-арбуз"),
            ("..", "problem"),
            ("Tests", "tests-problem"),
        ];
        for (text, name) in pairs {
            assert_eq!(folder_name(text, "problem"), name);
        }
        assert_eq!(folder_name(&"ク".repeat(500), "problem"), "ク".repeat(20));
    }
}

//! The library's stable surface, as another program would use it.

use crate::common::{Folder, JUDGE, c_main};
use judge::{Config, ErrorKind, Event, Judge, Program, TestOptions, Verdict};

fn judge_in(folder: &Folder) -> Judge {
    let mut config = Config::in_home(folder.home());
    // A test binary's `main` cannot serve as the launcher.
    config.launcher = JUDGE.into();
    Judge::new(config).unwrap()
}

#[test]
fn a_program_loads_a_problem_and_follows_a_run() {
    let folder = Folder::with_case("", "YES");
    folder.write("a.c", c_main(r#"puts("yes");"#));
    let (judge, solution) = (judge_in(&folder), Program::source(folder.path("a.c")));
    let problem = judge.load(folder.root()).unwrap();
    let (mut options, mut seen) = (TestOptions::default(), Vec::new());
    let follow = |event| {
        if let Event::CaseFinished(case) = event {
            seen.push((case.name, case.verdict));
        }
    };
    assert_eq!(
        judge.test(&problem, &solution, &options, follow).unwrap().verdict,
        Verdict::WrongAnswer
    );
    assert_eq!(seen, [("1".to_owned(), Verdict::WrongAnswer)]);
    options.settings.ignore_case = Some(true);
    assert_eq!(judge.test(&problem, &solution, &options, drop).unwrap().verdict, Verdict::Accepted);
}

#[test]
fn cancelling_ends_a_run() {
    let folder = Folder::with_case("", "");
    let judge = judge_in(&folder);
    let (problem, solution) =
        (judge.load(folder.root()).unwrap(), Program::Command(vec!["true".into()]));
    let ended = judge.test(&problem, &solution, &TestOptions::default(), |_| judge.cancel());
    assert_eq!(ended.unwrap_err().kind(), ErrorKind::Interrupted);
}

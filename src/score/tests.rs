use super::*;
use crate::model::{Passing, Total};
use Verdict::*;
use proptest::prelude::*;

const ONE: CaseScoring = CaseScoring::Usually { accepted: 1.0, rejected: 0.0 };

fn group(name: &str, cases: &[&str]) -> Group {
    let members = cases.iter().map(|case| Member::Case(case.to_string(), ONE)).collect();
    Group { name: name.into(), members, ..Group::default() }
}

fn around(groups: Vec<Group>) -> Group {
    Group { members: groups.into_iter().map(Member::Group).collect(), ..group("all", &[]) }
}

fn graded(root: &Group, verdicts: &[(&str, Verdict)]) -> Vec<Grade> {
    let case = |&(name, verdict)| CaseResult::unrun(name, verdict, None);
    let cases: Vec<_> = verdicts.iter().map(case).collect();
    let rows = of_groups(root, &cases, &mut |_, _, _| Err("no grader".into()));
    rows.iter().map(|row| (row.verdict, row.score)).collect()
}

#[test]
fn marks_scale_or_replace_a_cases_points() {
    let ten = CaseScoring::UpTo { max_score: 10.0, full_points: 10.0 };
    assert_eq!(of_case(ten, Accepted, None), Ok((Accepted, 10.0)));
    assert_eq!(of_case(ten, Accepted, Some(CheckerScore::Share(0.5))), Ok((Accepted, 5.0)));
    assert_eq!(of_case(ten, Partial, Some(CheckerScore::Points(4.0))), Ok((Partial, 4.0)));
    assert_eq!(of_case(ten, Partial, Some(CheckerScore::Points(10.0))), Ok((Accepted, 10.0)));
    assert_eq!(of_case(ten, TimeLimit, None), Ok((TimeLimit, 0.0)));
    assert_eq!(of_case(ONE, Accepted, Some(CheckerScore::Points(-3.0))), Ok((Accepted, -3.0)));
}

#[test]
fn forbidden_marks_are_faults() {
    let ten = CaseScoring::UpTo { max_score: 10.0, full_points: 10.0 };
    let five = Some(CheckerScore::Points(5.0));
    assert!(of_case(ten, Accepted, Some(CheckerScore::Points(11.0))).is_err());
    assert!(of_case(ten, WrongAnswer, five).is_err());
    assert!(of_case(CaseScoring::PassFail, Accepted, five).is_err());
    assert!(of_case(CaseScoring::Unbounded, Accepted, None).is_err());
    assert!(of_case(CaseScoring::Unbounded, Accepted, Some(CheckerScore::Share(1.0))).is_err());
    assert_eq!(of_case(CaseScoring::Nothing, Accepted, five), Ok((Accepted, 0.0)));
}

#[test]
fn verdict_rules_pick_the_first_or_the_gravest() {
    let results = [("a", WrongAnswer), ("b", RuntimeError), ("c", Accepted)];
    let under = |passing| graded(&Group { passing, ..group("g", &["a", "b", "c"]) }, &results)[0];
    assert_eq!(under(Passing::default()), (WrongAnswer, 1.0));
    assert_eq!(under(Passing { is_by_worst: true, ..Passing::default() }), (RuntimeError, 1.0));
    assert_eq!(under(Passing { if_any_passes: true, ..Passing::default() }), (Accepted, 1.0));
}

#[test]
fn requirements_pass_on() {
    let needing =
        |name, case, other: &str| Group { requires: vec![other.into()], ..group(name, case) };
    let root =
        around(vec![group("1", &["a"]), needing("2", &["b"], "1"), needing("3", &["c"], "2")]);
    let rows = graded(&root, &[("a", WrongAnswer), ("b", Accepted), ("c", Accepted)]);
    assert_eq!(rows[2..], [(Skipped, 0.0), (Skipped, 0.0)]);
    let circle = around(vec![needing("1", &["a"], "2"), needing("2", &["b"], "1")]);
    assert!(circle.validate().unwrap_err().contains("circle"));
}

#[test]
fn shares_add_up_to_the_whole() {
    let share = CaseScoring::UpTo { max_score: 100.0 / 7.0, full_points: 1.0 };
    let names = ["a", "b", "c", "d", "e", "f", "g"];
    let members = names.map(|name| Member::Case(name.into(), share)).into();
    let root =
        Group { members, max_score: Some(100.0), range: Some((0.0, 100.0)), ..Group::default() };
    assert_eq!(graded(&root, &names.map(|name| (name, Accepted))), [(Accepted, 100.0)]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn skipping_moot_cases_never_changes_the_score(
        fails in any::<[bool; 6]>(),
        rules in any::<[[bool; 5]; 4]>(),
    ) {
        let names = ["a", "b", "c", "d", "e", "f"];
        let ruled = |group: Group, [stops, any, least, strict, _]: [bool; 5]| Group {
            stops_on_reject: stops,
            passing: Passing { if_any_passes: any, ..Passing::default() },
            total: if least { Total::Min } else { Total::Sum },
            must_pass_to_score: strict,
            ..group
        };
        let inner = |index: usize| {
            let plain = group(&index.to_string(), &names[index * 2..(index * 2 + 3).min(6)]);
            let requires = (index > 0 && rules[index][4]).then(|| (index - 1).to_string());
            ruled(Group { requires: requires.into_iter().collect(), ..plain }, rules[index])
        };
        let root = ruled(around((0..3).map(inner).collect()), rules[3]);
        let verdict = |fails| if fails { WrongAnswer } else { Accepted };
        let all: Vec<_> = names.into_iter().zip(fails.map(verdict)).collect();
let mut skip_tracker = SkipTracker::new(&root);
let mut some = Vec::new();
        for &(name, verdict) in &all {
            let verdict = if skip_tracker.can_skip(name) { Skipped } else { verdict };
            if verdict == WrongAnswer {
                skip_tracker.note_failure(name);
            }
            some.push((name, verdict));
        }
        prop_assert_eq!(graded(&root, &some)[0].1, graded(&root, &all)[0].1);
    }
}

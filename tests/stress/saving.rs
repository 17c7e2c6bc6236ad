use crate::*;

#[test]
fn the_saved_case_fails_the_solution_and_passes_the_reference() {
    let folder = with_bug(PAIRS);
    assert_eq!(failure(&folder, "a.c", 1)["path"], "tests/stress-1.in");
    folder.expect("a.c --case stress-1", "WA");
    folder.expect("brute.c", "AC");
}

#[test]
fn nothing_is_overwritten() {
    let folder = with_bug(PAIRS);
    folder.write("tests/stress-1.in", "1\n5\n").write("tests/stress-2.out", "mine");
    assert_eq!(failure(&folder, "a.c", 1)["path"], "tests/stress-3.in");
    assert_eq!(failure(&folder, "a.c", 1)["path"], "tests/stress-4.in");
    assert_eq!(
        [folder.read("tests/stress-1.in"), folder.read("tests/stress-2.out")],
        ["1\n5\n", "mine"]
    );
}

#[test]
fn it_goes_where_judge_test_will_find_it() {
    let layouts = [
        ("tests/sample/1.in", "tests/sample/1.out", "tests/secret/stress-1.in"),
        ("test/sample-1.in", "test/sample-1.out", "test/stress-1.in"),
        ("in/1.txt", "out/1.txt", "in/stress-1.in"),
        ("a1.in", "a1.ans", "a-stress-1.in"),
    ];
    let folder = with_bug(PAIRS);
    for (input, answer, saved) in layouts {
        folder.write(input, "1\n5\n").write(answer, "5\n").expect("a.c", "AC");
        assert_eq!(failure(&folder, "a.c", 1)["path"], saved);
        folder.expect("a.c", "WA");
        for name in ["tests", "test", "in", "out"] {
            let _ = std::fs::remove_dir_all(folder.path(name));
        }
    }
}

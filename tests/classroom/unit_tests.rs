//! The steps `pytest` and `junit`.

use crate::common::{Folder, skip};
use crate::{has_module, marks, needs};
use serde_json::Value;

const PYTEST: &str = "
import pytest
from stats import mean

def test_mean(numbers):
    assert mean(numbers) == 3, 'the mean of 1, 2 and 6'

@pytest.mark.parametrize('n', [5, 7])
def test_one(n):
    assert mean([n]) == n

@pytest.mark.skip
def test_later():
    pass

class TestEmpty:
    def test_raises(self):
        with pytest.raises(ZeroDivisionError):
            mean([])
";

fn with_pytest(solution: &str) -> Folder {
    let folder = Folder::new();
    let checks = "checks:
      - {name: stats, time_limit: 0.5, points: 2, test_points: {test_one: 0.5}, steps: [pytest: tests/test_stats.py]}
      - {name: after, needs: stats, steps: [exists: stats.py]}";
    folder
        .write("p/checks.yaml", checks)
        .write("p/tests/test_stats.py", PYTEST)
        .write("work/stats.py", solution);
    folder.write(
        "p/tests/conftest.py",
        "import pytest\n@pytest.fixture\ndef numbers(): return [1, 2, 6]",
    );
    folder
}

fn check(folder: &Folder) -> Value {
    folder.judge("check p work --format json").json()
}

fn reason(sheet: &Value, index: usize) -> &str {
    sheet["checks"][index]["reason"].as_str().unwrap_or_else(|| panic!("{sheet:#}"))
}

#[test]
fn each_pytest_test_is_a_row_with_its_points_and_its_message() {
    if !has_module("pytest") {
        return;
    }
    let right = check(&with_pytest("def mean(a): return sum(a) / len(a)"));
    let names: Vec<_> =
        right["checks"].as_array().unwrap().iter().map(|check| &check["name"]).collect();
    let tests = [
        "stats: test_mean",
        "stats: test_one[5]",
        "stats: test_one[7]",
        "stats: TestEmpty::test_raises",
        "after",
    ];
    assert_eq!(names, tests);
    assert_eq!((marks(&right).as_str(), &right["score"]), ("ppppp", &6.0.into()));

    let wrong = check(&with_pytest("def mean(a): return a[len(a) // 2]"));
    assert_eq!((marks(&wrong).as_str(), &wrong["score"]), ("fppfs", &1.0.into()));
    assert_eq!(reason(&wrong, 0), "AssertionError: the mean of 1, 2 and 6");
    let broken = check(&with_pytest("def mean(a) return"));
    assert_eq!(marks(&broken), "ffffs");
    assert!(reason(&broken, 1).starts_with("SyntaxError"), "{broken:#}");
}

#[test]
fn a_student_cannot_pass_by_ending_or_steering_pytest() {
    if !has_module("pytest") {
        return;
    }
    for solution in [
        "import os\nos._exit(0)",
        "import os\ndef mean(a): os._exit(0)",
        "import pytest\ndef mean(a): pytest.skip()",
    ] {
        assert_eq!(marks(&check(&with_pytest(solution))), "ffffs", "{solution}");
    }
    let folder = with_pytest("def mean(a): return 0");
    let passes_all = "def pytest_pyfunc_call(): return True";
    folder.write("work/conftest.py", passes_all).write("work/plugin.py", passes_all);
    folder
        .write("work/pytest.ini", "[pytest]\naddopts = -p plugin")
        .write("work/pytest.py", "def main(*a, **k): pass");
    folder.write("work/test_stats.py", "def test_mean(): pass");
    std::fs::remove_file(folder.path("p/tests/conftest.py")).unwrap();
    let sheet = check(&folder);
    assert_eq!(marks(&sheet), "ffffs");
    assert_eq!(reason(&sheet, 1), "assert 0 == 5");
}

#[test]
fn an_endless_loop_costs_only_its_own_test() {
    if !has_module("pytest") {
        return;
    }
    let sheet =
        check(&with_pytest("def mean(a):\n    while a == [5]: pass\n    return sum(a) / len(a)"));
    assert_eq!(marks(&sheet), "pfpps");
    assert!(reason(&sheet, 1).contains("before the test finished"), "{sheet:#}");
}

#[test]
fn faults_in_the_teachers_tests_are_found_before_anything_runs() {
    if !has_module("pytest") {
        return;
    }
    let folder = with_pytest("");
    folder
        .write("p/tests/test_stats.py", "def test_other(): pass")
        .judge("check p work")
        .exits(2)
        .says("the tests are: test_other");
    folder
        .write("p/tests/test_stats.py", "def (")
        .judge("check p work")
        .exits(2)
        .says("cannot list the tests");
    folder.write("p/tests/test_stats.py", "").judge("check p work").exits(2).says("finds no tests");
}

fn assert_junit_works(jar: &str, tests: &str) {
    needs!("javac");
    if !std::path::Path::new("/usr/share/java").join(jar).exists() {
        return skip(&format!("{jar} is not installed"));
    }
    let folder = Folder::new();
    folder
        .write("p/checks.yaml", "checks: [{name: it, steps: [junit: HalfTest.java]}]")
        .write("p/HalfTest.java", tests);
    let with =
        |body: &str| {
            check(folder.write(
                "work/Half.java",
                format!("class Half {{ static int of(int n) {{ {body} }} }}"),
            ))
        };
    assert_eq!(marks(&with("return n / 2;")), "ppp");
    let wrong = with("if (n == 0) System.exit(0); return n == 4 ? 3 : n / 2;");
    assert_eq!(marks(&wrong), "ffp");
    assert!(
        reason(&wrong, 0).contains("half of 4") && reason(&wrong, 0).contains("<3>"),
        "{wrong:#}"
    );
    assert_eq!(reason(&with("return n"), 2), "Half.java does not compile");
}

#[test]
fn each_junit_4_test_is_a_row() {
    assert_junit_works(
        "junit4.jar",
        r#"import org.junit.*;
        public class HalfTest {
            @Test public void four() { Assert.assertEquals("half of 4", 2, Half.of(4)); }
            @Test public void zero() { Assert.assertEquals(0, Half.of(0)); }
            @Test public void odd() { Assert.assertEquals(3, Half.of(7)); }
        }"#,
    );
}

#[test]
fn each_junit_5_test_is_a_row() {
    assert_junit_works(
        "junit-platform-launcher.jar",
        r#"import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.*;
        import org.junit.jupiter.params.provider.*;
        class HalfTest {
            @ParameterizedTest @ValueSource(ints = {2, 4, 6})
            void even(int n) { Assertions.assertEquals(n / 2, Half.of(n), "half of " + n); }
            @Test void zero() { Assertions.assertEquals(0, Half.of(0)); }
            @Nested class Odd { @Test void seven() { Assertions.assertEquals(3, Half.of(7)); } }
        }"#,
    );
}

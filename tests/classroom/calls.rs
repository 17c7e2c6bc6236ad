//! The step `call`, and the keys that a check may have for itself.

use crate::common::{Folder, c_main};
use crate::{assert_fails, marks, needs, needs_isolation};
use serde_json::Value;

/// A check for each list of steps.
fn check(name: &str, source: &str, steps: &[&str]) -> Value {
    let checks: String = steps
        .iter()
        .enumerate()
        .map(|(index, steps)| format!("- {{name: c{index}, steps: [{steps}]}}\n"))
        .collect();
    let folder = Folder::new();
    folder
        .write("p/checks.yaml", format!("program: {name}\nchecks:\n{checks}"))
        .write(format!("work/{name}"), source);
    folder.judge("check p work --format json").json()
}

const CALLS: [&str; 5] = [
    r#"{call: "mean([1, 2, 6])", returns: 3}"#,
    r#"{call: "mean([1, 1, 2])", returns: 1.33, within: 0.01}"#,
    r#"{call: 'twice("é\"")', returns: ["é\"", "é\""]}"#,
    r#"{call: "mean([1, 2])", returns: 1}"#,
    r#"{call: "median([1])", returns: 1}"#,
];

fn assert_calls_work(name: &str, source: &str) {
    let sheet = check(name, source, &CALLS);
    assert_eq!(marks(&sheet), "pppff", "{sheet:#}");
    assert_fails(&sheet["checks"][3], "expected mean([1, 2]) to return 1, not 1.5");
    assert_fails(&sheet["checks"][4], "median");
}

#[test]
fn python_functions_are_called() {
    needs!("python3");
    let functions = "def mean(a): return sum(a) / len(a)\ndef twice(s): return s, s\n";
    assert_calls_work("stats.py", &format!("{functions}print(mean([int(input())]))"));
    let steps = [
        "{call: f(), returns: 1}",
        "{call: g(), returns: null}",
        "{call: h(), returns: '1180591620717411303424'}",
    ];
    let sheet = check(
        "a.py",
        "import os\ndef f(): print(1)\ndef g(): os._exit(0)\ndef h(): return 2 ** 70",
        &steps,
    );
    assert_eq!(marks(&sheet), "ffp");
    assert!(sheet["checks"][0]["hint"].as_str().unwrap().contains("return that instead"));
}

#[test]
fn cpp_functions_are_called() {
    needs!("g++");
    let functions = "#include <string>\n#include <vector>\nusing namespace std;\n#define int long long\n\
        double mean(vector<int> &a) { double s = 0; for (int x : a) s += x; return s / a.size(); }\n\
        vector<string> twice(string s) { return {s, s}; }\nsigned main() {}";
    assert_calls_work("stats.cpp", functions);
}

#[test]
fn java_methods_are_called() {
    needs!("javac");
    let functions = "import java.util.*;\npublic class Stats {\n\
        private static double mean(int[] a) { return Arrays.stream(a).average().getAsDouble(); }\n\
        List<String> twice(String s) { return List.of(s, s); }\n\
        public static void main(String[] a) {} }";
    assert_calls_work("Stats.java", functions);
}

#[test]
fn c_functions_are_called_with_or_without_main() {
    let functions = "static float mean(const double *a, int n) { return (a[0] + a[n - 1]) / 2; }\n\
        const char *word(int n) { return n ? \"a\\n\" : 0; }\nint crash(int *p) { return *p; }\n";
    let steps = [
        r#"build, {call: "mean([1, 2], 2)", returns: 1.5}"#,
        r#"{call: word(1), returns: "a\n"}, {call: word(0), returns: null}"#,
        "{call: crash(0), returns: 0}",
        r#"{call: 'word("x")', returns: 0}"#,
    ];
    for main in ["", "int main(void) { return 1; }"] {
        let sheet = check("a.c", &format!("{functions}{main}"), &steps);
        assert_eq!(marks(&sheet), "ppff", "{sheet:#}");
        assert_fails(&sheet["checks"][2], "crash(0) did not return: the program was killed by");
        assert_fails(&sheet["checks"][3], "cannot be called");
    }
    assert_fails(
        &check("a.c", "int f(void) { return 1 }", &["{call: f(), returns: 1}"])["checks"][0],
        "a.c does not compile",
    );
}

#[test]
fn a_check_has_its_own_limit_comparison_and_prerequisites() {
    let folder = Folder::new();
    folder
        .write("work/a.c", c_main(r#"while (argc > 1 && clock() < 300000) {} puts("Yes 1.01");"#));
    folder.write("p/checks.yaml", "checks:
      - {name: built, steps: [build]}
      - {name: made, steps: [setup: touch made]}
      - {name: both, needs: [made, built], steps: [exists: made, run]}
      - {name: loose, needs: built, ignore_case: true, tolerance: 0.1, steps: [run, expect: YES 1.0]}
      - {name: strict, needs: built, steps: [run, expect: YES 1.0]}
      - {name: quick, needs: built, time_limit: 0.1, steps: [run: slow]}
      - {name: patient, needs: built, steps: [run: slow]}
      - {name: unmet, needs: [built, strict], steps: [run]}");
    let sheet = folder.judge("check p work --format json").json();
    assert_eq!(marks(&sheet), "ppppffps", "{sheet:#}");
    assert_eq!(sheet["checks"][2]["also_needs"][0], "built");
}

#[test]
fn style_is_a_check_that_the_students_own_settings_do_not_change() {
    needs!("clang-format");
    let source = "#include <cs50.h>\n\nint main(void)\n{\n    int a = 1;\n    int b = 2;\n  return a - b;\n}\n";
    let sheet = check("a.c", source, &["style", "style: 0.8"]);
    assert_eq!(marks(&sheet), "fp");
    assert_fails(&sheet["checks"][0], "a.c scores 0.85 in CS50's style, where 1.00 is needed");
}

#[test]
fn a_shell_step_has_a_terminal_and_can_open_another() {
    needs!("python3");
    needs_isolation!();
    let opens = "import os, pty\nnear, far = pty.openpty()\nos.write(far, b'own')\nprint(os.read(near, 9))\n\
        print(len([name for name in os.listdir('/dev/pts') if name.isdigit()]), 'terminal')";
    let steps = [
        "shell: python3 a.py, contains: own, contains: 1 terminal",
        "shell: 'read word < /dev/tty; echo $word$word', send: ab, expect: abab",
        "shell: '(sleep 0.2; echo late) | cat', expect: late",
    ];
    let sheet = check("a.py", opens, &steps);
    assert_eq!(marks(&sheet), "ppp", "{sheet:#}");
}

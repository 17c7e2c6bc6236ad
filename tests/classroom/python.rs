//! check50's Python checks, and its slugs.

use crate::common::{Folder, Ran, c_main};
use crate::{has_module, marks, needs, needs_isolation};
use serde_json::Value;

const ASK: &str = r#"#include <stdio.h>
int main(void) {
    int n;
    do {
        printf("N: ");
        if (scanf("%d", &n) != 1) return 3;
    } while (n < 0);
    printf("%d\n", n * n);
}"#;

fn oracle_folder() -> Folder {
    let folder = Folder::new();
    folder
        .write("p/.cs50.yml", "check50: true\n")
        .write("p/__init__.py", include_str!("python_checks.py"))
        .write("p/fixtures/word.txt", "word")
        .write("shared/.cs50.yml", "check50: true\n")
        .write(
            "shared/__init__.py",
            "import check50\n@check50.check()\ndef passes_when_imported():\n  'one'",
        )
        .write("work/ask.c", ASK)
        .write("work/double.py", "def times(n): return 2 * n")
        .write("work/triple.py", "def times(n): return 3 * n")
        .write("work/broken.py", "def (");
    folder
}

/// What the two tools must agree on.
fn essentials(report: &Value) -> Vec<Value> {
    let results = report["results"].as_array().unwrap_or_else(|| panic!("{report:#}"));
    let fields = ["name", "description", "passed", "dependency", "data"];
    results
        .iter()
        .map(|result| fields.iter().map(|field| result[field].clone()).collect())
        .collect()
}

/// A problem in `p`, whose checks are the bodies of functions. Each is independent of the others.
fn with_checks(bodies: &[&str]) -> Folder {
    let mut source =
        "import check50, check50.c, check50.py, os\nfrom check50 import run\n".to_owned();
    for (index, body) in bodies.iter().enumerate() {
        source += &format!("@check50.check()\ndef check_{index}():\n    {body}\n");
    }
    let folder = Folder::new();
    folder
        .write("p/.cs50.yml", "check50: true")
        .write("p/__init__.py", source)
        .write("work/a.txt", "");
    folder
}

#[test]
fn each_check_gets_the_result_that_its_name_gives() {
    needs!("python3");
    let report = oracle_folder().judge("check p work --format check50").exits(2).json();
    let results = report["results"].as_array().unwrap();
    assert_eq!(results.len(), include_str!("python_checks.py").matches("\ndef ").count() + 1);
    for result in results {
        let expected = match result["name"].as_str().unwrap().split('_').next().unwrap() {
            "passes" => Value::Bool(true),
            "fails" => Value::Bool(false),
            _ => Value::Null,
        };
        assert_eq!(result["passed"], expected, "{result:#}");
    }
}

#[test]
fn check50_itself_agrees() {
    needs!("python3", "check50", "clang");
    let folder = oracle_folder();
    let mut check50 = folder.command_of("check50");
    check50.current_dir(folder.path("work")).args(["--dev", "../p", "-o", "json"]);
    let theirs = essentials(&Ran::of(check50).json());
    let ours = essentials(&folder.judge("check p work --format check50").json());
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.iter().zip(&theirs) {
        assert_eq!(ours, theirs);
    }
}

#[test]
fn a_failure_has_its_transcript_its_diff_and_its_hint() {
    needs!("python3");
    let folder = with_checks(&[
        "raise check50.Mismatch('a\\nb\\n', run('sh ask.sh').stdin('7').stdout(), help='count again')",
    ]);
    folder.write("work/ask.sh", "printf 'N: '; read n; echo a; echo $n");
    insta::assert_snapshot!(folder.judge("check p work --sandbox off").exits(1).stdout);
}

#[test]
fn a_hidden_failure_is_shown_to_the_teacher_alone() {
    needs!("python3");
    needs_isolation!();
    let folder =
        with_checks(&["check50.hidden('it is wrong')(lambda: run('echo 41').stdout('secret'))()"]);
    let student = folder.judge("check p work --format json");
    assert!(!student.says("it is wrong").stdout.contains("secret"));
    folder
        .write("class/a/a.txt", "")
        .judge("grade p class --format json --feedback pages")
        .says("secret");
    let page = folder.read("pages/a.html");
    assert!(
        page.contains("it is wrong") && !page.contains("secret") && !page.contains("echo"),
        "{page}"
    );
}

#[test]
fn a_students_program_cannot_read_the_checks_or_lead_the_checks_to_the_answers() {
    needs!("python3");
    needs_isolation!();
    let folder = with_checks(&[
        "run(f'cat {check50.internal.check_dir}/answer.txt').stdout('secret')",
        "run(f'cat {check50.internal.check_dir}/__init__.py').stdout('import')",
        "run(f'ln -s {check50.internal.check_dir}/answer.txt out').exit(0); check50.exists('out')",
        "run(f'cp {check50.internal.check_dir}/answer.txt .; ls').stdout('a.txt\\n$')",
    ]);
    folder.write("p/answer.txt", "secret");
    assert_eq!(marks(&folder.judge("check p work --format json").json()), "fffp");
}

#[test]
fn the_checks_cannot_reach_the_users_files_or_the_class() {
    needs!("python3");
    needs_isolation!();
    let attempts = [
        "open(check50.internal.check_dir / '../own.txt')",
        "open(check50.internal.check_dir / 'class/b/a.txt')",
    ];
    let folder = with_checks(&attempts);
    folder.write("own.txt", "").write("p/class/a/a.txt", "").write("p/class/b/a.txt", "");
    let ran = folder.judge("grade p p/class --format json");
    assert_eq!(marks(&ran.exits(2).says("PermissionError").json()["students"][0]), "ee");
}

#[test]
fn imported_code_that_ends_or_hangs_the_check_fails_only_that_check() {
    needs!("python3");
    let folder = with_checks(&[
        "check50.py.import_('quits.py')",
        "check50.py.import_('raises.py').f()",
        "pass",
    ]);
    folder
        .write("work/quits.py", "import os\nos._exit(0)")
        .write("work/raises.py", "def f(): return 1 / 0");
    let ran = folder.judge("check p work -j 1 --format json");
    assert_eq!(marks(&ran.says("your code raised ZeroDivisionError").json()), "ffp");
}

#[test]
fn a_missing_package_or_command_is_an_error_that_says_what_to_install() {
    needs!("python3");
    let folder = with_checks(&[
        "run('python3 -S a.py').exit(1)",
        "run('no-such-tool --flag 2>/dev/null').exit(0)",
        "run('python3 misspelt.py').exit(0)",
        "run('sh misspelt.sh').exit(0)",
    ]);
    folder
        .write("work/a.py", "import PIL")
        .write("work/misspelt.py", "import maths")
        .write("work/misspelt.sh", "ecko");
    let ran = folder.judge("check p work --format json");
    assert_eq!(
        marks(&ran.exits(2).says("pip install pillow").says("`no-such-tool`").json()),
        "eeff"
    );
    folder
        .write("p/__init__.py", "import no_such_package")
        .judge("check p work")
        .exits(2)
        .says("pip install no_such_package");
    folder
        .write("p/__init__.py", "\n1 / 0")
        .judge("check p work")
        .exits(2)
        .says("__init__.py, line 2");
}

#[test]
fn a_file_of_checks_may_have_any_name_and_be_saved_on_windows() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("p/.cs50.yaml", "\u{feff}check50:\r\n  checks: own.py\r\n");
    folder
        .write("p/own.py", "\u{feff}import check50\r\n@check50.check()\r\ndef a():\r\n  'é'\r\n")
        .write("work/a", "");
    folder.judge("check p work").exits(0).says(":) é");
    std::fs::remove_file(folder.path("p/own.py")).unwrap();
    folder.judge("check p work").exits(2).says("own.py: No such file");
}

#[test]
fn valgrind_finds_a_leak_and_names_its_line() {
    needs!("python3", "valgrind");
    let body = |name| {
        format!(
            "check50.c.compile('{name}.c', cc='gcc'); check50.c.valgrind('./{name}').exit(0, timeout=30)"
        )
    };
    let folder = with_checks(&[&body("leaks"), &body("tidy")]);
    folder
        .write("work/leaks.c", "#include <stdlib.h>\nint main(void) {\n    return !malloc(7);\n}")
        .write("work/tidy.c", "int main(void) {}");
    let ran = folder.judge("check p work --format json");
    assert_eq!(marks(&ran.says("7 bytes in 1 blocks").says("(leaks.c, line 3)").json()), "fp");
}

#[test]
fn the_cs50_library_is_linked() {
    needs!("python3");
    let folder = with_checks(&[
        "check50.c.compile('a.c', lcs50=True); run('./a').stdin('x').reject().stdin('2').stdout(4)",
    ]);
    folder.write(
        "work/a.c",
        format!("#include <cs50.h>\n{}", c_main(r#"printf("%d", 2 * get_int("N: "));"#)),
    );
    folder.judge("check p work").exits(0);
}

#[test]
fn a_flask_application_is_checked_through_its_routes() {
    needs!("python3");
    if !has_module("flask") || !has_module("bs4") {
        return;
    }
    let folder = with_checks(&[
        "import check50.flask as f; f.app('app.py').post('/', data={'n': 'x'}, params={'q': 1}).status(200).content('x1', name='b')",
        "import check50.flask as f; f.app('app.py').post('/').content('x1', name='b')",
        "import check50.flask as f; f.app('app.py').get('/').status(200)",
    ]);
    folder
        .write("work/helper.py", "TAG = 'b'")
        .write("work/templates/page.html", "<{{ tag }}>{{ text }}</{{ tag }}>");
    folder.write("work/app.py", "from flask import *\nimport helper\napp = Flask(__name__)\n@app.post('/')\n\
        def page(): return render_template('page.html', tag=helper.TAG, text=request.form.get('n', '') + request.args.get('q', ''))");
    assert_eq!(
        marks(&folder.judge("check p work --format json").says("but got 405").json()),
        "pff"
    );
}

#[test]
fn a_slug_is_fetched_kept_and_brought_up_to_date() {
    needs!("python3", "git");
    let folder = Folder::new();
    let checks = |word: &str| {
        format!("import check50\n@check50.check()\ndef a():\n  '{word}'\n  check50.include('data')")
    };
    folder
        .write("hub/school/labs/week/one/.cs50.yml", "check50: true")
        .write("hub/school/labs/data", "")
        .write("work/a", "");
    std::os::unix::fs::symlink("../../data", folder.path("hub/school/labs/week/one/data")).unwrap();
    let commit = |word: &str| {
        folder.write("hub/school/labs/week/one/__init__.py", checks(word));
        let mut shell = folder.command_of("sh");
        shell.current_dir(folder.path("hub/school/labs")).arg("-c");
        shell.arg("git init -q -b 2030/x && git add . && git -c user.name=a -c user.email=a@example.org commit -qm a");
        Ran::of(shell).exits(0);
    };
    let check = |arguments: &str| {
        let mut command = folder.command(&format!("check {arguments}"));
        command.env("GIT_CONFIG_COUNT", "1").env("GIT_CONFIG_VALUE_0", "https://github.com/");
        command.env(
            "GIT_CONFIG_KEY_0",
            format!("url.file://{}/.insteadOf", folder.path("hub").display()),
        );
        Ran::of(command)
    };
    commit("first");
    let slug = "school/labs/2030/x/week/one work";
    check(&format!("{slug} --offline")).exits(2).says("not been fetched");
    check(slug).exits(0).says(":) first").says("from school/labs/2030/x/week/one");
    commit("second");
    check(&format!("{slug} --offline")).exits(0).says(":) first");
    check(slug).exits(0).says(":) second");
    check("school/labs/2030/x/week/two work").exits(2).says("has no folder week/two");
    check("school/labs/2031/x/week/one work").exits(2).says("has no branch");
    std::fs::remove_dir_all(folder.path("hub")).unwrap();
    check(slug).exits(0).says(":) second").says("as last fetched");
}

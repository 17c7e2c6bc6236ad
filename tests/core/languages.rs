//! Each language, isolated: local modules, threads, child processes, deep stacks and memory limits.

use crate::common::{Folder, c_main};
use crate::needs;

/// `module` defines the 3 that `main` must print, and editing it must be seen.
#[track_caller]
fn works_with_module(main: (&str, &str), module: (&str, &str), flags: &str) -> Folder {
    let folder = Folder::with_case("1 2\n", "3\n");
    let arguments = format!("{} -t 20 {flags}", main.0);
    folder.write(main.0, main.1).write(module.0, module.1).expect(&arguments, "AC");
    folder.write(module.0, module.1.replace('3', "4")).expect(&arguments, "WA");
    folder
}

#[test]
fn rust() {
    let main = r#"mod lib { pub mod value; }
        fn main() {
            assert!(std::process::Command::new("true").status().unwrap().success());
            let worker = std::thread::Builder::new().stack_size(256 << 20).spawn(|| println!("{}", lib::value::VALUE));
            worker.unwrap().join().unwrap();
        }"#;
    works_with_module(("my.solution.rs", main), ("lib/value.rs", "pub const VALUE: u8 = 3;"), "");
}

#[test]
fn c_with_sanitizers() {
    let folder = Folder::with_case("", "3");
    folder.write("a.c", c_main(r#"malloc(9); puts("3");"#)).expect("a.c --debug -m 256", "AC");
    folder.write("a.c", c_main(r#"volatile char *p = malloc(9); p[8 + argc] = 1; puts("3");"#));
    folder.judge("test a.c --debug").exits(1).says("a.c:");
}

#[test]
fn cpp() {
    needs!("g++");
    let main = "#include <cstdio>\n#include <thread>\n#include \"value.hpp\"\nint main() { std::thread([] { std::printf(\"%d\", value); }).join(); }";
    let folder = works_with_module(("a.cpp", main), ("value.hpp", "int value = 3;"), "");
    folder
        .write("b.cc", "int main() { return *new volatile char[1ul << 50]; }")
        .expect("b.cc", "MLE");
}

fn python_like(flags: &str) {
    let main = "import multiprocessing, subprocess, tempfile, threading\nfrom lib.value import get\n\
        subprocess.run(['true'], check=True)\ntempfile.TemporaryFile().write(b'x')\n\
        with multiprocessing.Pool(2) as pool:\n    value = pool.apply(get)\n\
        threading.Thread(target=print, args=[value]).start()\n";
    let folder = works_with_module(("a.py", main), ("lib/value.py", "def get(): return 3"), flags);
    assert!(!folder.path("lib/__pycache__").exists());
    let message = folder.write("b.py", "print(3").expect(&format!("b.py {flags}"), "CE");
    assert!(message.contains("SyntaxError") && message.contains("\"b.py\""), "{message}");
    folder.write("c.py", "x = b'x' * (1 << 50)").expect(&format!("c.py {flags}"), "MLE");
}

#[test]
fn python() {
    needs!("python3");
    python_like("");
}

#[test]
fn pypy() {
    needs!("pypy3");
    python_like("--lang pypy");
}

#[test]
fn java_under_any_class_name_or_package() {
    needs!("javac");
    let class = r#"// public class Wrong
        public final class Main {
            static int dive(int n) { return n == 0 ? Value.get() : dive(n - 1) * 1; }
            public static void main(String[] words) throws Exception {
                new ProcessBuilder("true").start().waitFor();
                System.out.println(dive(500000));
            }
        }"#;
    let value = "class Value { static int get() { return 3; } }";
    let folder = works_with_module(("a.java", class), ("Value.java", value), "-m 256");
    for place in ["flat", "src/my/pack"] {
        folder.write(format!("{place}/b.java"), format!("\u{FEFF}package my.pack;\r\n{class}"));
        folder.write(format!("{place}/Value.java"), format!("package my.pack; {value}"));
        folder.expect(&format!("{place}/b.java -t 20"), "AC");
    }
    folder.write(
        "c.java",
        "class C { public static void main(String[] a) { long[] x = new long[1 << 28]; } }",
    );
    folder.expect("c.java -m 256 -t 20", "MLE");
    assert!(
        folder.write("d.java", "class D { int }").expect("d.java", "CE").starts_with("d.java:1")
    );
}

#[test]
fn javascript() {
    needs!("node");
    let main = "require('fs').readFileSync('/dev/stdin'); require('child_process').execSync('true');\n\
        const dive = n => n ? dive(n - 1) + 0 : require('./value'); console.log(dive(200000));";
    let folder = works_with_module(("a.js", main), ("value.js", "module.exports = 3;"), "-m 256");
    folder.write("b.mjs", "import fs from 'fs'; console.log(3);").expect("b.mjs", "AC");
    folder.write("c.js", "console.log(3").expect("c.js", "CE");
    folder
        .write("d.js", "for (const all = [];;) all.push(new Array(1e6).fill(1));")
        .expect("d.js -m 128 -t 20", "MLE");
}

#[test]
fn go() {
    needs!("go");
    let main = "package main\nimport (\"fmt\"; \"os/exec\")\nfunc main() {\n\
        if exec.Command(\"true\").Run() != nil { return }\n\
        done := make(chan int); go func() { done <- value }(); fmt.Println(<-done) }";
    let folder =
        works_with_module(("a.go", main), ("value.go", "package main\nconst value = 3"), "-m 64");
    folder
        .write("go.mod", "module local\ngo 1.16\n")
        .write("lib/lib.go", "package lib\nconst Value = 3");
    folder.write(
        "b.go",
        "package main\nimport (\"fmt\"; \"local/lib\")\nfunc main() { fmt.Println(lib.Value) }",
    );
    folder.expect("b.go", "AC");
}

#[test]
fn a_command_runs_local_scripts_and_programs() {
    let folder = Folder::with_case("1 2\n", "3\n");
    folder.write("bin/add.sh", "read a b; echo $((a + b))").expect("-c 'sh bin/add.sh'", "AC");
    folder.expect("-c \"sh -c 'cat | sh ./bin/add.sh'\"", "AC");
    // There is no shell unless one is asked for.
    folder.expect("-c 'echo $((1 + 2))'", "WA");
}

#[test]
fn doctor_tries_each_language() {
    let folder = Folder::new();
    folder.write(
        "judge.toml",
        "[languages.absent]\nrun = 'no-such-tool {source}'\ninstall = 'the absent one'",
    );
    let report = folder.judge("doctor --format json").exits(0).json();
    let state = |name: &str| {
        report["languages"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["language"] == name)
            .unwrap()["state"]
            .clone()
    };
    assert_eq!([state("c"), state("rust"), state("absent")], ["ok", "ok", "missing"]);
}

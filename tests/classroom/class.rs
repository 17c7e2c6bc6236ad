//! A small problem, and classes for it.

use crate::common::{Folder, c_main};
use serde_json::Value;
use std::io::{Cursor, Write};

const CHECKS: &str = "
program: twice.c
checks:
  - {name: exists, points: 0, steps: [exists]}
  - {name: compiles, needs: exists, steps: [build]}
  - {name: doubles 2, needs: compiles, points: 2, steps: [run, send: 2, expect: 4]}
  - {name: doubles 3, needs: doubles 2, points: 4, hidden: true, steps: [run, send: 3, expect: 6]}
";

/// A folder with the problem in `p`.
pub fn course() -> Folder {
    let folder = Folder::new();
    folder.write("p/checks.yaml", CHECKS).write("p/problem.toml", "time_limit = 0.3\n");
    folder
}

/// Reads `n`, and goes on with `body`.
pub fn program(body: &str) -> String {
    c_main(&format!(r#"int n; scanf("%d", &n); {body}"#))
}

pub fn right() -> String {
    program(r#"printf("%d\n", 2 * n);"#)
}

/// Right only for 2.
pub fn squaring() -> String {
    program(r#"printf("%d\n", n * n);"#)
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Each student's name, score and reason.
pub fn rows(book: &Value) -> Vec<(&str, f64, &str)> {
    fn row(sheet: &Value) -> (&str, f64, &str) {
        let text = |key: &str| sheet[key].as_str().unwrap_or_default();
        (text("student"), sheet["score"].as_f64().unwrap_or(f64::NAN), text("reason"))
    }
    book["students"].as_array().unwrap().iter().map(row).collect()
}

/// Returns from the test unless this system can isolate programs, as grading requires.
#[macro_export]
macro_rules! needs_isolation {
    () => {
        let probe = $crate::common::Folder::with_case("", "");
        if probe.test("-c true")["isolation"].as_array().unwrap().len() < 3 {
            return $crate::common::skip("this system cannot isolate programs");
        }
    };
}

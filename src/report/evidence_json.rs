//! What `--evidence` adds to a run's JSON, for editors that show a case themselves.

use crate::exec::Blob;
use crate::model::{Evidence, Run};
use serde_json::{Map, Value};
use std::path::Path;

/// How much of each text the JSON holds.
const MAX_TEXT_BYTES: u64 = 16 << 10;

/// Adds to `document`, which is `run` as JSON.
pub fn add(document: &mut Value, run: &Run) {
    document["warnings"] = run.warnings.clone().into();
    let cases = document["cases"].as_array_mut().into_iter().flatten();
    for (fields, case) in cases.filter_map(Value::as_object_mut).zip(&run.cases) {
        let evidence = case.evidence.as_deref();
        let blank = Evidence::default();
        let found = evidence.unwrap_or(&blank);
        for (name, path) in [
            ("input", &found.input_path),
            ("answer", &found.answer_path),
            ("output", &found.output_path),
            ("stderr", &found.stderr_path),
            ("dialogue", &found.dialogue_path),
        ] {
            add_text(fields, name, path.as_deref());
            // A case that was skipped, or that a contest hides, has no texts at all.
            if evidence.is_none() {
                fields[name] = Value::Null;
            }
        }
    }
}

fn add_text(fields: &mut Map<String, Value>, name: &str, path: Option<&Path>) {
    let whole = path.and_then(|path| Blob::open(path).ok()).unwrap_or_default();
    let start = whole.head(MAX_TEXT_BYTES).unwrap_or_default();
    let full_path = path.and_then(|path| std::path::absolute(path).ok());
    fields.insert(name.into(), String::from_utf8_lossy(&start).into());
    fields.insert(format!("{name}_path"), full_path.map(|path| path.display().to_string()).into());
    fields.insert(format!("{name}_truncated"), (whole.size() > MAX_TEXT_BYTES).into());
}

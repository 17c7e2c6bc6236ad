//! The data files that a source opens by name, as USACO's and many olympiads' solutions do.

use crate::model::{Program, Run, Settings};
use crate::text::pasteable_line;
use regex::bytes::Regex;

#[derive(Debug, Default, PartialEq)]
pub struct NamedFiles {
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
}

impl NamedFiles {
    pub fn of(program: &Program) -> Self {
        let source = program.path().and_then(|path| std::fs::read(path).ok());
        Self::in_source(&source.unwrap_or_default())
    }

    fn in_source(source: &[u8]) -> Self {
        let pattern = |text| Regex::new(text).expect("the pattern is fixed");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let whole = pattern(r#"["']([\w-][\w.-]*\.(?i:in|inp|out|txt|dat|ans))["']"#);
        let mut names: Vec<String> =
            whole.captures_iter(source).map(|found| text(&found[1])).collect();
        // Templates add the extensions to a task's name: setIO("cows"), or #define TASK "cows".
        let task = pattern(r#"(?i:set_?io\s*\(|#define\s+(?:task|name|file)\w*)\s*"([\w-]+)""#);
        if let Some(task) = task.captures(source) {
            let extensions = pattern(r#""(\.(?i:in|inp|out))""#);
            let named =
                extensions.captures_iter(source).map(|found| text(&task[1]) + &text(&found[1]));
            names.extend(named);
        }
        let mut files = Self::default();
        for name in names {
            let list = if is_output(&name) { &mut files.outputs } else { &mut files.inputs };
            if !list.contains(&name) {
                list.push(name);
            }
        }
        files
    }
}

fn is_output(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_plainly_input = name.ends_with(".in") || name.ends_with(".inp");
    let has_output_word = name.split(['.', '_', '-']).any(|word| word.starts_with("out"));
    !is_plainly_input && (has_output_word || name.ends_with(".ans"))
}

/// Names the flags for a solution that failed without printing, and that opens files by name.
pub(super) fn hint(solution: &Program, settings: &Settings, run: &Run) -> Option<String> {
    let evidence = run.first_failure()?.evidence.as_ref()?;
    let has_printed = evidence.output_path.is_some() || settings.interactor.is_some();
    if has_printed || settings.input_file.is_some() || settings.output_file.is_some() {
        return None;
    }
    let files = NamedFiles::of(solution);
    let mut flags = Vec::new();
    for (flag, names) in [("--input-file", &files.inputs), ("--output-file", &files.outputs)] {
        flags.extend(names.first().into_iter().flat_map(|name| [flag, name]));
    }
    let advice = "printed nothing, and opens files by name; if the problem asks for that, add";
    (!flags.is_empty()).then(|| format!("{} {advice} {}", run.solution, pasteable_line(&flags)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_in_the_usual_templates() {
        for (source, input, output) in [
            (
                r#"freopen("scout.in","r",stdin); freopen("scout.out","w",stdout);"#,
                "scout.in",
                "scout.out",
            ),
            ("open('input.txt'); open('output.txt', 'w')", "input.txt", "output.txt"),
            (
                r#"f(s + ".in"); f(s + ".out"); int main() { setIO("cows"); }"#,
                "cows.in",
                "cows.out",
            ),
            ("#define TASK \"SUM\"\nf(TASK\".INP\"); f(TASK\".OUT\");", "SUM.INP", "SUM.OUT"),
        ] {
            let expected = NamedFiles { inputs: vec![input.into()], outputs: vec![output.into()] };
            assert_eq!(NamedFiles::in_source(source.as_bytes()), expected);
        }
        assert_eq!(
            NamedFiles::in_source(br#"f("../a.txt"); f("judge.toml")"#),
            NamedFiles::default()
        );
    }
}

//! Reads YAML, within limits.

use super::read_text;
use crate::error::{Error, Result};
use serde::de::DeserializeOwned;
use std::path::Path;

const MAX_DEPTH: usize = 32;
/// Of keys, values, lists and mappings, both as written and as aliases repeat them.
const MAX_NODES: usize = 100_000;

/// A file of at most 4 MiB. To accept an empty one, ask for an `Option`.
pub fn read_yaml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse_yaml(&read_text(path)?, path)
}

/// `text` came from `path`, which errors name.
pub fn parse_yaml<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    parse(text, path, limited())
}

/// For files written for other tools: `no` and `007` stay text, and a repeated key replaces the first.
pub fn parse_untyped_yaml(text: &str, path: &Path) -> Result<serde_json::Value> {
    let mut options = limited();
    options.strict_booleans = true;
    options.leading_zero_numbers_as_strings = true;
    options.duplicate_keys = serde_saphyr::DuplicateKeyPolicy::LastWins;
    parse(text, path, options)
}

fn limited() -> serde_saphyr::Options {
    serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_nodes: MAX_NODES,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_NODES },
        with_snippet: false,
    }
}

fn parse<T: DeserializeOwned>(
    text: &str,
    path: &Path,
    options: serde_saphyr::Options,
) -> Result<T> {
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let cause = match error.budget_breach() {
            Some(_) => {
                format!("is past the limits for YAML: {MAX_DEPTH} levels and {MAX_NODES} values")
            }
            None => error.render_with_formatter(&serde_saphyr::UserMessageFormatter),
        };
        Error::at(path, cause)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn parsed(text: &str) -> std::result::Result<Value, String> {
        parse_yaml(text, Path::new("a.yaml")).map_err(|error| error.to_string())
    }

    #[test]
    fn aliases_and_empty_files_are_read() {
        assert_eq!(parsed("a: &x [1]\nb: *x"), Ok(json!({"a": [1], "b": [1]})));
        assert_eq!(parsed("# nothing\n"), Ok(Value::Null));
    }

    #[test]
    fn errors_name_the_file_and_line() {
        let message = parsed("a: 1\nb: c: d\n").unwrap_err();
        assert!(message.starts_with("a.yaml: ") && message.contains("line 2"), "{message}");
    }

    #[test]
    fn depth_and_repetition_are_limited() {
        let deep = parsed(&("[".repeat(40) + &"]".repeat(40))).unwrap_err();
        assert!(deep.contains("32 levels"), "{deep}");
        let level = |n: usize| format!("k{n}: &k{n} [{}]\n", format!("*k{}, ", n - 1).repeat(9));
        let repeated = "k0: &k0 [0]\n".to_owned() + &(1..10).map(level).collect::<String>();
        let message = parsed(&repeated).unwrap_err();
        assert!(message.contains("too large"), "{message}");
    }
}

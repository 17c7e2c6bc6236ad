//! A YAML mapping, read as loosely as real packages write it.

use crate::error::{Error, Result};
use crate::model::BuildConfig;
use crate::text::read_text;
use crate::text::yaml::parse_untyped_yaml;
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

#[derive(Clone, Default)]
pub struct Keys {
    pub path: PathBuf,
    pub map: Map<String, Value>,
}

impl Keys {
    /// Empty if there is no such file. `build_config` has the constants to fill in.
    pub fn read(path: &Path, build_config: &BuildConfig) -> Result<Self> {
        let text = if path.symlink_metadata().is_ok() { read_text(path)? } else { String::new() };
        Self::parse(&text, path, build_config)
    }

    /// `text` came from `path`.
    pub fn parse(text: &str, path: &Path, build_config: &BuildConfig) -> Result<Self> {
        let empty = Self { path: path.to_owned(), map: Map::new() };
        if text.is_empty() {
            return Ok(empty);
        }
        let text = build_config.fill_constants(text.as_bytes());
        empty.of("the file", &parse_untyped_yaml(&String::from_utf8_lossy(&text), path)?)
    }

    /// `value`, a mapping from the same file.
    pub fn of(&self, name: &str, value: &Value) -> Result<Self> {
        let map = match value {
            Value::Null => Map::new(),
            Value::Object(map) => map.clone(),
            _ => return Err(self.refuse(name, "a mapping of keys to values")),
        };
        Ok(Self { path: self.path.clone(), map })
    }

    pub fn refuse(&self, key: &str, wanted: &str) -> Error {
        Error::at(&self.path, format!("{key} must be {wanted}"))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    pub fn inner(&self, key: &str) -> Result<Self> {
        self.of(key, self.get(key).unwrap_or(&Value::Null))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key).map(|value| scalar(value).ok_or_else(|| self.refuse(key, "text"))).transpose()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |value| scalar(value)?.trim().parse().ok().filter(|n: &f64| n.is_finite());
        self.get(key)
            .map(|value| parse(value).ok_or_else(|| self.refuse(key, "a number")))
            .transpose()
    }

    pub fn positive(&self, key: &str) -> Result<Option<f64>> {
        match self.number(key)? {
            Some(number) if number <= 0.0 => Err(self.refuse(key, "more than 0")),
            number => Ok(number),
        }
    }

    /// A list, or a text that is split at white space.
    pub fn list(&self, key: &str) -> Result<Option<Vec<String>>> {
        let words = |value: &Value| match value {
            Value::Array(items) => items.iter().map(scalar).collect(),
            other => Some(scalar(other)?.split_whitespace().map(String::from).collect()),
        };
        let refusal = || self.refuse(key, "a text or a list of texts");
        self.get(key).map(|value| words(value).ok_or_else(refusal)).transpose()
    }

    /// A list of mappings.
    pub fn each(&self, key: &str) -> Result<Vec<Self>> {
        match self.get(key) {
            None => Ok(Vec::new()),
            Some(Value::Array(items)) => items.iter().map(|item| self.of(key, item)).collect(),
            Some(_) => Err(self.refuse(key, "a list")),
        }
    }

    /// A list of texts, or one text that may have spaces in it.
    pub fn names(&self, key: &str) -> Result<Vec<String>> {
        match self.get(key) {
            Some(Value::Array(_)) => Ok(self.list(key)?.unwrap_or_default()),
            _ => Ok(self.text(key)?.into_iter().collect()),
        }
    }

    pub fn is_true(&self, key: &str) -> bool {
        let text = self.get(key).and_then(scalar).unwrap_or_default();
        ["true", "yes", "on"].iter().any(|word| text.eq_ignore_ascii_case(word))
    }

    /// These keys, with those that they lack taken from `outer`.
    pub fn over(&self, outer: &Self) -> Self {
        let mut map = outer.map.clone();
        map.extend(self.map.clone());
        Self { path: self.path.clone(), map }
    }

    /// A warning for each key that is not among `known`, which spaces separate.
    pub fn unknown(&self, known: &str) -> Vec<String> {
        let unknown = self.map.keys().filter(|key| !known.split(' ').any(|name| name == *key));
        unknown
            .map(|key| format!("{}: the unknown key {key} is ignored", self.path.display()))
            .collect()
    }
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

//! Reports for programs.

use serde::Serialize;

/// `body`'s fields, after the schema's version. Control characters appear only as escapes.
pub fn document(body: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Document<'a, T> {
        schema: u32,
        #[serde(flatten)]
        body: &'a T,
    }
    to_text(&Document { schema: 1, body })
}

pub fn runs(runs: &[impl Serialize]) -> String {
    document(&std::collections::BTreeMap::from([("runs", runs)]))
}

/// With no line end, and only the escapes that JSON requires.
pub fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("reports have only string keys")
}

pub fn to_text(value: &impl Serialize) -> String {
    let text = compact(value);
    // serde_json leaves DEL and the C1 controls raw, and a terminal may obey them.
    let escape = |character: char| format!("\\u{:04x}", u32::from(character));
    let mut safe = String::with_capacity(text.len() + 1);
    text.chars().for_each(|character| {
        if character.is_control() {
            safe.push_str(&escape(character))
        } else {
            safe.push(character)
        }
    });
    safe + "\n"
}

//! What a server and its clients must agree on.

use std::collections::BTreeMap;

/// Stands for the language of a submission that is not one program: a hand-in, or answers.
pub const FILES: &str = "files";
/// For an assignment, or a problem that takes answers in place of a program.
pub const MAX_UPLOAD_BYTES: usize = 8 << 20;
/// The judge's ids of languages and the Contest API's, where they differ.
const API_IDS: [(&str, &str); 1] = [("python", "python3")];

/// A submission's contents, by relative paths.
pub type SourceFiles = BTreeMap<String, Vec<u8>>;

pub fn api_id(own: &str) -> &str {
    API_IDS.iter().find(|(known, _)| *known == own).map_or(own, |(_, api)| api)
}

pub fn own_id(api: &str) -> &str {
    API_IDS.iter().find(|(_, known)| *known == api).map_or(api, |(own, _)| own)
}

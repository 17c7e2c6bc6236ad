//! What a gradebook keeps of a student's code.

use super::Submission;
use crate::cache::Key;
use crate::classroom::Examiner;
use crate::classroom::results::SourceFile;
use crate::text::clean_reader;
use std::io::Read;
use std::path::Path;

/// Of one student's sources together.
const MAX_KEPT_BYTES: usize = 64 << 10;
/// Code in no language that the judge builds.
const OTHER_CODE: [&str; 6] = ["h", "hpp", "sql", "html", "css", "sh"];

impl Examiner<'_> {
    /// The start of the student's sources, and a digest of them that ignores names and indentation.
    pub(in crate::classroom) fn sources_of(
        &self,
        submission: &Submission,
    ) -> (Vec<SourceFile>, Option<String>) {
        let names = self.wanted_files().names;
        let is_named = |path: &Path| {
            submission.source() == Some(path) || names.iter().any(|name| path == Path::new(name))
        };
        let is_code = |path: &Path| {
            self.session.host.languages.of_path(path).is_some()
                || path
                    .extension()
                    .is_some_and(|extension| OTHER_CODE.iter().any(|known| extension == *known))
        };
        let mut files: Vec<_> =
            submission.tree.files().filter(|(path, _)| is_named(path) || is_code(path)).collect();
        files.retain(|(path, _)| !submission.originals.iter().any(|original| original == path));
        files.sort_by_key(|(path, _)| !is_named(path));

        let mut kept = Vec::new();
        let mut digests = Vec::new();
        let mut room = MAX_KEPT_BYTES;
        for (path, bytes) in files {
            let mut clean = Vec::new();
            if clean_reader(bytes).read_to_end(&mut clean).is_err() || clean.contains(&0) {
                continue;
            }
            let lines = clean.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
            let lines: Vec<&[u8]> = lines.filter(|line| !line.is_empty()).collect();
            if !lines.is_empty() {
                digests.push(Key::new("source").add_bytes(&lines.join(&b'\n')).finish());
            }
            let length = clean.len().min(room);
            if room > 0 {
                let text = String::from_utf8_lossy(&clean[..length]).into_owned();
                kept.push(SourceFile {
                    name: path.display().to_string(),
                    text,
                    is_cut: length < clean.len(),
                });
            }
            room -= length;
        }
        digests.sort();
        let digest =
            (!digests.is_empty()).then(|| Key::new("sources").add(digests.concat()).finish());
        (kept, digest)
    }
}

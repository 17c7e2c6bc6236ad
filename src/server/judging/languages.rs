//! The languages that a server takes.

use crate::host::Host;
use crate::language::Language;
use crate::server::Server;
use crate::server::mirror::Mirror;
use crate::server::problems::PackageFacts;

/// The ids of those whose tools this machine has.
pub fn installed(host: &Host) -> Vec<String> {
    // A version manager's stand-in may be on PATH for a language that is not installed.
    let has_tool = |language: &&Language| host.toolchain(language).is_ok();
    host.languages.all().iter().filter(has_tool).map(|language| language.id.clone()).collect()
}

/// Never empty.
pub fn extensions(language: &Language) -> Vec<&str> {
    if language.extensions.is_empty() {
        return vec![language.usual_extension()];
    }
    language.extensions.iter().map(String::as_str).collect()
}

impl Server {
    /// Those that this machine or a worker has, and that the problem takes; by name.
    pub fn offered_languages(&self, mirror: &Mirror, facts: &PackageFacts) -> Vec<&Language> {
        let is_offered = |language: &&Language| {
            let mut installed =
                mirror.workers.iter().map(|worker| &worker.languages).chain([&self.languages]);
            let is_taken = facts.languages.is_empty() || facts.languages.contains(&language.id);
            is_taken && installed.any(|ids| ids.contains(&language.id))
        };
        let mut offered: Vec<&Language> =
            self.host.languages.all().iter().filter(is_offered).collect();
        offered.sort_by_key(|language| &language.name);
        offered
    }

    pub fn language_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.host.languages.named(id).map_or(id, |language| &language.name)
    }
}

//! The flags of one build, put together from a language's five lists.

use super::Language;
use std::path::Path;

/// How the flags start that say what a source means and where its libraries are. A debug build
/// needs them too, or it would not compile the same program.
const MEANINGFUL: &[&str] = &[
    "-D",
    "-U",
    "-I",
    "-L",
    "-l",
    "-m",
    "-std=",
    "-i",
    "-fpermissive",
    "-fconstexpr",
    "-ftemplate",
    "-fopenmp",
    "-fwrapv",
    "--edition",
    "--cfg",
    "--extern",
    "--release",
    "--enable-preview",
    "-cp",
    "-classpath",
];

impl Language {
    /// What `{flags}` stands for.
    pub fn flags_for(&self, debug: bool) -> Vec<String> {
        let mut chosen = self.flags.clone();
        if debug && !self.debug_flags.is_empty() {
            chosen.clone_from(&self.debug_flags);
            if !self.has_own_debug_flags {
                chosen.extend(carried_over(&self.flags));
            }
        }
        chosen.extend_from_slice(&self.extra_flags);
        let mut all = self.base_flags.clone();
        // A warning that the user did not ask for must never become a compile error.
        if !chosen.iter().any(|flag| flag == "-Werror") {
            all.extend_from_slice(&self.warning_flags);
        }
        all.extend(chosen);
        keep_last_edition(all)
    }
}

/// Each option with the values that follow it, as in `-I lib`.
fn options(flags: &[String]) -> impl DoubleEndedIterator<Item = &[String]> {
    flags.chunk_by(|_, next| !next.starts_with('-'))
}

fn carried_over(flags: &[String]) -> Vec<String> {
    let is_meaningful = |flag: &String| {
        flag != "-DNDEBUG"
            && (MEANINGFUL.iter().any(|start| flag.starts_with(start))
                || Path::new(flag).is_absolute())
    };
    // A library that is named by its path may follow an option that is left behind.
    let from_first_meaningful = |option: &[String]| -> Vec<String> {
        option.iter().skip_while(|flag| !is_meaningful(flag)).cloned().collect()
    };
    options(flags).flat_map(from_first_meaningful).collect()
}

/// Other compilers let a later flag win, but rustc refuses a second edition.
pub fn keep_last_edition(flags: Vec<String>) -> Vec<String> {
    let is_edition = |option: &&[String]| option[0].starts_with("--edition");
    let Some(last) = options(&flags).rfind(is_edition) else { return flags };
    options(&flags).filter(|option| !is_edition(option)).chain([last]).flatten().cloned().collect()
}

#[cfg(test)]
mod tests {
    use crate::language::{Languages, Layer};

    fn flags(language: &str, keys: &str, debug: bool) -> String {
        let rows = toml::from_str(&format!("[{language}]\n{keys}")).unwrap();
        let languages = Languages::new(&[Layer { file: "judge.toml".into(), rows }]).unwrap();
        languages.named(language).unwrap().flags_for(debug).join(" ")
    }

    #[test]
    fn the_debug_build_keeps_what_the_flags_mean() {
        let keys = "flags = '-O3 /a.o -std=c++17 -static -I /lib -DNDEBUG -DX=1'";
        let debug = flags("cpp", keys, true);
        assert!(
            debug.ends_with("-fno-omit-frame-pointer /a.o -std=c++17 -I /lib -DX=1"),
            "{debug}"
        );
        assert!(flags("cpp", keys, false).starts_with("-DONLINE_JUDGE -Wall"));
        assert!(flags("cpp", &format!("{keys}\ndebug_flags = '-g'"), true).ends_with(" -g"));
    }

    #[test]
    fn extra_flags_come_last_in_both_builds() {
        for debug in [false, true] {
            let all = flags("rust", "extra_flags = '--edition=2024'", debug);
            assert!(all.ends_with("--edition=2024") && !all.contains("2021"), "{all}");
            assert!(!flags("c", "extra_flags = '-Werror'", debug).contains("-Wall"));
        }
    }
}

//! Copies in the files that one crate is made of: `mod name;`, `include!` and `include_str!`.

use super::tokens::Tokens;
use crate::build::rust::module_file;
use crate::bundle::{Files, check_depth};
use crate::error::Result;
use std::path::{Path, PathBuf};

/// One file of a crate.
pub struct Part {
    pub path: PathBuf,
    /// Where the files of the modules that it declares are.
    pub folder: PathBuf,
    pub depth: usize,
}

/// What comes before `mod`.
#[derive(Default)]
struct Prefix<'a> {
    is_for_tests: bool,
    path: Option<&'a str>,
    /// The index of the token after it.
    end: usize,
}

impl Part {
    /// A file whose modules lie beside it, such as a crate's root.
    pub fn beside(path: PathBuf, depth: usize) -> Self {
        Self { folder: path.with_file_name(""), path, depth }
    }

    /// Its text with those of its modules, and without tests.
    pub fn inline(&self, files: &mut Files) -> Result<String> {
        check_depth(self.depth, &self.path)?;
        let source = files.text(&self.path)?;
        let mut tokens = Tokens::of(&source);
        if self.path != files.reach.path {
            // Sites limit a source's size, and examples make up much of a library.
            tokens.drop_doc_comments();
        }
        // The `mod name { … }` blocks around the current token: where each ends, and its folder.
        let mut blocks: Vec<(usize, PathBuf)> = Vec::new();
        let mut index = 0;
        while index < tokens.count() {
            blocks.retain(|(end, _)| index < *end);
            if tokens.reads(index, "# ! [ doc") || tokens.reads(index, "# [ doc =") {
                let end =
                    tokens.after_group(index + if tokens.at(index + 1) == "!" { 2 } else { 1 });
                tokens.replace(index..end, "");
                index = end;
                continue;
            }
            let prefix = Prefix::at(&tokens, index);
            let body = prefix.end + 2;
            if tokens.at(prefix.end) != "mod" || !matches!(tokens.at(body), ";" | "{") {
                self.inline_macro(files, &mut tokens, index)?;
                index += 1;
                continue;
            }
            if prefix.is_for_tests {
                let end = tokens.after_group(body);
                tokens.replace(index..end, "");
                index = end;
                continue;
            }
            let name = tokens.at(body - 1).trim_start_matches("r#");
            let block = blocks.last().map(|(_, folder)| folder.as_path());
            if tokens.at(body) == "{" {
                let folder = block.unwrap_or(&self.folder).join(prefix.path.unwrap_or(name));
                blocks.push((tokens.after_group(body), folder));
            } else if let Some(module) = self.module(files, name, prefix.path, block) {
                tokens
                    .replace(body..body + 1, format!(" {{\n{}\n}}", module.inline(files)?.trim()));
            }
            index = body + 1;
        }
        Ok(tokens.edited())
    }

    /// `None` if it has no file, which the compiler will report unless a `cfg` leaves it out.
    fn module(
        &self,
        files: &Files,
        name: &str,
        path: Option<&str>,
        block: Option<&Path>,
    ) -> Option<Self> {
        let depth = self.depth + 1;
        if let Some(path) = path {
            let file = block.map_or(self.path.with_file_name(path), |folder| folder.join(path));
            return file.is_file().then(|| Self::beside(file, depth));
        }
        let is_solutions = self.path == files.reach.path && block.is_none();
        let libraries = files.reach.libraries.iter().filter(|_| is_solutions).map(PathBuf::as_path);
        let mut folders = std::iter::once(block.unwrap_or(&self.folder)).chain(libraries);
        folders.find_map(|folder| {
            Some(Self { path: module_file(folder, name)?, folder: folder.join(name), depth })
        })
    }

    fn inline_macro(&self, files: &mut Files, tokens: &mut Tokens, index: usize) -> Result<()> {
        let name = tokens.at(index);
        let is_call = matches!(name, "include" | "include_str")
            && tokens.reads(index + 1, "! (")
            && tokens.at(index + 4) == ")"
            && tokens.before(index, 1) != "::";
        let Some(written) = unquoted(tokens.at(index + 3)).filter(|_| is_call) else {
            return Ok(());
        };
        let path = self.path.with_file_name(written);
        if name == "include_str" {
            tokens.replace(index..index + 5, format!("{:?}", files.text(&path)?));
            return Ok(());
        }
        let text = Self::beside(path, self.depth + 1).inline(files)?;
        let holds_items = matches!(tokens.before(index, 1), "" | ";" | "{" | "}" | "]")
            && tokens.at(index + 5) == ";";
        if holds_items {
            tokens.replace(index..index + 6, text + "\n");
        } else {
            tokens.replace(index..index + 5, format!("({text}\n)"));
        }
        Ok(())
    }
}

impl<'a> Prefix<'a> {
    /// The attributes and the visibility that start at `index`, if any do.
    fn at(tokens: &Tokens<'a>, index: usize) -> Self {
        let mut prefix = Self { end: index, ..Self::default() };
        while tokens.reads(prefix.end, "# [") {
            prefix.is_for_tests |= tokens.reads(prefix.end + 2, "cfg ( test )");
            if tokens.reads(prefix.end + 2, "path =") {
                prefix.path = unquoted(tokens.at(prefix.end + 4));
            }
            prefix.end = tokens.after_group(prefix.end + 1);
        }
        if tokens.reads(prefix.end, "pub (") {
            prefix.end = tokens.after_group(prefix.end + 1);
        } else if tokens.at(prefix.end) == "pub" {
            prefix.end += 1;
        }
        prefix
    }
}

fn unquoted(token: &str) -> Option<&str> {
    token.strip_prefix('"')?.strip_suffix('"')
}

//! Commands, quoted for a shell.

use super::visible;
use std::ffi::OsStr;

/// `argv` as a line of a script, which any POSIX shell splits back into the same arguments.
pub fn shell_line(argv: &[impl AsRef<str>]) -> String {
    let quoted: Vec<String> = argv.iter().map(|argument| quote(argument.as_ref())).collect();
    quoted.join(" ")
}

/// `argv` as a line to show, and to paste into bash or zsh. A report replaces hidden characters by
/// stand-ins that no shell knows, so an argument that has any is written as `$'…'`.
pub fn pasteable_line(argv: &[impl AsRef<OsStr>]) -> String {
    let quote_visibly = |argument: &OsStr| match argument.to_str().map(quote) {
        Some(quoted) if visible(&quoted) == quoted => quoted,
        _ => quote_with_escapes(argument.as_encoded_bytes()),
    };
    let quoted: Vec<String> =
        argv.iter().map(|argument| quote_visibly(argument.as_ref())).collect();
    quoted.join(" ")
}

fn quote(argument: &str) -> String {
    shlex::try_quote(argument).map_or(argument.to_owned(), String::from)
}

fn quote_with_escapes(bytes: &[u8]) -> String {
    // Three octal digits cannot run on into the next character, as hexadecimal ones can.
    let octal = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>();
    let mut text = String::from("$'");
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let plain = character.to_string();
            text += &match character {
                '\t' => "\\t".into(),
                '\n' => "\\n".into(),
                '\\' | '\'' => format!("\\{character}"),
                _ if visible(&plain) == plain => plain,
                _ => octal(plain.as_bytes()),
            };
        }
        text += &octal(chunk.invalid());
    }
    text + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_arguments_with_hidden_characters_get_escapes() {
        let argv = ["judge", "a b.c", "課題\u{3000}1.c", "it's\t\\"];
        assert_eq!(pasteable_line(&argv), r"judge 'a b.c' $'課題\343\200\2001.c' $'it\'s\t\\'");
    }
}

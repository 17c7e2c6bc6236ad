//! Boils a compiler's warnings down to a line each.

/// The warnings in `text`, without the quoted source, the notes and the totals.
pub fn brief_warnings(text: &str) -> Vec<String> {
    let mut warnings: Vec<String> = Vec::new();
    let mut lines = text.lines().map(str::trim).peekable();
    while let Some(line) = lines.next() {
        let lower = line.to_ascii_lowercase();
        let is_quotation = line.split_once('|').is_some_and(|(gutter, _)| is_number(gutter));
        let is_total = lower.ends_with(" emitted") || lower.ends_with(" generated.");
        let is_warning = lower.contains("warning:") || lower.contains(": warning ");
        if !is_warning || is_quotation || is_total {
            continue;
        }
        // rustc gives the place on the next line.
        let place = lines.peek().and_then(|next| next.strip_prefix("--> "));
        let warning = place.map_or(line.to_owned(), |place| format!("{place}: {line}"));
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}

fn is_number(text: &str) -> bool {
    text.trim().bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compiler_gives_a_line_with_the_place() {
        let gcc =
            "a.c: In function 'f':\na.c:1:9: warning: no return\n    1 | puts(\"warning: x\");\n";
        assert_eq!(brief_warnings(gcc), ["a.c:1:9: warning: no return"]);
        let rustc = "warning: unused variable\n --> a.rs:2:9\n  |\n\nwarning: 1 warning emitted\n";
        assert_eq!(brief_warnings(rustc), ["a.rs:2:9: warning: unused variable"]);
        assert!(brief_warnings("Note: A.java uses unchecked operations.").is_empty());
    }
}

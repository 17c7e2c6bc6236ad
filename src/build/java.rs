//! Finds which class a Java source starts in, whatever the file is called.

/// The names that a source declares.
#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub package: Vec<String>,
    /// javac insists that the file be named after this class.
    pub public_class: Option<String>,
    /// Nested classes are joined by `$`.
    pub main_class: Option<String>,
}

impl Outline {
    pub fn of(source: &str) -> Self {
        let tokens = tokens(source);
        let mut outline = Self::default();
        // The open classes, each with the depth of braces outside it.
        let mut classes: Vec<(&str, usize)> = Vec::new();
        let mut first_class = None;
        // Each `main`, ranked by whether it is in the public class and not nested.
        let mut mains = Vec::new();
        let (mut depth, mut is_public) = (0_usize, false);
        for (index, &token) in tokens.iter().enumerate() {
            let at = |offset: isize| {
                index.checked_add_signed(offset).and_then(|i| tokens.get(i)).copied().unwrap_or("")
            };
            match token {
                "{" => depth += 1,
                "}" => {
                    depth = depth.saturating_sub(1);
                    classes.retain(|&(_, outside)| outside < depth);
                }
                "package" if depth == 0 => {
                    let name = tokens[index + 1..].iter().take_while(|&&token| token != ";");
                    outline.package =
                        name.filter(|token| is_name(token)).map(|&part| part.into()).collect();
                }
                "public" if depth == 0 => is_public = true,
                "class" | "interface" | "enum" | "record" if at(-1) != "." && is_name(at(1)) => {
                    if token == "record" && !matches!(at(2), "(" | "<") {
                        continue;
                    }
                    classes.push((at(1), depth));
                    first_class.get_or_insert(at(1));
                    if depth == 0 && std::mem::take(&mut is_public) {
                        outline.public_class = Some(at(1).into());
                    }
                }
                "main" if at(-1) == "void" && at(1) == "(" && !classes.is_empty() => {
                    let names: Vec<&str> = classes.iter().map(|&(name, _)| name).collect();
                    let is_in_public = outline.public_class.as_deref() == Some(names[0]);
                    let takes_arguments = (2..6).any(|offset| at(offset) == "String");
                    mains.push((
                        (!takes_arguments, names.len(), !is_in_public, names[0] != "Main"),
                        names.join("$"),
                    ));
                }
                _ => {}
            }
        }
        let best = mains.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, name)| name);
        outline.main_class =
            best.or(outline.public_class.clone()).or(first_class.map(String::from));
        outline
    }

    pub fn file_name(&self) -> String {
        let outermost = self.main_class.as_deref().and_then(|name| name.split('$').next());
        format!("{}.java", self.public_class.as_deref().or(outermost).unwrap_or("Main"))
    }

    pub fn qualified_main(&self) -> String {
        let class = self.main_class.clone().unwrap_or_else(|| "Main".into());
        [&self.package[..], &[class]].concat().join(".")
    }
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(is_name_character)
}

/// Names and single marks, without comments and literals.
pub fn tokens(source: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        if let Some((opening, closing)) =
            SKIPPED.iter().find(|(opening, _)| rest.starts_with(opening))
        {
            let mut characters = rest[opening.len()..].chars();
            while !characters.as_str().is_empty() && !characters.as_str().starts_with(closing) {
                if characters.next() == Some('\\') && first != '/' {
                    characters.next();
                }
            }
            rest = characters.as_str().strip_prefix(closing).unwrap_or_default();
        } else {
            let length =
                rest.find(|c| !is_name_character(c)).unwrap_or(rest.len()).max(first.len_utf8());
            tokens.push(&rest[..length]);
            rest = &rest[length..];
        }
        rest = rest.trim_start();
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_starting_class_is_found_past_decoys() {
        let main = "public static void main(String[] a) {}";
        let expectations = [
            (
                format!("/* public class X */ class Io {{ char c = '{{'; }} class B {{ {main} }}"),
                "B.java",
                "B",
            ),
            (
                format!(
                    "package a.b; public class P {{}} class Q {{ String s = \"\\\"}}\"; {main} }}"
                ),
                "P.java",
                "a.b.Q",
            ),
            (
                format!(
                    "class Lib {{ {main} }} public final class S {{ Object o = Lib.class; {main} }}"
                ),
                "S.java",
                "S",
            ),
            (format!("public class Out {{ static class In {{ {main} }} }}"), "Out.java", "Out$In"),
        ];
        for (source, file, class) in expectations {
            let outline = Outline::of(&source);
            assert_eq!((&*outline.file_name(), &*outline.qualified_main()), (file, class));
        }
    }
}

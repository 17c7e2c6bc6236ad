//! Rewrites `[1, 2]` in a call's arguments for a language that has no such literal.

/// A list as it was written.
pub struct List {
    /// With braces for brackets, as in `{{1, 2}, {3}}`.
    pub braced: String,
    /// 1 unless it holds lists.
    pub depth: usize,
    pub element: Element,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Element {
    Whole,
    Real,
    Truth,
    Character,
    Text,
}

/// `expression` with each list in the form that `write` gives it.
pub fn rewrite(expression: &str, write: &dyn Fn(&List) -> String) -> String {
    let mut rewritten = String::new();
    let mut rest = expression;
    while !rest.is_empty() {
        let starts_argument = rewritten.trim_end().ends_with(['(', ',']);
        let list = if starts_argument && rest.starts_with('[') { read_list(rest) } else { None };
        match list {
            // `[](int x) { … }` is a function in C++.
            Some((list, after)) if !after.trim_start().starts_with('(') => {
                rewritten += &write(&list);
                rest = after;
            }
            _ => {
                let (piece, after) = rest.split_at(piece_length(rest));
                rewritten += piece;
                rest = after;
            }
        }
    }
    rewritten
}

/// The list at the start of `text`, and what follows it.
fn read_list(mut text: &str) -> Option<(List, &str)> {
    let mut list = List { braced: String::new(), depth: 0, element: Element::Whole };
    let mut open = 0;
    while !text.is_empty() {
        let (piece, rest) = text.split_at(piece_length(text));
        let element = match piece {
            "." => Element::Real,
            _ if piece.starts_with('"') => Element::Text,
            _ if piece.starts_with('\'') => Element::Character,
            _ if text.starts_with("true") || text.starts_with("false") => Element::Truth,
            _ => Element::Whole,
        };
        if element > list.element {
            list.element = element;
        }
        text = rest;
        match piece {
            "[" => {
                open += 1;
                list.depth = list.depth.max(open);
                list.braced.push('{');
            }
            "]" => {
                open -= 1;
                list.braced.push('}');
                if open == 0 {
                    return Some((list, text));
                }
            }
            _ => list.braced += piece,
        }
    }
    None
}

/// The bytes of the quoted literal or the single character at the start of `text`.
fn piece_length(text: &str) -> usize {
    let mut characters = text.chars();
    if let Some(quote @ ('"' | '\'')) = characters.next() {
        while let Some(character) = characters.next().filter(|&character| character != quote) {
            if character == '\\' {
                characters.next();
            }
        }
    }
    text.len() - characters.as_str().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lists_that_are_arguments_change() {
        let mark = |text| rewrite(text, &|list| format!("<{} {}>", list.depth, list.braced));
        assert_eq!(mark("f([1, 2], [[3], []])"), "f(<1 {1, 2}>, <2 {{3}, {}}>)");
        assert_eq!(mark(r#"f(["]"], ",[1]")"#), r#"f(<1 {"]"}>, ",[1]")"#);
        for same in ["f((int[]){1}, a[0])", "f([](int x) { return x; })", "f([1"] {
            assert_eq!(mark(same), same);
        }
    }
}

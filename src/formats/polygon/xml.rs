//! Looks things up in problem.xml.

use roxmltree::Node;
use std::str::FromStr;

const MAX_DEPTH: usize = 64;

/// The elements at `path`, such as `assets/checker`, beneath `node`.
pub fn all<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |parents, tag| {
        parents.iter().flat_map(Node::children).filter(|child| child.has_tag_name(tag)).collect()
    })
}

pub fn text<'a>(node: Node<'a, '_>, path: &str) -> Option<&'a str> {
    all(node, path).first()?.text().map(str::trim)
}

pub fn number<T: FromStr>(name: &str, text: Option<&str>) -> Result<Option<T>, String> {
    let parse = |text: &str| text.parse().map_err(|_| format!("{name} is {text:?}, not a number"));
    text.map(parse).transpose()
}

/// The parser recurses, so nesting is bounded before it starts.
pub fn check_depth(source: &str) -> Result<(), String> {
    let mut depth = 0_usize;
    for tag in source.split('<').skip(1) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['?', '!']) && !tag.contains("/>") {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return Err(format!("is nested deeper than the limit of {MAX_DEPTH}"));
        }
    }
    Ok(())
}

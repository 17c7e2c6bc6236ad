//! Tests of sequences, strings, tables and graphs. Each returns what is wrong, if anything is.
//!
//! The reader uses them to refuse an input, and a draft to learn what its examples have in common.

use super::document::Letter;
use super::model::{Arrangement, GraphRules, Order};

const BRACKETS: [(u8, u8); 4] = [(b'(', b')'), (b'[', b']'), (b'{', b'}'), (b'<', b'>')];

/// The position of an item that breaks `arrangement`, and how it does.
pub fn misplaced<T: Ord>(items: &[T], arrangement: Arrangement) -> Option<(usize, &'static str)> {
    let first_pair = |is_wrong: fn(&T, &T) -> bool| {
        items.windows(2).position(|pair| is_wrong(&pair[0], &pair[1])).map(|index| index + 1)
    };
    let out_of_order = match arrangement.order {
        Some(Order::Ascending) => first_pair(T::gt).map(|index| (index, "is not sorted")),
        Some(Order::Descending) => first_pair(T::lt).map(|index| (index, "is not descending")),
        None => None,
    };
    if out_of_order.is_some() || !arrangement.is_distinct {
        return out_of_order;
    }
    first_repeat(items).map(|index| (index, "is not distinct"))
}

/// The first item that equals an earlier one.
pub fn first_repeat<T: Ord>(items: &[T]) -> Option<usize> {
    let mut numbered: Vec<(&T, usize)> = items.iter().zip(0..).collect();
    numbered.sort_unstable();
    numbered.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].1).min()
}

/// The kinds of bracket of which `alphabet` has both halves.
pub fn bracket_pairs(alphabet: &[Letter]) -> Vec<(Letter, Letter)> {
    let pairs = BRACKETS.map(|(open, close)| (Letter::new(&[open]), Letter::new(&[close])));
    let is_whole =
        |pair: &(Letter, Letter)| alphabet.contains(&pair.0) && alphabet.contains(&pair.1);
    pairs.into_iter().filter(is_whole).collect()
}

pub fn is_balanced(letters: &[Letter], pairs: &[(Letter, Letter)]) -> bool {
    let mut awaited = Vec::new();
    for letter in letters {
        for (open, close) in pairs {
            if letter == open {
                awaited.push(close);
            } else if letter == close && awaited.pop() != Some(close) {
                return false;
            }
        }
    }
    awaited.is_empty()
}

pub fn is_symmetric<T: PartialEq>(rows: &[Vec<T>]) -> bool {
    rows.iter().all(|row| row.len() == rows.len())
        && (0..rows.len()).all(|row| (0..row).all(|column| rows[row][column] == rows[column][row]))
}

pub fn has_diagonal_of<T: PartialEq>(rows: &[Vec<T>], wanted: &T) -> bool {
    rows.iter().enumerate().all(|(index, row)| row.get(index) == Some(wanted))
}

/// The edge that breaks a rule, if one can be named, and what is wrong.
pub fn graph_fault(
    edges: &[(i64, i64)],
    vertices: usize,
    rules: GraphRules,
) -> Option<(Option<usize>, &'static str)> {
    let first_edge = |is_wrong: fn(&(i64, i64)) -> bool| edges.iter().position(is_wrong);
    if rules.has_no_loops
        && let Some(index) = first_edge(|(from, to)| from == to)
    {
        return Some((Some(index), "this edge is a loop"));
    }
    if rules.is_ordered
        && let Some(index) = first_edge(|(from, to)| from > to)
    {
        return Some((Some(index), "this edge has its larger end first"));
    }
    if rules.has_no_repeats {
        let key = |&(from, to): &(i64, i64)| {
            if rules.is_directed { (from, to) } else { (from.min(to), from.max(to)) }
        };
        if let Some(index) = first_repeat(&edges.iter().map(key).collect::<Vec<_>>()) {
            return Some((Some(index), "this edge repeats an earlier one"));
        }
    }
    if !rules.is_connected && !rules.is_acyclic {
        return None;
    }
    let (edges, touched) = renumbered(edges);
    let closing = cycle_closing_edges(&edges, touched);
    if rules.is_acyclic
        && !rules.is_directed
        && let Some(&index) = closing.first()
    {
        return Some((Some(index), "this edge closes a cycle"));
    }
    if rules.is_acyclic && rules.is_directed && has_directed_cycle(&edges, touched) {
        return Some((None, "the graph has a cycle"));
    }
    if rules.is_connected && edges.len() - closing.len() + 1 < vertices {
        return Some((None, "the graph is not connected"));
    }
    None
}

/// The edges with the vertices that they touch numbered from 0, and the number of those. A graph may
/// have far more vertices than would fit in memory.
fn renumbered(edges: &[(i64, i64)]) -> (Vec<(usize, usize)>, usize) {
    let mut names: Vec<i64> = edges.iter().flat_map(|&(from, to)| [from, to]).collect();
    names.sort_unstable();
    names.dedup();
    let number = |vertex: i64| names.partition_point(|&name| name < vertex);
    (edges.iter().map(|&(from, to)| (number(from), number(to))).collect(), names.len())
}

/// The edges whose ends were already joined, by union-find.
fn cycle_closing_edges(edges: &[(usize, usize)], vertices: usize) -> Vec<usize> {
    let mut leaders: Vec<usize> = (0..vertices).collect();
    let mut closing = Vec::new();
    for (index, &(from, to)) in edges.iter().enumerate() {
        let [from, to] = [from, to].map(|mut vertex| {
            while leaders[vertex] != vertex {
                leaders[vertex] = leaders[leaders[vertex]];
                vertex = leaders[vertex];
            }
            vertex
        });
        if from == to {
            closing.push(index);
        }
        leaders[from] = to;
    }
    closing
}

/// Takes away vertices that no edge enters, until none is left or only cycles are.
fn has_directed_cycle(edges: &[(usize, usize)], vertices: usize) -> bool {
    let mut entering = vec![0; vertices];
    let mut successors = vec![Vec::new(); vertices];
    for &(from, to) in edges {
        entering[to] += 1;
        successors[from].push(to);
    }
    let mut ready: Vec<usize> = (0..vertices).filter(|&vertex| entering[vertex] == 0).collect();
    while let Some(vertex) = ready.pop() {
        for &next in &successors[vertex] {
            entering[next] -= 1;
            if entering[next] == 0 {
                ready.push(next);
            }
        }
    }
    entering.iter().any(|&count| count > 0)
}

/// What keeps `parents` from being a rooted tree whose vertices are numbered from `base`.
pub fn parents_fault(
    parents: &[i64],
    base: i64,
    root_mark: Option<i64>,
    is_in_any_order: bool,
) -> Option<&'static str> {
    let first_child = if root_mark.is_some() { base } else { base + 1 };
    let vertices = parents.len() + usize::from(root_mark.is_none());
    let mut edges: Vec<(i64, i64)> = (first_child..).zip(parents.iter().copied()).collect();
    edges.retain(|&(_, parent)| Some(parent) != root_mark);
    if edges.len() + 1 != vertices {
        return Some("does not have exactly one root");
    }
    if edges.iter().any(|&(_, parent)| parent < base || parent >= base + vertices as i64) {
        return Some("names a vertex that does not exist");
    }
    if !is_in_any_order && edges.iter().any(|(child, parent)| parent >= child) {
        return Some("has a parent that does not come before its child");
    }
    let forest = GraphRules { is_acyclic: true, ..GraphRules::default() };
    graph_fault(&edges, vertices, forest).map(|_| "has a cycle")
}

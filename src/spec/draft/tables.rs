//! Recognises what runs of lines and lists make as a whole: graphs, trees, permutations and symmetric tables.

use super::fields::{Examples, Field, Run};
use super::outline::{Count, Quantity, Step};
use super::{CONVINCING, Purpose};
use crate::spec::document::Token;
use crate::spec::model::GraphRules;
use crate::spec::properties::{graph_fault, has_diagonal_of, is_symmetric, parents_fault};

/// The rules that the first two columns of every run keep, as edges among `vertices`. `None` if there
/// is nothing that makes them a graph.
pub fn graph_rules(examples: &Examples, step: usize, vertices: Quantity) -> Option<GraphRules> {
    let read = |run: &Run| {
        let edges = run.lines().map(|line| Some((line[0].number()?, line[1].number()?)));
        Some((
            edges.collect::<Option<Vec<_>>>()?,
            usize::try_from(vertices.read(run.document, run.scope)?).ok()?,
        ))
    };
    let graphs: Vec<_> = examples.runs(step).iter().map(read).collect::<Option<_>>()?;
    let holds = |rules| {
        graphs.iter().all(|(edges, vertices)| graph_fault(edges, *vertices, rules).is_none())
    };
    let none = GraphRules::default();
    let directed = GraphRules { is_directed: true, ..none };
    let edges: usize = graphs.iter().map(|(edges, _)| edges.len()).sum();
    let mut rules = GraphRules {
        is_directed: false,
        has_no_loops: holds(GraphRules { has_no_loops: true, ..none }),
        has_no_repeats: holds(GraphRules { has_no_repeats: true, ..none }),
        is_connected: holds(GraphRules { is_connected: true, ..none }),
        is_acyclic: holds(GraphRules { is_acyclic: true, ..none }),
        is_ordered: holds(GraphRules { is_ordered: true, ..none }),
    };
    if examples.purpose != Purpose::Shrinking {
        let is_one_edge_short =
            examples.format.steps[step] == Step::Repeat(Count::Plus(vertices, -1));
        // A few pairs are edges only if they look like a simple graph, and not like ranges.
        let is_graph = rules.has_no_loops
            && rules.has_no_repeats
            && (rules.is_connected || (edges >= 4 && !rules.is_ordered));
        rules.is_acyclic &= rules.is_connected && is_one_edge_short;
        rules.is_ordered &= edges >= 2 * CONVINCING;
        return is_graph.then_some(rules);
    }
    if !rules.is_acyclic && !rules.is_ordered {
        rules.is_acyclic = holds(GraphRules { is_acyclic: true, ..directed });
        let has_distinct_arcs = holds(GraphRules { has_no_repeats: true, ..directed });
        rules.is_directed = rules.is_acyclic || (has_distinct_arcs && !rules.has_no_repeats);
        rules.has_no_repeats = has_distinct_arcs;
    }
    (rules.has_no_repeats || rules.is_connected || rules.is_acyclic).then_some(rules)
}

/// The words for `rules`, apart from those that a tree implies.
pub fn graph_words(rules: GraphRules, is_tree: bool) -> String {
    let is_forest = rules.is_acyclic && !rules.is_directed;
    let is_simple = rules.has_no_loops && rules.has_no_repeats;
    let words = [
        (" simple", is_simple && !is_forest),
        (" no_loops", rules.has_no_loops && !is_simple && !rules.is_acyclic),
        (" no_repeats", rules.has_no_repeats && !is_simple),
        (" connected", rules.is_connected && !is_tree),
        (" directed", rules.is_directed),
        (" acyclic", rules.is_acyclic && !is_tree),
        (" ordered", rules.is_ordered),
    ];
    words.into_iter().filter(|(_, applies)| *applies).map(|(word, _)| word).collect()
}

/// What follows `parents(n)`, if each list is a rooted tree. With `lists_root`, the root has an item too.
pub fn parents_words(examples: &Examples, field: Field, lists_root: bool) -> Option<String> {
    let lists: Vec<Vec<i64>> = examples.groups(field).iter().map(|group| group.numbers()).collect();
    if lists.iter().all(|list| list.len() < 2)
        || !examples.is_telling(lists.iter().map(Vec::len).sum(), 4)
    {
        return None;
    }
    let numberings: &[(i64, Option<i64>)] = if lists_root {
        &[(1, Some(0)), (1, Some(-1)), (0, Some(-1))]
    } else {
        &[(1, None), (0, None)]
    };
    for is_in_any_order in [false, true] {
        for &(base, mark) in numberings {
            if lists.iter().all(|list| parents_fault(list, base, mark, is_in_any_order).is_none()) {
                let from = if base == 0 { " from 0" } else { "" };
                let root = mark.map_or(String::new(), |mark| format!(" root {mark}"));
                return Some(format!(
                    "{from}{root}{}",
                    if is_in_any_order { " any_order" } else { "" }
                ));
            }
        }
    }
    None
}

/// The first number, if each of a field's lists or columns is a permutation.
pub fn permutation_base(examples: &Examples, field: Field) -> Option<i64> {
    let mut lists: Vec<Vec<i64>> =
        examples.groups(field).iter().map(|group| group.numbers()).collect();
    let is_telling = lists.iter().any(|list| {
        list.len() > 1 && (examples.purpose == Purpose::Shrinking || !list.is_sorted())
    });
    lists.iter_mut().for_each(|list| list.sort_unstable());
    let counts_from = |base: &i64| {
        lists.iter().all(|list| list.iter().copied().eq(*base..*base + list.len() as i64))
    };
    [1, 0].into_iter().find(counts_from).filter(|_| is_telling)
}

/// Words such as " symmetric", for the runs of `step`, whose lines are each a list or one word.
pub fn square_words(examples: &Examples, step: usize, has_letters: bool) -> &'static str {
    let cells = |line: &[Token]| match line {
        [word] if has_letters => {
            word.letters().into_iter().map(|letter| Token::spelled([letter])).collect()
        }
        _ => line.to_vec(),
    };
    let is_square = |run: &Run| {
        let width = |line: &[Token]| {
            if has_letters { line.first().map_or(0, Token::length) } else { line.len() }
        };
        run.lines().all(|line| width(line) + 1 == run.bounds.len())
    };
    if !examples.runs(step).iter().all(is_square) {
        return "";
    }
    let tables: Vec<Vec<Vec<Token>>> =
        examples.runs(step).iter().map(|run| run.lines().map(cells).collect()).collect();
    let mirrored_cells =
        tables.iter().map(|rows| rows.len() * rows.len().saturating_sub(1) / 2).sum();
    if !examples.is_telling(mirrored_cells, 3) {
        return "";
    }
    let is_symmetric = tables.iter().all(|rows| is_symmetric(rows));
    match (is_symmetric, tables.iter().all(|rows| has_diagonal_of(rows, &Token::Number(0)))) {
        (true, true) => " symmetric zero_diagonal",
        (true, false) => " symmetric",
        (false, true) => " zero_diagonal",
        (false, false) => "",
    }
}

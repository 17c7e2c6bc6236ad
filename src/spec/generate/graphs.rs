//! Makes trees and graphs. Paths, stars and caterpillars are as common as random trees.
//!
//! Vertices are numbered from 0 in an order in which every edge of a tree or an acyclic graph runs
//! forward. They get their real numbers last.

use super::{Generation, Made, stuck};
use crate::spec::mistake::Place;
use crate::spec::model::{Graph, GraphRules, Parents};
use crate::spec::number::Number;
use crate::spec::random::Random;
use std::collections::HashSet;

type Edge = (usize, usize);

/// The parent of each vertex from 1 on, which is always an earlier one.
fn tree(vertices: usize, random: &mut Random) -> Vec<usize> {
    let shape = random.below(9);
    let spine = vertices.div_ceil(2);
    let parent = |child: usize| match shape {
        // A path, and a star.
        0 | 1 => child - 1,
        2 => 0,
        // A caterpillar, and a broom: half is a path, from which the other half hangs.
        3 | 4 if child < spine => child - 1,
        3 => child - spine,
        4 => spine - 1,
        // A binary tree, a deep random one, and a shallow random one.
        5 => (child - 1) / 2,
        6 => random.between(child.saturating_sub(3), child - 1),
        _ => random.below(child),
    };
    (1..vertices).map(parent).collect()
}

/// New numbers for the vertices. Vertex 0 often keeps its own, since programs start their search there.
fn labels(vertices: usize, keeps_first: bool, random: &mut Random) -> Vec<usize> {
    let mut labels: Vec<usize> = (0..vertices).collect();
    match random.below(4) {
        0 => {}
        style => {
            random.shuffle(&mut labels[usize::from(keeps_first || style == 1).min(vertices)..])
        }
    }
    labels
}

/// Whether `(a, b)` and `(b, a)` are two different edges that may both be there.
fn has_both_directions(rules: GraphRules) -> bool {
    rules.is_directed && !rules.is_acyclic && !rules.is_ordered
}

/// The different edges that there are among so many vertices.
fn capacity(vertices: usize, rules: GraphRules) -> u128 {
    let vertices = vertices as u128;
    let pairs =
        vertices * vertices.saturating_sub(1) / if has_both_directions(rules) { 1 } else { 2 };
    pairs + if rules.has_no_loops { 0 } else { vertices }
}

/// Adds edges among the first `vertices` until there are `count`.
fn fill(
    edges: &mut Vec<Edge>,
    count: usize,
    vertices: usize,
    rules: GraphRules,
    random: &mut Random,
) {
    let is_allowed = |&(from, to): &Edge| {
        (from != to || !rules.has_no_loops) && (from <= to || has_both_directions(rules))
    };
    let mut taken: HashSet<Edge> = edges.iter().copied().collect();
    if rules.has_no_repeats && capacity(vertices, rules) <= 2 * count as u128 {
        // Drawing at random would hit a taken edge too often.
        let all = (0..vertices).flat_map(|from| (0..vertices).map(move |to| (from, to)));
        let mut free: Vec<Edge> =
            all.filter(|edge| is_allowed(edge) && !taken.contains(edge)).collect();
        random.shuffle(&mut free);
        edges.extend(free.into_iter().take(count - edges.len()));
    }
    while edges.len() < count {
        let edge = (random.below(vertices), random.below(vertices));
        if is_allowed(&edge) && (!rules.has_no_repeats || taken.insert(edge)) {
            edges.push(edge);
        }
    }
}

impl Generation<'_> {
    pub(super) fn parents(&mut self, rules: &Parents, place: Place) -> Made<Vec<Number>> {
        let vertices = rules.vertices.evaluate(&self.values).to_count();
        if vertices == 0 {
            return stuck(place, "a tree needs a vertex".into());
        }
        let mut labels = labels(vertices, rules.root_mark.is_none(), self.random);
        if !rules.is_in_any_order {
            labels.sort_unstable();
        }
        let mut parents = vec![Number::from(rules.root_mark.unwrap_or(0)); vertices];
        for (child, parent) in (1..).zip(tree(vertices, self.random)) {
            parents[labels[child]] = Number::of_count(labels[parent]).plus(rules.base.into());
        }
        Ok(parents.split_off(usize::from(rules.root_mark.is_none())))
    }

    /// Decides both ends of each of `count` edges.
    pub(super) fn plan_edges(&mut self, graph: &Graph, count: usize, place: Place) -> Made<()> {
        let rules = graph.rules;
        let vertices = graph.vertices.evaluate(&self.values).to_count();
        let is_forest = rules.is_acyclic && !rules.is_directed;
        let most = match capacity(vertices, rules) {
            _ if is_forest => vertices.saturating_sub(1) as u128,
            pairs if rules.has_no_repeats || pairs == 0 => pairs,
            _ => u128::MAX,
        };
        if count as u128 > most || (rules.is_connected && count + 1 < vertices) {
            return stuck(
                place,
                format!("no such graph has {vertices} vertices and {count} edges"),
            );
        }
        // The edges cannot touch more vertices than this, though there may be billions.
        let touched = vertices.min(2 * count + 1);
        let mut edges = Vec::with_capacity(count);
        if rules.is_connected || is_forest || self.random.one_in(2) {
            let spanned =
                if is_forest && self.random.one_in(2) { touched } else { touched.min(count + 1) };
            edges.extend(tree(spanned, self.random).into_iter().zip(1..));
            self.random.shuffle(&mut edges[..if spanned > count + 1 { spanned - 1 } else { 0 }]);
            edges.truncate(count);
        }
        // Sometimes the other edges crowd together on as few vertices as will hold them.
        let is_crowded = self.random.one_in(5);
        let crowd = (2..touched).find(|&few| is_crowded && capacity(few, rules) >= count as u128);
        fill(&mut edges, count, crowd.unwrap_or(touched), rules, self.random);
        if !self.random.one_in(4) {
            self.random.shuffle(&mut edges);
        }

        let mut labels = labels(touched, false, self.random);
        if touched < vertices {
            // Those that are touched lie evenly spaced, from the first vertex to the last.
            let spread = |label: usize| {
                (label as u128 * (vertices as u128 - 1) / (touched as u128 - 1).max(1)) as usize
            };
            labels = labels.into_iter().map(spread).collect();
        }
        let turns_edges = !rules.is_directed && !self.random.one_in(4);
        for (from, to) in edges {
            let mut ends = [labels[from], labels[to]];
            if rules.is_ordered {
                ends.sort_unstable();
            } else if turns_edges && self.random.one_in(2) {
                ends.reverse();
            }
            for (id, end) in graph.ends.into_iter().zip(ends) {
                self.plans[id].numbers.push(Number::of_count(end).plus(graph.base.into()));
            }
        }
        Ok(())
    }
}

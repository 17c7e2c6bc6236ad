//! Parses trees and graphs, each of which is a repeat of edges.

use super::lines::Head;
use super::modifiers::{Modifier, PlacedModifier};
use super::{Parsed, Parser};
use crate::spec::expression::{Expression, Operator};
use crate::spec::model::{Extent, Graph, GraphRules, Item, Rows, Statement};

impl Parser<'_> {
    /// What follows the word `shape`, which is `tree`, `graph` or `dag`. Two `heads` name an edge's ends.
    pub(super) fn graph(
        &mut self,
        shape: &str,
        heads: &[Head],
        mut modifiers: Vec<PlacedModifier>,
    ) -> Parsed<Statement> {
        let place = self.lexemes[self.next - 1].place;
        self.expect_symbol("(")?;
        let vertices = self.exact_count()?;
        let mut rules = GraphRules::default();
        let edges = if shape == "tree" {
            rules.is_connected = true;
            self.need_at_most(Expression::constant(1), vertices.clone());
            vertices.clone().plus(-1)
        } else {
            self.expect_symbol(",")?;
            self.exact_count()?
        };
        rules.is_acyclic = shape != "graph";
        rules.is_directed = shape == "dag";
        self.close_call(&mut modifiers)?;
        let mut base = 1;
        let mut weights = None;
        for written in modifiers {
            match written.modifier {
                Modifier::Graph(apply) => apply(&mut rules),
                Modifier::From(first) => base = first,
                Modifier::Weights(range) => weights = Some(range),
                _ => return Err(written.misplaced(&format!("a {shape}"))),
            }
        }
        rules.has_no_loops |= rules.is_acyclic;
        rules.has_no_repeats |= rules.is_acyclic && (shape == "tree" || !rules.is_directed);
        if shape != "tree" {
            self.need_room_for_edges(&vertices, &edges, rules);
        }
        let mut ends = [0; 2];
        let mut repeat = self.repeated(place, Extent::exactly(edges), |parser| {
            let range =
                Extent { low: Expression::constant(base), high: vertices.clone().plus(base - 1) };
            for (index, usual_name) in ["u", "v"].into_iter().enumerate() {
                let name = if heads.len() == 2 { &heads[index].name } else { usual_name };
                ends[index] =
                    parser.define(name, place, None, parser.numbers_in(vec![range.clone()]))?;
            }
            if heads.len() == 2 {
                ends.iter().for_each(|&end| parser.bring_into_scope(end));
            }
            let mut items = Vec::from(ends.map(Item::Variable));
            if let Some(range) = weights {
                items.push(Item::Variable(parser.define(
                    "w",
                    place,
                    None,
                    parser.numbers_in(vec![range]),
                )?));
            }
            parser.rest_of_line(items)
        })?;
        repeat.rows = Rows::Edges(Graph { vertices, base, ends, rules });
        Ok(Statement::Repeat(Box::new(repeat)))
    }

    fn need_room_for_edges(
        &mut self,
        vertices: &Expression,
        edges: &Expression,
        rules: GraphRules,
    ) {
        let one_fewer = vertices.clone().plus(-1);
        if rules.is_connected {
            self.need_at_most(one_fewer.clone(), edges.clone());
        }
        let mut pairs = vertices.clone().then(Operator::Multiply, one_fewer.clone());
        if !rules.is_directed || rules.is_acyclic || rules.is_ordered {
            pairs = pairs.then(Operator::Divide, Expression::constant(2));
        }
        if !rules.has_no_loops {
            pairs = pairs.then(Operator::Add, vertices.clone());
        }
        let most = if rules.is_acyclic && !rules.is_directed {
            one_fewer.then(Operator::Max, Expression::constant(0))
        } else if rules.has_no_repeats {
            pairs
        } else {
            // Any number of edges will do, if there is a place for one.
            pairs.then(Operator::Multiply, Expression::constant(u64::MAX))
        };
        self.need_at_most(edges.clone(), most);
    }
}

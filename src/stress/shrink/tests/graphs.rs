//! Trees and graphs.

use super::*;

type Edges = Vec<Vec<i64>>;

fn tree(random: &mut Random, n: i64) -> Edges {
    let names = random.permutation(n);
    (1..n)
        .map(|child| vec![names[child as usize], names[random.between(0, child - 1) as usize]])
        .collect()
}

fn connected(random: &mut Random, n: i64) -> Edges {
    let mut edges = tree(random, n);
    for _ in 0..n / 2 {
        let (a, b) = (random.between(1, n), random.between(1, n));
        let is_new = a != b && !edges.contains(&vec![a, b]) && !edges.contains(&vec![b, a]);
        edges.extend(is_new.then(|| vec![a, b]));
    }
    edges
}

fn printed(edges: &Edges) -> String {
    edges.iter().map(|edge| line(edge)).collect()
}

/// The edges of a simple, connected graph.
fn read_edges(input: &mut Input, n: i64, count: i64, width: usize) -> Option<Edges> {
    let edges: Edges = (0..count)
        .map(|_| input.any().filter(|edge| edge.len() == width))
        .collect::<Option<_>>()?;
    let (mut reached, mut pairs) = (HashSet::from([1]), HashSet::new());
    for edge in &edges {
        let (a, b) = (edge[0].min(edge[1]), edge[0].max(edge[1]));
        require(1 <= a && a < b && b <= n && pairs.insert((a, b)))?;
    }
    for (a, b) in (0..n).flat_map(|_| &pairs) {
        if reached.contains(a) || reached.contains(b) {
            reached.extend([a, b]);
        }
    }
    (reached.len() as i64 == n).then_some(edges)
}

fn has_fork(edges: &Edges) -> bool {
    let degree = |vertex: &i64| edges.iter().filter(|edge| edge[..2].contains(vertex)).count();
    edges.iter().any(|edge| edge[..2].iter().any(|vertex| degree(vertex) >= 3))
}

#[test]
fn a_tree() {
    check(
        14,
        |random, n| format!("{n}\n{}", printed(&tree(random, n))),
        |input| {
            let [n] = input.record()?;
            Some(has_fork(&read_edges(input, n, n - 1, 2)?))
        },
    );
}

#[test]
fn trees_with_values_in_several_tests() {
    check(
        12,
        |random, n| {
            let test = |random: &mut Random| {
                let n = random.between(1, n) + 1;
                format!("{n}\n{}{}", line(&random.list(n, 1, 60)), printed(&tree(random, n)))
            };
            format!("{}\n{}", 1 + n / 4, random.lines(1 + n / 4, test))
        },
        |input| {
            let [tests] = input.record()?;
            input.any_of(tests, |input| {
                let [n] = input.record()?;
                let (values, edges) = (input.list(n, 1, 60)?, read_edges(input, n, n - 1, 2)?);
                Some(
                    edges
                        .iter()
                        .any(|edge| values[edge[0] as usize - 1] == values[edge[1] as usize - 1]),
                )
            })
        },
    );
}

#[test]
fn a_list_of_parents() {
    check(
        8,
        |random, n| {
            format!(
                "{}\n{}",
                n + 1,
                line(&(1..=n).map(|last| random.between(1, last)).collect::<Vec<_>>())
            )
        },
        |input| {
            let [n] = input.record()?;
            let mut depths = vec![0];
            for parent in input.list(n - 1, 1, n)? {
                depths.push(depths.get(parent as usize - 1)? + 1);
            }
            Some(depths.contains(&3))
        },
    );
}

#[test]
fn a_connected_graph_with_weights() {
    check(
        24,
        |random, n| {
            let mut edges = connected(random, n + 1);
            edges.iter_mut().for_each(|edge| edge.push(random.between(1, 1000)));
            format!("{} {}\n{}", n + 1, edges.len(), printed(&edges))
        },
        |input| {
            let [n, m] = input.record()?;
            let edges = read_edges(input, n, m, 3)?;
            Some(m >= n && edges.iter().any(|edge| edge[2] > 900))
        },
    );
}

#[test]
fn a_graph_from_zero_with_as_many_edges_as_vertices() {
    check(
        12,
        |random, n| {
            format!("{n} {n}\n{}", random.lines(n, |random| line(&random.list(2, 0, n - 1))))
        },
        |input| {
            let [n, m] = input.record()?;
            let arcs: Edges = (0..m).map(|_| input.list(2, 0, n - 1)).collect::<Option<_>>()?;
            Some(arcs.iter().any(|arc| arc[0] != arc[1] && arcs.contains(&vec![arc[1], arc[0]])))
        },
    );
}

#[test]
fn a_tree_and_queries() {
    check(
        20,
        |random, n| {
            let queries = random.between(1, n);
            let edges = printed(&tree(random, n + 1));
            format!(
                "{} {queries}\n{edges}{}",
                n + 1,
                random.lines(queries, |random| line(&random.list(2, 1, n + 1)))
            )
        },
        |input| {
            let [n, queries] = input.record()?;
            let edges = read_edges(input, n, n - 1, 2)?;
            input.any_of(queries, |input| Some(edges.contains(&input.list(2, 1, n)?)))
        },
    );
}

#[test]
fn a_graph_and_two_of_its_vertices() {
    check(
        22,
        |random, n| {
            let (edges, ends) = (connected(random, n + 1), random.permutation(n + 1));
            format!("{} {}\n{}{}", n + 1, edges.len(), printed(&edges), line(&ends[..2]))
        },
        |input| {
            let [n, m] = input.record()?;
            let edges = read_edges(input, n, m, 2)?;
            let ends = input.list(2, 1, n).filter(|ends| ends[0] != ends[1])?;
            Some(!edges.iter().any(|edge| edge.contains(&ends[0]) && edge.contains(&ends[1])))
        },
    );
}

#[test]
fn a_symmetric_matrix() {
    check(
        20,
        |random, n| {
            let weights = random.list(n * n, 1, 99);
            let weight = |a: i64, b: i64| {
                if a == b { 0 } else { weights[(a.min(b) * n + a.max(b)) as usize] }
            };
            let rows = (0..n).map(|a| line(&(0..n).map(|b| weight(a, b)).collect::<Vec<_>>()));
            format!("{n}\n{}", rows.collect::<String>())
        },
        |input| {
            let [n] = input.record()?;
            let rows: Edges = (0..n).map(|_| input.list(n, 0, 99)).collect::<Option<_>>()?;
            let pairs = || (0..rows.len()).flat_map(|a| (0..rows.len()).map(move |b| (a, b)));
            require(pairs().all(|(a, b)| rows[a][b] == rows[b][a] && (a != b || rows[a][a] == 0)))?;
            Some(
                pairs().any(|(a, b)| {
                    (0..rows.len()).any(|via| rows[a][via] + rows[via][b] < rows[a][b])
                }),
            )
        },
    );
}

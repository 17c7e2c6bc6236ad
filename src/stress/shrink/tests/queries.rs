//! Queries, and other lines that each stand for one thing.

use super::*;

#[test]
fn range_queries() {
    check(
        14,
        |random, n| {
            let query = |random: &mut Random| {
                let left = random.between(1, n);
                line(&[left, random.between(left, n)])
            };
            format!("{n} {n}\n{}{}", line(&random.list(n, 1, 99)), random.lines(n, query))
        },
        |input| {
            let [n, queries] = input.record()?;
            let numbers = input.list(n, 1, 99)?;
            input.any_of(queries, |input| {
                let ends = input.list(2, 1, n).filter(|ends| ends[0] <= ends[1])?;
                Some(has_pair(&numbers[ends[0] as usize - 1..ends[1] as usize]))
            })
        },
    );
}

#[test]
fn queries_of_several_types() {
    check(
        24,
        |random, n| {
            let query = |random: &mut Random| match (random.between(1, 3), random.between(1, n)) {
                (1, at) => line(&[1, at, random.between(100, 999)]),
                (2, left) => line(&[2, left, random.between(left, n)]),
                _ => line(&[3]),
            };
            let queries = random.between(n, 2 * n);
            format!("{}{queries}\n{}", counted(random, n), random.lines(queries, query))
        },
        |input| {
            let [n] = input.record()?;
            let (_, [queries]) = (input.list(n, 1, 99)?, input.record()?);
            let mut changed = Vec::new();
            input.any_of(queries, |input| match input.any()?[..] {
                [1, at, 100..=999] => {
                    require((1..=n).contains(&at)).map(|()| changed.push(at)).map(|()| false)
                }
                [2, left, right] => require(1 <= left && left <= right && right <= n)
                    .map(|()| changed.contains(&right)),
                [3] => Some(false),
                _ => None,
            })
        },
    );
}

#[test]
fn commands_by_name() {
    check(
        20,
        |random, n| {
            let command = |random: &mut Random| match random.between(0, 2) {
                0 => "pop\n".into(),
                _ => format!("push {}\n", random.between(1, 20)),
            };
            format!("{n}\n{}", random.lines(n, command))
        },
        |input| {
            let ([n], mut stack) = (input.record()?, Vec::new());
            input.any_of(n, |input| match input.text()? {
                "pop" => Some(stack.pop().is_some_and(|top| stack.contains(&top))),
                push => push
                    .strip_prefix("push ")?
                    .parse::<u8>()
                    .ok()
                    .map(|top| stack.push(top))
                    .map(|()| false),
            })
        },
    );
}

#[test]
fn lines_that_each_announce_a_list() {
    check(
        8,
        |random, n| {
            let set = |random: &mut Random| {
                let length = random.between(1, n);
                format!("{length} {}", line(&random.list(length, 1, 99)))
            };
            format!("{n}\n{}", random.lines(n, set))
        },
        |input| {
            let [n] = input.record()?;
            input.any_of(n, |input| {
                let set = input.any().filter(|set| set.first() == Some(&(set.len() as i64 - 1)))?;
                Some(has_pair(&set[1..]))
            })
        },
    );
}

#[test]
fn a_string_and_positions_in_it() {
    check(
        10,
        |random, n| {
            let queries = random.between(1, n);
            let positions = random.lines(queries, |random| line(&random.list(2, 1, n)));
            format!("{}\n{queries}\n{positions}", random.word(n, "abc"))
        },
        |input| {
            let (word, [queries]) = (input.text()?.as_bytes(), input.record()?);
            input.any_of(queries, |input| {
                let at = input.list(2, 1, word.len() as i64)?;
                Some(word[at[0] as usize - 1] > word[at[1] as usize - 1])
            })
        },
    );
}

#[test]
fn points_with_decimals() {
    check(
        16,
        |random, n| {
            let point = |random: &mut Random| {
                let [x, y] = [0; 2].map(|_| random.between(-9999, 9999) as f64 / 100.0);
                format!("{x:.2} {y:.2}\n")
            };
            format!("{n}\n{}", random.lines(n, point))
        },
        |input| {
            let [n] = input.record()?;
            input.any_of(n, |input| {
                let (x, y) = input.text()?.split_once(' ')?;
                Some(x.parse::<f64>().ok()? > y.parse::<f64>().ok()? + 50.0)
            })
        },
    );
}

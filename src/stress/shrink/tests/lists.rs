//! Lists of numbers, alone and in several tests.

use super::*;

pub fn has_pair(numbers: &[i64]) -> bool {
    numbers.iter().collect::<HashSet<_>>().len() < numbers.len()
}

pub fn counted(random: &mut Random, length: i64) -> String {
    format!("{length}\n{}", line(&random.list(length, 1, 99)))
}

fn counted_pair(input: &mut Input) -> Option<bool> {
    let [n] = input.record()?;
    require(n >= 1)?;
    Some(has_pair(&input.list(n, 1, 99)?))
}

#[test]
fn a_counted_list() {
    check(6, counted, counted_pair);
}

#[test]
fn values_stay_within_those_seen() {
    let generator: Generator = |random, _| format!("200\n{}", line(&random.list(200, 500, 900)));
    let rules: Rules = |input| {
        let [n] = input.record()?;
        Some(has_pair(&input.list(n, 500, 900)?))
    };
    assert_eq!(shrunk(generator, rules, Source::AlwaysLarge, false, 1), "2\n500 500\n");
}

#[test]
fn one_number_to_a_line() {
    check(
        6,
        |random, n| format!("{n}\n{}", random.lines(n, |random| line(&random.list(1, 1, 99)))),
        |input| {
            let [n] = input.record()?;
            Some(has_pair(
                &(0..n).map(|_| Some(input.list(1, 1, 99)?[0])).collect::<Option<Vec<_>>>()?,
            ))
        },
    );
}

#[test]
fn a_count_on_the_line_of_its_list() {
    check(
        6,
        |random, n| format!("{n} {}", line(&random.list(n, 1, 99))),
        |input| {
            let numbers = input.any()?;
            require(*numbers.first()? == numbers.len() as i64 - 1)?;
            Some(has_pair(&numbers[1..]))
        },
    );
}

#[test]
fn a_list_with_no_count() {
    check(4, |random, n| line(&random.list(n, 1, 99)), |input| Some(has_pair(&input.any()?)));
}

#[test]
fn lines_until_the_end() {
    check(
        6,
        |random, n| random.lines(n, |random| line(&random.list(2, 1, 50))),
        |input| {
            let lines = input.0.clone().count() as i64;
            input.any_of(lines, |input| input.record().map(|[a, b]| a + b > 90))
        },
    );
}

#[test]
fn several_tests() {
    check(
        8,
        |random, n| {
            let test = |random: &mut Random| {
                let length = random.between(1, n);
                counted(random, length)
            };
            format!("{n}\n{}", random.lines(n, test))
        },
        |input| {
            let [tests] = input.record()?;
            input.any_of(tests, counted_pair)
        },
    );
}

#[test]
fn one_test_is_enough_though_the_generator_makes_at_least_three() {
    check(
        8,
        |random, n| {
            let tests = random.between(3, 6);
            format!("{tests}\n{}", random.lines(tests, |random| counted(random, n)))
        },
        |input| {
            let [tests] = input.record()?;
            input.any_of(tests, counted_pair)
        },
    );
}

#[test]
fn several_tests_whose_sizes_are_all_equal() {
    check(
        8,
        |random, n| format!("{n}\n{}", random.lines(n, |random| counted(random, n))),
        |input| {
            let [tests] = input.record()?;
            input.any_of(tests, counted_pair)
        },
    );
}

#[test]
fn tests_until_a_zero() {
    check(
        8,
        |random, n| random.lines(1 + n / 3, |random| counted(random, n)) + "0\n",
        |input| {
            let mut fails = false;
            while input.0.clone().next()? != "0" {
                fails |= counted_pair(input)?;
            }
            input.text().map(|_| fails)
        },
    );
}

#[test]
fn a_second_number_that_may_not_exceed_the_count() {
    check(
        12,
        |random, n| format!("{n} {}\n{}", random.between(1, n), line(&random.list(n, -50, 50))),
        |input| {
            let [n, k] = input.record()?;
            require((1..=n).contains(&k))?;
            Some(
                input
                    .list(n, -50, 50)?
                    .windows(k as usize)
                    .any(|part| k > 1 && part.iter().all(|&a| a < 0)),
            )
        },
    );
}

#[test]
fn two_lists_of_one_length() {
    check(
        12,
        |random, n| counted(random, n) + &line(&random.list(n, 1, 99)),
        |input| {
            let [n] = input.record()?;
            let (a, b) = (input.list(n, 1, 99)?, input.list(n, 1, 99)?);
            Some(a.iter().zip(&b).any(|(a, b)| a == b))
        },
    );
}

#[test]
fn two_sorted_lists_of_two_lengths() {
    check(
        12,
        |random, n| {
            let mut lists = [n, random.between(1, n)].map(|length| random.list(length, 1, 99));
            lists.iter_mut().for_each(|list| list.sort_unstable());
            format!("{n} {}\n{}{}", lists[1].len(), line(&lists[0]), line(&lists[1]))
        },
        |input| {
            let [n, m] = input.record()?;
            let (a, b) = (input.list(n, 1, 99)?, input.list(m, 1, 99)?);
            require(a.is_sorted() && b.is_sorted())?;
            Some(a.iter().any(|number| b.contains(number)))
        },
    );
}

#[test]
fn twice_as_many_numbers() {
    check(
        8,
        |random, n| format!("{n}\n{}", line(&random.list(2 * n, 1, 20))),
        |input| {
            let [n] = input.record()?;
            Some(input.list(2 * n, 1, 20)?.chunks(2).any(|pair| pair[0] == pair[1]))
        },
    );
}

#[test]
fn a_length_that_is_not_understood_is_left_alone() {
    check_from(
        &[Source::Sized],
        300,
        |random, n| format!("{}\n{}", 1 + n % 6, line(&random.list(3 << (1 + n % 6), 1, 99))),
        |input| {
            let [n] = input.record()?;
            require((0..20).contains(&n))?;
            Some(has_pair(&input.list(3 << n, 1, 99)?))
        },
    );
}

#[test]
fn a_permutation() {
    check(
        8,
        |random, n| format!("{n}\n{}", line(&random.permutation(n))),
        |input| {
            let [n] = input.record()?;
            let items = input.list(n, 1, n).filter(|items| !has_pair(items))?;
            Some(items.windows(3).any(|part| part[0] > part[1] && part[1] > part[2]))
        },
    );
}

#[test]
fn a_permutation_with_a_long_cycle() {
    check(
        10,
        |random, n| {
            format!(
                "{n}\n{}",
                line(&random.permutation(n).iter().map(|a| a - 1).collect::<Vec<_>>())
            )
        },
        |input| {
            let [n] = input.record()?;
            let next = input.list(n, 0, n - 1).filter(|items| !has_pair(items))?;
            let cycle = |start: i64| {
                (0..4)
                    .scan(start, |at, _| Some(std::mem::replace(at, next[*at as usize])))
                    .collect::<Vec<_>>()
            };
            Some((0..n).any(|start| !has_pair(&cycle(start))))
        },
    );
}

#[test]
fn a_threshold_is_found_exactly() {
    let generator: Generator = |random, _| line(&random.list(1, 1, 1_000_000_000_000));
    let rules: Rules = |input| input.record().map(|[n]| n > i32::MAX.into());
    assert_eq!(shrunk(generator, rules, Source::Sized, true, 1), "2147483648\n");
}

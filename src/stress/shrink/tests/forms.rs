//! Lists, multi-test inputs, strings, grids and queries.

use super::*;

fn has_pair(numbers: &[i64]) -> bool {
    numbers.iter().collect::<HashSet<_>>().len() < numbers.len()
}

fn counted(random: &mut Random, length: i64) -> String {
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
fn a_string_with_its_length() {
    check(
        8,
        |random, n| format!("{n}\n{}\n", random.word(n, "abcあ")),
        |input| {
            let [n] = input.record()?;
            Some(input.word(n)?.contains("bあ"))
        },
    );
}

#[test]
fn binary_strings_in_several_tests() {
    check(
        9,
        |random, n| {
            let test = |random: &mut Random| {
                let length = random.between(1, n);
                format!("{length}\n{}\n", random.word(length, "01"))
            };
            format!("{n}\n{}", random.lines(n, test))
        },
        |input| {
            let [tests] = input.record()?;
            input.any_of(tests, |input| {
                let [n] = input.record()?;
                let word =
                    input.word(n).filter(|word| word.bytes().all(|bit| b"01".contains(&bit)))?;
                Some(word.contains("1101"))
            })
        },
    );
}

#[test]
fn two_strings_of_equal_length() {
    check(
        6,
        |random, n| format!("{}\n{}\n", random.word(n, "abc"), random.word(n, "abc")),
        |input| {
            let (a, b) = (input.text()?, input.text()?);
            require(a.len() == b.len() && !a.is_empty())?;
            Some(a.bytes().zip(b.bytes()).filter(|(a, b)| a > b).count() > 1)
        },
    );
}

#[test]
fn balanced_brackets() {
    fn brackets(random: &mut Random, pairs: i64) -> String {
        let inside = if pairs == 0 { return String::new() } else { random.between(0, pairs - 1) };
        format!("({}){}", brackets(random, inside), brackets(random, pairs - 1 - inside))
    }
    check(
        7,
        |random, n| brackets(random, n) + "\n",
        |input| {
            let word = input.text()?;
            let depth = word.bytes().try_fold(0_u32, |depth, byte| {
                depth.checked_add_signed(if byte == b'(' { 1 } else { -1 })
            });
            (depth == Some(0)).then(|| word.contains("((("))
        },
    );
}

#[test]
fn a_sentence_keeps_its_blanks() {
    check(
        4,
        |random, n| random.word(3 * n, "ab  ") + "\n",
        |input| Some(input.text()?.contains("  b")),
    );
}

#[test]
fn a_grid() {
    check(
        10,
        |random, n| format!("{n} {n}\n{}", random.lines(n, |random| random.word(n, "..#") + "\n")),
        |input| {
            let [height, width] = input.record()?;
            let rows = (0..height).map(|_| input.word(width)).collect::<Option<Vec<_>>>()?;
            let has_block = |pair: &[&str]| {
                pair[0].match_indices("##").any(|(at, _)| pair[1][at..].starts_with('#'))
            };
            Some(rows.windows(2).any(has_block))
        },
    );
}

#[test]
fn a_maze_keeps_its_start_and_goal() {
    check(
        14,
        |random, n| {
            let (height, width) = (n + 1, random.between(1, n) + 1);
            let mut cells = random.word(height * width, "..#").into_bytes();
            let order = random.permutation(height * width);
            (cells[order[0] as usize - 1], cells[order[1] as usize - 1]) = (b'S', b'G');
            let rows = cells.chunks(width as usize).map(|row| String::from_utf8_lossy(row) + "\n");
            format!("{height} {width}\n{}", rows.collect::<String>())
        },
        |input| {
            let [height, width] = input.record()?;
            let cells =
                (0..height).map(|_| input.word(width)).collect::<Option<Vec<_>>>()?.join("\n");
            require(cells.matches('S').count() == 1 && cells.matches('G').count() == 1)?;
            Some(cells.contains("S#"))
        },
    );
}

#[test]
fn a_square_of_numbers() {
    check(
        12,
        |random, n| format!("{n}\n{}", random.lines(n, |random| line(&random.list(n, 0, 99)))),
        |input| {
            let [n] = input.record()?;
            input.any_of(n, |input| Some(has_pair(&input.list(n, 0, 99)?)))
        },
    );
}

#[test]
fn a_square_on_one_line() {
    check(
        12,
        |random, n| format!("{n} {}", line(&random.list(n * n, 0, 1))),
        |input| {
            let numbers = input.any()?;
            let side = *numbers.first().filter(|&&side| side > 0)? as usize;
            require(numbers.len() == side * side + 1)?;
            Some(numbers[1..].chunks(side).any(|row| row.windows(2).any(|pair| pair == [1, 1])))
        },
    );
}

#[test]
fn grids_of_digits_in_several_tests() {
    check(
        10,
        |random, n| {
            let test = |random: &mut Random| {
                let (height, width) = (random.between(1, n), random.between(1, n));
                format!(
                    "{height} {width}\n{}",
                    random.lines(height, |random| random.word(width, "123") + "\n")
                )
            };
            format!("{}\n{}", 1 + n / 5, random.lines(1 + n / 5, test))
        },
        |input| {
            let [tests] = input.record()?;
            input.any_of(tests, |input| {
                let [height, width] = input.record()?;
                input.any_of(height, |input| Some(input.word(width)?.contains("321")))
            })
        },
    );
}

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

#[test]
fn a_threshold_is_found_exactly() {
    let generator: Generator = |random, _| line(&random.list(1, 1, 1_000_000_000_000));
    let rules: Rules = |input| input.record().map(|[n]| n > i32::MAX.into());
    assert_eq!(shrunk(generator, rules, Source::Sized, true, 1), "2147483648\n");
}

//! Less usual layouts, and words with a structure.

use super::*;

const GENERATED: [Source; 2] = [Source::Sized, Source::AlwaysLarge];

#[test]
fn times_of_day() {
    check(
        14,
        |random, n| {
            let time = |random: &mut Random| {
                format!("{:02}:{:02}\n", random.between(0, 19), random.between(0, 59))
            };
            format!("{n}\n{}", random.lines(n, time))
        },
        |input| {
            let [n] = input.record()?;
            input.any_of(n, |input| {
                let (hours, minutes) = input.word(5)?.split_once(':')?;
                let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
                (hours < 20 && minutes < 60).then_some(hours == 12)
            })
        },
    );
}

#[test]
fn an_expression() {
    check_from(
        &GENERATED,
        8,
        |random, n| {
            random.lines(n, |random| random.word(1, "123456789") + &random.word(1, "+*"))
                + &random.word(1, "123")
                + "\n"
        },
        |input| {
            let text = input.text()?;
            require(text.split(['+', '*']).all(|term| term.parse::<u8>().is_ok()))?;
            Some(text.contains('+') && text.contains('*'))
        },
    );
}

#[test]
fn names_with_scores() {
    check(
        16,
        |random, n| {
            let person = |random: &mut Random| {
                let length = random.between(1, 8);
                format!(
                    "{}{} {}\n",
                    random.word(1, "ABC"),
                    random.word(length, "abcdefg"),
                    random.between(0, 100)
                )
            };
            format!("{n}\n{}", random.lines(n, person))
        },
        |input| {
            let ([n], mut scores) = (input.record()?, HashSet::new());
            input.any_of(n, |input| {
                let (name, score) = input.text()?.split_once(' ')?;
                require(name.starts_with(char::is_uppercase))?;
                Some(!scores.insert(score.parse::<u8>().ok()?))
            })
        },
    );
}

#[test]
fn words_on_one_line() {
    check(
        8,
        |random, n| {
            let word = |random: &mut Random| {
                let length = random.between(1, 4);
                random.word(length, "abc") + " "
            };
            format!("{n}\n{}\n", random.lines(n, word))
        },
        |input| {
            let ([n], words) =
                (input.record()?, input.text()?.split_whitespace().collect::<Vec<_>>());
            require(words.len() as i64 == n)?;
            Some(words.windows(2).any(|pair| pair[0] != pair[1] && pair[1].starts_with(pair[0])))
        },
    );
}

#[test]
fn a_huge_number() {
    check(
        4,
        |random, n| format!("{}{}\n", random.word(1, "123456789"), random.word(n, "0123456789")),
        |input| {
            input
                .text()
                .filter(|number| !number.starts_with('0'))
                .map(|number| number.contains("00"))
        },
    );
}

#[test]
fn coins_keep_their_few_values() {
    check_from(
        &GENERATED,
        8,
        |random, n| {
            format!(
                "{n}\n{}",
                line(
                    &(0..n)
                        .map(|_| [1, 5, 10, 50][random.between(0, 3) as usize])
                        .collect::<Vec<_>>()
                )
            )
        },
        |input| {
            let [n] = input.record()?;
            let coins = input
                .list(n, 1, 50)
                .filter(|coins| coins.iter().all(|coin| [1, 5, 10, 50].contains(coin)))?;
            Some(coins.windows(2).any(|pair| pair[0] > pair[1] + 6))
        },
    );
}

#[test]
fn a_polynomial() {
    check(
        8,
        |random, n| format!("{n}\n{}", line(&random.list(n + 1, -9, 9))),
        |input| {
            let [n] = input.record()?;
            Some(input.list(n + 1, -9, 9)?[0] == -1)
        },
    );
}

#[test]
fn a_triangle() {
    check(
        14,
        |random, n| {
            format!("{n}\n{}", (1..=n).map(|row| line(&random.list(row, 0, 9))).collect::<String>())
        },
        |input| {
            let ([n], mut row) = (input.record()?, 0);
            input.any_of(n, |input| {
                row += 1;
                Some(input.list(row, 0, 9)?[0] > 5 && row == 3)
            })
        },
    );
}

#[test]
fn two_squares() {
    // A row goes with the column of its number, so the last step to 1 by 1 may not be open.
    check(
        14,
        |random, n| format!("{n}\n{}", random.lines(2 * n, |random| random.word(n, "ox") + "\n")),
        |input| {
            let [n] = input.record().filter(|&[n]| n > 0)?;
            let rows = (0..2 * n).map(|_| input.word(n)).collect::<Option<Vec<_>>>()?;
            Some(rows[0] != rows[n as usize])
        },
    );
}

#[test]
fn tests_set_apart_by_empty_lines() {
    check(
        14,
        |random, n| {
            let test = |random: &mut Random| {
                let points = random.between(1, n);
                format!(
                    "\n{points}\n{}",
                    random.lines(points, |random| line(&random.list(2, -99, 99)))
                )
            };
            format!("{}\n{}", 1 + n / 3, random.lines(1 + n / 3, test))
        },
        |input| {
            let [tests] = input.record()?;
            input.any_of(tests, |input| {
                let ([], [points]) = (input.record()?, input.record()?);
                input.any_of(points, |input| input.record().map(|[x, y]| x == y))
            })
        },
    );
}

#[test]
fn tests_with_four_parts() {
    check(
        24,
        |random, n| {
            let test = |random: &mut Random| {
                let [a, b, c] = [0; 3].map(|_| random.between(1, n));
                let lists = line(&random.list(a, 1, 999)) + &line(&random.list(b, 1, 999));
                let pairs =
                    random.lines(c, |random| line(&[random.between(1, a), random.between(1, b)]));
                format!("{a} {b} {c}\n{lists}{pairs}{}\n", random.word(a, "LR"))
            };
            format!("{}\n{}", 1 + n / 4, random.lines(1 + n / 4, test))
        },
        |input| {
            let [tests] = input.record()?;
            input.any_of(tests, |input| {
                let [a, b, c] = input.record()?;
                let (left, right) = (input.list(a, 1, 999)?, input.list(b, 1, 999)?);
                let fails = input.any_of(c, |input| {
                    let [i, j] = input.record()?;
                    Some(
                        left.get(usize::try_from(i - 1).ok()?)?
                            > right.get(usize::try_from(j - 1).ok()?)?,
                    )
                })?;
                input.word(a).map(|_| fails)
            })
        },
    );
}

#[test]
fn a_knapsack() {
    check(
        16,
        |random, n| {
            let capacity = random.between(50, 100);
            format!(
                "{n} {capacity}\n{}",
                random.lines(n, |random| line(&[
                    random.between(1, capacity),
                    random.between(1, 999)
                ]))
            )
        },
        |input| {
            let [n, capacity] = input.record()?;
            require(capacity >= 50)?;
            input.any_of(n, |input| {
                input
                    .record()
                    .filter(|[weight, _]| *weight <= capacity)
                    .map(|[weight, _]| weight == capacity)
            })
        },
    );
}

#[test]
fn cells_of_a_board_that_is_not_drawn() {
    check(
        18,
        |random, n| {
            let (height, width, count) =
                (random.between(1, n), random.between(1, n), random.between(1, n));
            let cells = random.lines(count, |random| {
                line(&[random.between(1, height), random.between(1, width)])
            });
            format!("{height} {width} {count}\n{cells}")
        },
        |input| {
            let [height, width, count] = input.record()?;
            input.any_of(count, |input| {
                let [row, column] = input.record()?;
                ((1..=height).contains(&row) && (1..=width).contains(&column))
                    .then_some(row > column + 2)
            })
        },
    );
}

#[test]
fn a_board_of_fixed_size_keeps_it() {
    check(
        72,
        |random, _| random.lines(8, |random| random.word(8, "...QK") + "\n"),
        |input| input.any_of(8, |input| Some(input.word(8)?.contains("QK"))),
    );
}

#[test]
fn counts_on_lines_of_their_own() {
    check(
        12,
        |random, n| {
            let m = random.between(1, n);
            format!("{n}\n{m}\n{}", random.lines(n + m, |random| line(&random.list(1, 1, 50))))
        },
        |input| {
            let ([n], [m]) = (input.record()?, input.record()?);
            let mut read =
                |count| (0..count).map(|_| input.list(1, 1, 50)).collect::<Option<Vec<_>>>();
            let (known, asked) = (read(n)?, read(m)?);
            Some(asked.iter().any(|number| known.contains(number)))
        },
    );
}

#[test]
fn adjacency_lists() {
    check(
        12,
        |random, n| {
            let neighbours = |random: &mut Random| {
                let degree = random.between(0, n.min(4));
                line(&[vec![degree], random.list(degree, 1, n)].concat())
            };
            format!("{n}\n{}", random.lines(n, neighbours))
        },
        |input| {
            let ([n], mut vertex) = (input.record()?, 0);
            input.any_of(n, |input| {
                let list =
                    input.any().filter(|list| list.first() == Some(&(list.len() as i64 - 1)))?;
                vertex += 1;
                list[1..]
                    .iter()
                    .all(|next| (1..=n).contains(next))
                    .then(|| list[1..].contains(&vertex))
            })
        },
    );
}

#[test]
fn a_count_after_another_number() {
    check(
        10,
        |random, n| format!("{} {n}\n{}", random.between(1, 1000), line(&random.list(n, 1, 1000))),
        |input| {
            let [limit, n] = input.record()?;
            Some(input.list(n, 1, 1000)?.iter().any(|&number| number > limit))
        },
    );
}

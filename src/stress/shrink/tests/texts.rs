//! Strings and grids.

use super::*;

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

//! Prints a board with sides up to `SIZE / 2 + 2` and an automaton. With a SHAPE, the board is the
//! largest square.
//!
//! Shapes: `random` (some transitions missing), `word` (only one path's word is accepted), `ending`
//! (any word that ends like one path's) and `miscount` (a letter count that the board lacks). The
//! last two have no missing transitions, so only the shape of a path can cut a search short.

#[path = "../kit/random.rs"]
mod random;

use random::{Random, Request};

const SHAPES: [&str; 4] = ["random", "word", "ending", "miscount"];
const LETTERS: [char; 4] = ['ク', 'リ', 'ス', 'マ'];

/// Four transitions, to states numbered from 1, and whether the state accepts.
type State = ([usize; 4], bool);

/// The word of a random path through all cells.
fn path_word(random: &mut Random, board: &[Vec<usize>]) -> Vec<usize> {
    let width = board[0].len();
    let snake = |index: usize| match (index / width, index % width) {
        (row, column) if row % 2 == 0 => (row, column),
        (row, column) => (row, width - 1 - column),
    };
    let mut path: Vec<_> = (0..board.len() * width).map(snake).collect();
    for _ in 0..2000 {
        // Linking the first cell to a neighbour and reversing what precedes that keeps a full path.
        let index = random.below(path.len());
        if path[0].0.abs_diff(path[index].0) + path[0].1.abs_diff(path[index].1) == 1 {
            path[..index].reverse();
        }
        if random.chance(50) {
            path.reverse();
        }
    }
    path.iter().map(|&(row, column)| board[row][column]).collect()
}

fn random_automaton(random: &mut Random, state_count: usize) -> Vec<State> {
    let missing_percent = random.between(5, 40);
    let mut states = vec![([0; 4], false); state_count];
    for (transitions, accepting) in &mut states {
        for next in transitions {
            if !random.chance(missing_percent) {
                *next = random.between(1, state_count);
            }
        }
        *accepting = random.chance(30);
    }
    states
}

fn word_automaton(word: &[usize]) -> Vec<State> {
    let mut states = vec![([0; 4], false); word.len()];
    for (index, &letter) in word.iter().enumerate() {
        states[index].0[letter] = index + 2;
    }
    states.push(([0; 4], true));
    states
}

/// State `k + 1` means that the word so far ends with the first `k` letters of `ending`.
fn ending_automaton(ending: &[usize]) -> Vec<State> {
    let next = |matched: usize, letter: usize| {
        let seen = [&ending[..matched], &[letter]].concat();
        1 + (0..=ending.len()).rfind(|&length| seen.ends_with(&ending[..length])).unwrap_or(0)
    };
    (0..=ending.len())
        .map(|matched| ([0, 1, 2, 3].map(|letter| next(matched, letter)), matched == ending.len()))
        .collect()
}

/// Counts the first letter of `word` modulo `modulus`, and accepts every count but the true one.
fn miscount_automaton(word: &[usize], modulus: usize) -> Vec<State> {
    let total = word.iter().filter(|&&letter| letter == word[0]).count();
    let state = |count: usize| {
        let next = |letter| 1 + (count + usize::from(letter == word[0])) % modulus;
        ([0, 1, 2, 3].map(next), count != total % modulus)
    };
    (0..modulus).map(state).collect()
}

fn main() {
    let Request { mut random, size, shape } = Request::from_arguments();
    let longest = (size / 2 + 2).min(6);
    let shortest = if shape.is_some() { longest } else { 1 };
    let shape = shape.unwrap_or_else(|| random.pick(&SHAPES).to_string());
    let (height, width) = (random.between(shortest, longest), random.between(shortest, longest));
    let board: Vec<Vec<usize>> =
        (0..height).map(|_| (0..width).map(|_| random.below(4)).collect()).collect();
    let word = path_word(&mut random, &board);
    let state_count = size.min(49) + 1;
    let states = match shape.as_str() {
        "random" => random_automaton(&mut random, state_count),
        "word" => word_automaton(&word),
        "ending" => ending_automaton(&word[word.len() / 2..]),
        "miscount" => miscount_automaton(&word, state_count),
        _ => {
            eprintln!("SHAPE is one of {}", SHAPES.join(", "));
            std::process::exit(2);
        }
    };

    println!("{height} {width}");
    for row in board {
        println!("{}", row.iter().map(|&letter| LETTERS[letter]).collect::<String>());
    }
    println!("{}", states.len());
    for (transitions, accepting) in states {
        let transitions = transitions.map(|next| next.to_string()).join(" ");
        println!("{transitions} {}", u8::from(accepting));
    }
}

//! Counts how often each letter of each row of the value table occurs, in either case.

const TABLE: [(usize, &str); 7] =
    [(1, "AEILNORSTU"), (2, "DG"), (3, "BCMP"), (4, "FHVWY"), (5, "K"), (8, "JX"), (10, "QZ")];

fn ask_score(player: u8) -> usize {
    print!("Player {player}: ");
    std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let mut word = String::new();
    std::io::stdin().read_line(&mut word).unwrap();
    let mut score = 0;
    for (value, letters) in TABLE {
        for letter in letters.chars().chain(letters.to_lowercase().chars()) {
            score += value * word.matches(letter).count();
        }
    }
    score
}

fn main() {
    let (first, second) = (ask_score(1), ask_score(2));
    if first == second {
        println!("Tie!");
    } else {
        println!("Player {} wins!", if first > second { 1 } else { 2 });
    }
}

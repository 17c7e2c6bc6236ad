//! Starts the path only in the four corners.

struct Search {
    letters: [usize; 48],
    states: Vec<Vec<usize>>,
    positions: [usize; 48],
}

fn neighbours(cells: u64) -> u64 {
    (cells << 1) | (cells >> 1) | (cells << 8) | (cells >> 8)
}

/// False if the unvisited cells hold two dead ends or are disconnected.
fn may_cover(rest: u64, current: u64) -> bool {
    let open = rest | current;
    let (a, b, c, d) = (open << 1, open >> 1, open << 8, open >> 8);
    if (rest & !((a & b) | (c & d) | ((a | b) & (c | d)))).count_ones() >= 2 {
        return false;
    }
    let mut reached = rest & rest.wrapping_neg();
    while neighbours(reached) & rest & !reached != 0 {
        reached |= neighbours(reached) & rest;
    }
    reached == rest
}

impl Search {
    fn extend(&mut self, mut choices: u64, unvisited: u64, state: usize, position: usize) -> bool {
        if unvisited == 0 {
            return self.states[state - 1][4] == 1;
        }
        while choices != 0 {
            let cell = choices.trailing_zeros() as usize;
            choices &= choices - 1;
            let rest = unvisited ^ (1 << cell);
            let next = self.states[state - 1][self.letters[cell]];
            if next != 0
                && may_cover(rest, 1 << cell)
                && self.extend(neighbours(1 << cell) & rest, rest, next, position + 1)
            {
                self.positions[cell] = position;
                return true;
            }
        }
        false
    }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    let numbers =
        |line: &&str| -> Vec<usize> { line.split(' ').map(|word| word.parse().unwrap()).collect() };
    let (height, width) = (numbers(&lines[0])[0], numbers(&lines[0])[1]);
    let states = lines[height + 2..].iter().map(numbers).collect();
    let mut search = Search { letters: [0; 48], states, positions: [0; 48] };
    let mut cells = 0;
    for (r, row) in lines[1..=height].iter().enumerate() {
        for (c, letter) in row.chars().enumerate() {
            search.letters[8 * r + c] =
                "クリスマ".chars().position(|known| known == letter).unwrap();
            cells |= 1 << (8 * r + c);
        }
    }
    let top_corners = 1 | (1 << (width - 1));
    let corners = top_corners | (top_corners << (8 * (height - 1)));
    if !search.extend(corners, cells, 1, 1) {
        println!("No");
        return;
    }
    println!("Yes");
    for row in search.positions.chunks(8).take(height) {
        let row: Vec<String> = row[..width].iter().map(usize::to_string).collect();
        println!("{}", row.join(" "));
    }
}

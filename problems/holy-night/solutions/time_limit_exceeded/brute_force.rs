//! Lists every path, and runs the automaton on those that visit all cells.

struct Puzzle {
    board: Vec<Vec<char>>,
    states: Vec<Vec<usize>>,
}

impl Puzzle {
    fn accepts(&self, path: &[(usize, usize)]) -> bool {
        let mut state = 1;
        for &(r, c) in path {
            let letter = "クリスマ".chars().position(|known| known == self.board[r][c]).unwrap();
            state = self.states[state - 1][letter];
            if state == 0 {
                return false;
            }
        }
        self.states[state - 1][4] == 1
    }

    fn extend(&self, path: &mut Vec<(usize, usize)>, r: usize, c: usize) -> bool {
        let (height, width) = (self.board.len(), self.board[0].len());
        if r >= height || c >= width || path.contains(&(r, c)) {
            return false;
        }
        path.push((r, c));
        if path.len() == height * width && self.accepts(path) {
            return true;
        }
        for (r, c) in [(r, c + 1), (r + 1, c), (r, c.wrapping_sub(1)), (r.wrapping_sub(1), c)] {
            if self.extend(path, r, c) {
                return true;
            }
        }
        path.pop();
        false
    }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    let numbers =
        |line: &&str| -> Vec<usize> { line.split(' ').map(|word| word.parse().unwrap()).collect() };
    let (height, width) = (numbers(&lines[0])[0], numbers(&lines[0])[1]);
    let puzzle = Puzzle {
        board: lines[1..=height].iter().map(|row| row.chars().collect()).collect(),
        states: lines[height + 2..].iter().map(numbers).collect(),
    };
    let mut path = Vec::new();
    if !(0..height).any(|r| (0..width).any(|c| puzzle.extend(&mut path, r, c))) {
        println!("No");
        return;
    }
    println!("Yes");
    for r in 0..height {
        let position = |c| path.iter().position(|&cell| cell == (r, c)).unwrap() + 1;
        let row: Vec<String> = (0..width).map(|c| position(c).to_string()).collect();
        println!("{}", row.join(" "));
    }
}

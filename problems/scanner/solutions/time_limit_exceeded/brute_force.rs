//! Tries both values of every cell in reading order, backing up only when a line through the
//! cell has too many filled cells or too few left. Too slow without propagation.

struct Search {
    missing: Vec<i32>,
    undecided: [i32; 73],
    picture: [u8; 150],
    found: Vec<[u8; 150]>,
}

fn lines_through(cell: usize) -> [usize; 4] {
    let (r, c) = (cell / 15, cell % 15);
    [r, 10 + r + c, 34 + c, 49 + 9 - r + c]
}

impl Search {
    fn decide(&mut self, cell: usize) {
        if cell == 150 {
            self.found.push(self.picture);
            return;
        }
        let lines = lines_through(cell);
        for (symbol, count) in [(b'.', 0), (b'#', 1)] {
            self.picture[cell] = symbol;
            for line in lines {
                self.missing[line] -= count;
                self.undecided[line] -= 1;
            }
            let possible = |&line: &usize| (0..=self.undecided[line]).contains(&self.missing[line]);
            if self.found.len() < 2 && lines.iter().all(possible) {
                self.decide(cell + 1);
            }
            for line in lines {
                self.missing[line] += count;
                self.undecided[line] += 1;
            }
        }
    }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    for (index, readings) in numbers[1..].chunks(73).enumerate() {
        let mut search = Search {
            missing: readings.to_vec(),
            undecided: [0; 73],
            picture: [b'.'; 150],
            found: Vec::new(),
        };
        for line in (0..150).flat_map(lines_through) {
            search.undecided[line] += 1;
        }
        search.decide(0);
        let picture = match search.found[..] {
            [only] => only,
            _ => [b'.'; 150],
        };
        if index > 0 {
            println!();
        }
        for row in picture.chunks(15) {
            println!("{}", String::from_utf8_lossy(row));
        }
    }
}

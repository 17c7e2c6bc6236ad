//! Prints the cells that propagation decided when several pictures fit.

type Picture = [u8; 150];

fn count(picture: &Picture, line: &[usize], symbol: u8) -> usize {
    line.iter().filter(|&&cell| picture[cell] == symbol).count()
}

fn propagate(lines: &[Vec<usize>], readings: &[usize], mut picture: Picture) -> Option<Picture> {
    loop {
        let before = picture;
        for (line, &reading) in lines.iter().zip(readings) {
            let (filled, open) = (count(&picture, line, b'#'), count(&picture, line, b'?'));
            if reading < filled || reading > filled + open {
                return None;
            }
            if reading == filled || reading == filled + open {
                for &cell in line {
                    if picture[cell] == b'?' {
                        picture[cell] = if reading == filled { b'.' } else { b'#' };
                    }
                }
            }
        }
        if picture == before {
            return Some(picture);
        }
    }
}

fn search(lines: &[Vec<usize>], readings: &[usize], picture: Picture, found: &mut Vec<Picture>) {
    let Some(mut picture) = propagate(lines, readings, picture) else {
        return;
    };
    let open = |line: &&Vec<usize>| count(&picture, line, b'?');
    let Some(line) = lines.iter().filter(|line| open(line) > 0).min_by_key(open) else {
        return found.push(picture);
    };
    let cell = *line.iter().find(|&&cell| picture[cell] == b'?').unwrap();
    for symbol in [b'#', b'.'] {
        picture[cell] = symbol;
        if found.len() < 2 {
            search(lines, readings, picture, found);
        }
    }
}

fn main() {
    let mut lines = vec![Vec::new(); 73];
    for cell in 0..150 {
        let (r, c) = (cell / 15, cell % 15);
        for line in [r, 10 + r + c, 34 + c, 49 + 9 - r + c] {
            lines[line].push(cell);
        }
    }
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    for readings in numbers[1..].chunks(73) {
        let mut found = Vec::new();
        search(&lines, readings, [b'?'; 150], &mut found);
        let picture = match found[..] {
            [] => [b'.'; 150],
            [only] => only,
            _ => propagate(&lines, readings, [b'?'; 150])
                .unwrap()
                .map(|symbol| if symbol == b'#' { b'#' } else { b'.' }),
        };
        for row in picture.chunks(15) {
            println!("{}", String::from_utf8_lossy(row));
        }
        println!();
    }
}

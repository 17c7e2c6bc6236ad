//! Calls a scan ambiguous as soon as propagation gets stuck.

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
        let picture = propagate(&lines, readings, [b'?'; 150])
            .filter(|picture| !picture.contains(&b'?'))
            .unwrap_or([b'.'; 150]);
        for row in picture.chunks(15) {
            println!("{}", String::from_utf8_lossy(row));
        }
        println!();
    }
}

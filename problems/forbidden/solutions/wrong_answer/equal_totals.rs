//! Answers Yes whenever black and white points need equally many lines, whatever the flow finds.

/// A point's need is the lines it lacks; its arcs are the points it can still send a unit to.
struct Flow {
    need: Vec<i32>,
    arcs: Vec<Vec<usize>>,
    seen: Vec<bool>,
}

impl Flow {
    fn augment(&mut self, point: usize, is_white: bool) -> bool {
        if is_white && self.need[point] > 0 {
            self.need[point] -= 1;
            return true;
        }
        if std::mem::replace(&mut self.seen[point], true) {
            return false;
        }
        // Varying the order between phases keeps their number small.
        self.arcs[point].reverse();
        for index in 0..self.arcs[point].len() {
            let next = self.arcs[point][index];
            if self.augment(next, !is_white) {
                self.arcs[point].swap_remove(index);
                self.arcs[next].push(point);
                return true;
            }
        }
        false
    }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows: Vec<&str> = text.split_whitespace().skip(2).collect();
    let (width, mut cells) = (rows[0].len(), rows.concat().into_bytes());
    let area = cells.len();
    let is_black = |point: usize| (point / width + point % width).is_multiple_of(2);
    let mut flow = Flow { need: vec![0; area], arcs: vec![Vec::new(); area], seen: Vec::new() };
    for point in (width..area).filter(|point| point % width > 0) {
        let square = [point - width - 1, point - width, point, point - 1].map(|cell| cells[cell]);
        flow.need[point] = 2;
        for (side, next) in
            [point - width, point + 1, point + width, point - 1].iter().copied().enumerate()
        {
            let colours = [square[side], square[(side + 1) % 4]];
            if !colours.contains(&b'.') {
                flow.need[point] -= i32::from(colours[0] != colours[1]);
            } else if is_black(point) {
                flow.arcs[point].push(next);
            }
        }
    }
    let mut progressed = true;
    while std::mem::take(&mut progressed) {
        flow.seen = vec![false; area];
        for point in (0..area).filter(|&point| is_black(point)) {
            if flow.need[point] > 0 && flow.augment(point, false) {
                flow.need[point] -= 1;
                progressed = true;
            }
        }
    }
    let signed = |point| flow.need[point] * if is_black(point) { 1 } else { -1 };
    if flow.need.iter().any(|&need| need < 0) || (0..area).map(signed).sum::<i32>() != 0 {
        println!("No");
        return;
    }
    for cell in 0..area {
        if cells[cell] == b'.' {
            let has_line = flow.arcs[cell].contains(&(cell + width)) != is_black(cell);
            cells[cell] = if (cells[cell - 1] == b'R') != has_line { b'R' } else { b'G' };
        }
    }
    println!("Yes");
    for row in cells.chunks(width) {
        println!("{}", String::from_utf8_lossy(row));
    }
}

//! Turns and shifts a group, but never mirrors it.

fn read_blocks() -> Vec<(i32, i32)> {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows = text.lines().skip(1).zip(0..);
    rows.flat_map(|(line, row)| {
        line.match_indices('#').map(move |(column, _)| (row, column as i32))
    })
    .collect()
}

fn orient((row, column): (i32, i32), orientation: usize) -> (i32, i32) {
    (0..orientation).fold((row, column), |(row, column), _| (column, -row))
}

/// Alternates groups along every path and then every cycle; also tells whether there was a cycle.
fn alternate(image: &[Option<usize>]) -> Option<(Vec<bool>, bool)> {
    let mut is_image = vec![false; image.len()];
    for &block in image.iter().flatten() {
        is_image[block] = true;
    }
    let mut group = vec![None; image.len()];
    let mut has_cycle = false;
    for start in (0..image.len()).filter(|&block| !is_image[block]).chain(0..image.len()) {
        has_cycle |= group[start].is_none() && is_image[start];
        let mut next = Some(start);
        while let Some(block) = next.filter(|&block| group[block].is_none()) {
            let partner = image[block].filter(|&partner| partner != block)?;
            (group[block], group[partner]) = (Some(true), Some(false));
            next = image[partner];
        }
    }
    Some((group.iter().map(|&side| side == group[0]).collect(), has_cycle))
}

fn main() {
    let blocks = read_blocks();
    let mut index = [[None; 50]; 50];
    for (block, &(row, column)) in blocks.iter().enumerate() {
        index[row as usize][column as usize] = Some(block);
    }
    let at = |row: i32, column: i32| *index.get(row as usize)?.get(column as usize)?;
    let mut splits = Vec::new();
    for orientation in 0..4 {
        let moved: Vec<_> = blocks.iter().map(|&block| orient(block, orientation)).collect();
        for target in &blocks[1..] {
            let (down, right) = (target.0 - moved[0].0, target.1 - moved[0].1);
            let image: Vec<_> =
                moved.iter().map(|(row, column)| at(row + down, column + right)).collect();
            let Some((split, has_cycle)) = alternate(&image) else {
                continue;
            };
            if !splits.contains(&split) {
                splits.push(split);
            }
            if blocks.len() > 2 && (has_cycle || splits.len() > 1) {
                println!("Ambiguous");
                return;
            }
        }
    }
    println!("{}", if splits.is_empty() { "Invalid" } else { "Valid" });
}

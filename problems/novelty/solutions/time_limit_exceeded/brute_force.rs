//! Tries every way to halve the blocks, and compares the halves in all eight orientations.

fn read_blocks() -> Vec<(i32, i32)> {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows = text.lines().skip(1).zip(0..);
    rows.flat_map(|(line, row)| {
        line.match_indices('#').map(move |(column, _)| (row, column as i32))
    })
    .collect()
}

fn orient((row, column): (i32, i32), orientation: usize) -> (i32, i32) {
    let flipped = if orientation < 4 { (row, column) } else { (column, row) };
    (0..orientation % 4).fold(flipped, |(row, column), _| (column, -row))
}

/// The group in one orientation, sorted and shifted to start at the origin.
fn normalise(group: &[(i32, i32)], orientation: usize) -> Vec<(i32, i32)> {
    let mut moved: Vec<_> = group.iter().map(|&block| orient(block, orientation)).collect();
    moved.sort_unstable();
    moved.iter().map(|(row, column)| (row - moved[0].0, column - moved[0].1)).collect()
}

/// Deals `rest` out to the groups in every way, and counts the congruent outcomes up to two.
fn count_splits(rest: &[(i32, i32)], groups: &mut [Vec<(i32, i32)>; 2]) -> usize {
    if groups[0].len().abs_diff(groups[1].len()) > rest.len() {
        return 0;
    }
    let Some((&block, rest)) = rest.split_first() else {
        let first = normalise(&groups[0], 0);
        return usize::from((0..8).any(|orientation| normalise(&groups[1], orientation) == first));
    };
    let mut count = 0;
    for side in [0, 1] {
        if count < 2 {
            groups[side].push(block);
            count += count_splits(rest, groups);
            groups[side].pop();
        }
    }
    count.min(2)
}

fn main() {
    let blocks = read_blocks();
    // The groups are unnamed, so the first block's side can be fixed.
    let count = count_splits(&blocks[1..], &mut [vec![blocks[0]], Vec::new()]);
    println!("{}", ["Invalid", "Valid", "Ambiguous"][count]);
}

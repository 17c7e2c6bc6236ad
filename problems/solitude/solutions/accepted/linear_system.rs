//! Gaussian elimination modulo 2 with bitsets, over only the cells that are repeated in a line.

/// The two equal cells of every row and of every column.
fn equal_pairs(size: usize, board: &[usize]) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for (first, step) in (0..size).flat_map(|line| [(line * size, 1), (line, size)]) {
        let mut holder = vec![None; size];
        for cell in (first..).step_by(step).take(size) {
            pairs.extend(holder[board[cell]].replace(cell).map(|twin| [twin, cell]));
        }
    }
    pairs
}

/// A bit per variable, and then one for the right-hand side.
type Equation = Vec<u64>;

fn equation(bits: &[usize], variables: usize) -> Equation {
    let mut words = vec![0; variables / 64 + 1];
    for bit in bits {
        words[bit / 64] |= 1 << (bit % 64);
    }
    words
}

fn lowest_bit(equation: &Equation) -> Option<usize> {
    let word = equation.iter().position(|&word| word != 0)?;
    Some(word * 64 + equation[word].trailing_zeros() as usize)
}

fn count_solutions(equations: Vec<Equation>, variables: usize) -> u64 {
    let mut pivots: Vec<Option<Equation>> = vec![None; variables];
    for mut equation in equations {
        while let Some(bit) = lowest_bit(&equation) {
            if bit == variables {
                return 0; // The equation reads 0 = 1.
            }
            let Some(pivot) = &pivots[bit] else {
                pivots[bit] = Some(equation);
                break;
            };
            equation.iter_mut().zip(pivot).for_each(|(word, other)| *word ^= other);
        }
    }
    let free = pivots.iter().filter(|pivot| pivot.is_none());
    free.fold(1, |count, _| count * 2 % 1_000_000_007)
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> =
        text.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect();
    let (size, board) = (numbers[0], &numbers[1..]);
    let pairs = equal_pairs(size, board);
    let mut cells = pairs.concat();
    cells.sort_unstable();
    cells.dedup();
    let variables = cells.len();
    let mut uses = vec![0; variables];
    let mut equations = Vec::new();
    for pair in pairs {
        let [first, second] = pair.map(|cell| cells.binary_search(&cell).unwrap());
        uses[first] += 1;
        uses[second] += 1;
        equations.push(equation(&[first, second, variables], variables));
    }
    // A cell that is alone in its row or column stays unshaded.
    let alone = (0..variables).filter(|&variable| uses[variable] < 2);
    equations.extend(alone.map(|variable| equation(&[variable], variables)));
    println!("{}", count_solutions(equations, variables));
}

//! The order in which people count: `2` before `10`.

use std::cmp::Ordering;

pub fn natural_order(left: &str, right: &str) -> Ordering {
    pieces(left).cmp(pieces(right)).then(left.cmp(right))
}

/// Each piece is a byte, or a number ranked among the digits by its length and then its text.
fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| match run[0] {
        b'0'..=b'9' => {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        }
        // A folder's cases stay together.
        b'/' => (0, 0, &[][..]),
        byte => (byte.to_ascii_lowercase(), 0, &[][..]),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_at_any_length() {
        let sorted =
            ["01", "1", "2", "10", "99999999999999999999999", "a/2", "a/10", "a-1", "B1", "c"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, sorted);
    }
}

//! What it means for one input to be simpler than another.

/// Orders bytes from the plainest: an empty cell, digits, small letters, capitals, the rest.
pub fn plainness(byte: u8) -> (u8, u8) {
    match byte {
        b'.' => (0, byte),
        b'0'..=b'9' => (1, byte),
        b'a'..=b'z' => (2, byte),
        b'A'..=b'Z' => (3, byte),
        _ => (4, byte),
    }
}

/// Shorter, or as long and plainer. Every step of shrinking must be this, so shrinking ends.
pub fn is_simpler(candidate: &[u8], current: &[u8]) -> bool {
    let first_difference = candidate.iter().zip(current).find(|(new, old)| new != old);
    candidate.len() < current.len()
        || (candidate.len() == current.len()
            && first_difference.is_some_and(|(new, old)| plainness(*new) < plainness(*old)))
}

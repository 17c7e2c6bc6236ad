//! Scores from verdicts.

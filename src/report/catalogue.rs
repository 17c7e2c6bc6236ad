//! The table of `judge list`.

use super::columns::{self, Align, plain};
use super::standings::rounded_score;
use super::{Line, Tone};
use crate::contest::catalogue::CatalogueItem;
use crate::contest::history::Progress;
use crate::model::Difficulty;
use crate::text::count;

pub fn table(items: &[CatalogueItem]) -> Vec<Line> {
    let headings = ["problem", "state", "difficulty", "topics"].map(|text| (text, Align::Left));
    let solved = items.iter().filter(|item| item.progress.solved).count();
    let mut lines = columns::table(&headings, items.iter().map(row));
    lines.push(Line::default());
    lines.push(plain(format!("{solved} of {} solved", count(items.len(), "problem"))));
    lines
}

pub fn difficulty_name(difficulty: Difficulty) -> &'static str {
    match difficulty {
        Difficulty::Easy => "easy",
        Difficulty::Medium => "medium",
        Difficulty::Hard => "hard",
    }
}

fn row(item: &CatalogueItem) -> Vec<Line> {
    vec![
        Line::new(Tone::Strong, &item.name),
        state(&item.progress),
        plain(item.difficulty.map_or("", difficulty_name)),
        plain(item.topics.join(", ")),
    ]
}

fn state(progress: &Progress) -> Line {
    if progress.solved {
        Line::new(Tone::Good, "solved")
    } else if progress.attempts == 0 {
        Line::new(Tone::Faint, "·")
    } else if let Some(score) = progress.best_score {
        Line::new(Tone::Caution, format!("best {}", rounded_score(score)))
    } else {
        Line::new(Tone::Caution, count(progress.attempts, "attempt"))
    }
}

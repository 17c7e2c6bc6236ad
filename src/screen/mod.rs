//! The full-screen view of a round. It holds what is shown and answers keys, and does no work:
//! a [`Board`] is told of [`Update`]s, and makes [`Request`]s of whoever drives it.

mod board;
mod draw;
mod keys;
mod text_box;

pub use board::{Board, Tested, Update};
pub use draw::draw;
pub use keys::{Request, Task};

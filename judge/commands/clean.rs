//! `judge clean`.

use crate::app::{App, Status};
use judge::internal::cache::Cache;
use judge::internal::error::Result;
use judge::internal::report::{Line, Tone, memory};

pub fn run(app: &App) -> Result<Status> {
    let config = app.config()?;
    let cache = Cache::open(&config.cache_folder, config.cache_limit << 20)?;
    let mut text = format!("freed {} in {}", memory(cache.clean() >> 10), cache.root().display());
    if let left @ 1.. = cache.size() {
        text += &format!("; {} is in use", memory(left >> 10));
    }
    app.console.print([Line::new(Tone::Plain, text)]);
    Ok(Status::Passed)
}

//! `judge serve` and `judge worker` on a system that cannot isolate strangers' programs fully.

use crate::app::{App, Status};
use judge::internal::error::{Error, Result};

pub use Serve as Worker;

#[derive(clap::Args)]
pub struct Serve {
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    ignored: Vec<std::ffi::OsString>,
}

impl Serve {
    pub fn run(self, _: &App) -> Result<Status> {
        Err(Error::new(
            "a server judges only with full isolation, which needs Linux; use WSL 2 on Windows, or a virtual machine",
        ))
    }
}

//! `judge serve` and `judge worker`.

mod serve;
mod worker;

pub use serve::Arguments as Serve;
pub use worker::Arguments as Worker;

use judge::internal::error::{Context, Result};
use judge::internal::server::Location;
use std::os::unix::process::CommandExt;

/// Holds the address of `--database`, where other programs cannot see it.
const DATABASE_VARIABLE: &str = "JUDGE_DATABASE";

/// The database that the flag or the variable names, if either does.
///
/// On some systems a submission can read every process's command line. So if the flag has a
/// password, the judge starts itself again with the address in the variable.
fn database(flag: Option<&str>) -> Result<Option<Location>> {
    let Some(url) = flag else {
        let url = std::env::var(DATABASE_VARIABLE).ok().filter(|url| !url.is_empty());
        return url.map(|url| Location::of_url(&url)).transpose();
    };
    let location = Location::of_url(url)?;
    if !location.has_password() {
        return Ok(Some(location));
    }
    let joined = format!("--database={url}");
    let others = std::env::args_os()
        .skip(1)
        .filter(|word| word != "--database" && word != url && *word != *joined);
    let mut command =
        std::process::Command::new(std::env::current_exe().doing("find the judge's own file")?);
    command.args(others).env(DATABASE_VARIABLE, url);
    Err(command.exec()).doing("start again without the password on the command line")
}

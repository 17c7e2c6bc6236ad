//! Judging on a server: workers take whole submissions from a queue, which is a table of the store.

mod judge;
pub mod languages;
pub mod queue;
pub mod worker;

use crate::config::Config;
use crate::contest::submit::config_for_ranking;
use crate::error::{Error, Result};
use crate::exec::SandboxMode;
use crate::host::Host;
use crate::server::records::ServedProblem;
use crate::server::store::Store;
use std::path::{Path, PathBuf};

/// The settings under which strangers' programs may be run. `warn` is told what is set aside.
pub fn strict_config(
    config: &Config,
    private_paths: &[PathBuf],
    warn: &mut dyn FnMut(String),
) -> Result<Config> {
    if config.sandbox == SandboxMode::Off {
        return Err(Error::new(
            "a server judges only with full isolation, so its sandbox cannot be `off`",
        ));
    }
    let mut strict = config_for_ranking(config, warn);
    strict.sandbox = SandboxMode::Require;
    // The organiser's variables may hold the database's address, or any other secret.
    strict.pass_env.clear();
    // The executable holds the bundled problems, and the settings folder the organiser's sign-ins.
    let executable = std::env::current_exe().ok();
    let own = [&config.data_folder, &config.settings_folder].into_iter().chain(&executable);
    strict.hidden.extend(own.chain(private_paths).cloned());
    // History there could say that a problem is in the organiser's own practice contest.
    strict.data_folder = strict.cache_folder.join("no-history");
    Ok(strict)
}

/// Hides the originals of the problems too, which may lie in a folder that programs can read.
pub fn hide_originals(config: &mut Config, store: &Store) -> Result<()> {
    let problems: Vec<ServedProblem> =
        store.read(|transaction| transaction.select("1 = 1", &[]))?;
    let origins = problems.iter().map(|problem| Path::new(&problem.origin));
    config.hidden.extend(origins.filter(|path| path.is_absolute()).map(Path::to_owned));
    Ok(())
}

/// An error unless this machine gives every protection.
pub fn isolated_host(config: Config) -> Result<Host> {
    let host = Host::new(config)?;
    host.protections().map_err(|error| error.about("a server judges only with full isolation"))?;
    Ok(host)
}

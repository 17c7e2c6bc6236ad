//! The user's own commands: one opens an imported problem, and one sends a bundle to a site.
//! They run outside the sandbox, so only the user's own judge.toml can set them.

use crate::config::Config;
use crate::error::{Context, Error, Result};
use std::path::Path;
use std::process::{Command, Stdio};

/// Starts `open_command`, if there is one, and does not wait: an editor may stay open for hours.
pub fn open_imported(config: &Config, solution: &Path) -> Result<()> {
    let Some(words) = &config.open_command else {
        return Ok(());
    };
    let mut command = filled_in(words, solution, None)?;
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().doing(&format!("start open_command, {}", words[0]))?;
    std::thread::Builder::new().spawn(move || child.wait()).doing("wait for open_command")?;
    Ok(())
}

/// `submit_command`, for the bundle at `file` and the problem's page at `url`.
pub fn submit_command(config: &Config, file: &Path, url: Option<&str>) -> Result<Command> {
    let Some(words) = &config.submit_command else {
        return Err(Error::new(format!(
            "no command is set to submit with; add a line such as \
             submit_command = \"oj submit {{url}} {{file}}\" to {}",
            config.own_file().display()
        )));
    };
    filled_in(words, file, url)
}

/// Each placeholder is filled within its own argument, so no shell ever reads a name or an address.
fn filled_in(words: &[String], file: &Path, url: Option<&str>) -> Result<Command> {
    let file = std::path::absolute(file).at(file)?;
    // Anything else could be taken for a flag or a file.
    let url = url.filter(|url| url.starts_with("https://") || url.starts_with("http://"));
    let mut argv = Vec::new();
    for word in words {
        if word.contains("{url}") && url.is_none() {
            return Err(Error::new(
                "the command needs the problem's {url}; set origin = \"https://…\" in problem.toml",
            ));
        }
        let parts = word.split("{file}").map(|part| part.replace("{url}", url.unwrap_or_default()));
        argv.push(parts.collect::<Vec<_>>().join(&file.to_string_lossy()));
    }
    let Some((program, arguments)) = argv.split_first() else {
        return Err(Error::new("the command in judge.toml is empty"));
    };
    let mut command = Command::new(program);
    command.args(arguments);
    if !words.iter().any(|word| word.contains("{file}")) {
        command.arg(file);
    }
    Ok(command)
}

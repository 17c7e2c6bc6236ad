//! The server that this user is signed in to. Only a token is kept, never the password.

use super::connection::Connection;
use crate::cancel::Cancel;
use crate::config::Config;
use crate::error::{Context, Error, Result};
use crate::os::files::create_private_folder;
use crate::report::json;
use base64::Engine;
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::path::PathBuf;
use ureq::http::Method;

/// This is a stored format.
#[derive(Serialize, Deserialize)]
pub struct Login {
    #[serde(default)]
    pub address: String,
    pub username: String,
    token: String,
}

/// It is in the data folder, which no solution can read.
fn file_of(config: &Config) -> PathBuf {
    config.data_folder.join("login.json")
}

/// The server's own address, from that of any of its pages; and any `user:password` that it holds.
pub fn split_address(text: &str) -> (String, Option<String>) {
    let (scheme, rest) = text.trim().split_once("://").unwrap_or(("http", text.trim()));
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let (user, host) = authority
        .rsplit_once('@')
        .map_or((None, authority), |(user, host)| (Some(user.into()), host));
    (format!("{}://{host}", scheme.to_ascii_lowercase()), user)
}

pub fn log_in(
    config: &Config,
    address: &str,
    username: &str,
    password: &str,
    cancel: &Cancel,
) -> Result<Login> {
    let credentials =
        base64::engine::general_purpose::STANDARD.encode(format!("{username}:{password}"));
    let connection = Connection::new(address, format!("Basic {credentials}"), cancel)?;
    let login =
        Login { address: address.into(), ..connection.post("session", &serde_json::json!({}))? };
    let folder = &config.data_folder;
    create_private_folder(folder).at(folder)?;
    // A temporary file is readable only by its owner, and stays so.
    let mut file = tempfile::NamedTempFile::new_in(folder).at(folder)?;
    file.write_all(json::to_text(&login).as_bytes()).at(folder)?;
    file.persist(file_of(config)).map_err(|error| error.error).at(folder)?;
    Ok(login)
}

/// The token is forgotten here even if the server cannot be told.
pub fn log_out(config: &Config, cancel: &Cancel) -> Result<Login> {
    let login = Login::read(config)?;
    std::fs::remove_file(file_of(config)).at(&file_of(config))?;
    if let Err(error) = login.connect(cancel)?.send(Method::DELETE, "session", Vec::new()) {
        log::debug!("the server was not told: {error}");
    }
    Ok(login)
}

impl Login {
    pub fn read(config: &Config) -> Result<Self> {
        let login = std::fs::read(file_of(config))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        login.ok_or_else(|| Error::new("you are signed in to no server; run `judge login ADDRESS`"))
    }

    pub(super) fn connect(&self, cancel: &Cancel) -> Result<Connection> {
        Connection::new(&self.address, format!("Bearer {}", self.token), cancel)
    }
}

#[cfg(test)]
mod tests {
    use super::split_address;

    #[test]
    fn any_address_on_a_server_names_it() {
        for text in [
            "club:8080",
            "http://club:8080/",
            " HTTP://club:8080/c/week-1?page=2",
            "club:8080/api/",
        ] {
            assert_eq!(split_address(text), ("http://club:8080".into(), None), "{text}");
        }
        assert_eq!(
            split_address("https://a@b.org:x@club/"),
            ("https://club".into(), Some("a@b.org:x".into()))
        );
    }
}

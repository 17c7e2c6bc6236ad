//! A problem or a contest that an admin uploads as a zip file.

use crate::cache::Staging;
use crate::classroom::file_name_for;
use crate::error::{Context, Error};
use crate::server::contests::setup::Remark;
use crate::server::http::Request;
use crate::server::refusal::{Outcome, Refusal};
use std::path::PathBuf;

/// It is on disk for as long as this lives.
pub struct Upload {
    pub path: PathBuf,
    folder: Staging,
}

impl Upload {
    pub fn of(request: &Request) -> Outcome<Self> {
        let is_zip =
            |(name, _): &&(String, _)| name.to_lowercase().ends_with(".zip") && name.len() < 200;
        let (name, contents) = request
            .form
            .files
            .iter()
            .find(is_zip)
            .ok_or_else(|| Refusal::invalid("choose a zip file"))?;
        let folder = request.server.host.cache.stage()?;
        let path = folder.path().join(file_name_for(name));
        std::fs::write(&path, contents).doing("store the upload")?;
        Ok(Self { path, folder })
    }

    /// Names the file as its sender knows it.
    pub fn blame(&self, error: Error) -> Refusal {
        let mut refusal = Refusal::of_input(error);
        refusal.message =
            refusal.message.replace(&format!("{}/", self.folder.path().display()), "");
        refusal
    }
}

/// What is odd about an upload goes to the terminal, as it would if the problem were named there.
pub fn tell_terminal(request: &Request) -> impl Fn(Remark) {
    move |remark| {
        if let Remark::Warning(text) = remark {
            request.server.alert(text);
        }
    }
}

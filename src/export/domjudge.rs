//! The files by which DOMjudge 8.3 and 9.0 learn a problem's rules. Both ignore the newer keys.

use super::{Writer, jury};
use crate::error::Result;
use serde_json::{Value, json};

impl Writer<'_> {
    /// `modern` is the problem.yaml of version 2025-09.
    pub(super) fn write_for_domjudge(&self, modern: Value, page: &str) -> Result<()> {
        let session = self.session;
        let limits = &modern["limits"];
        let has_own_validator = self.root.join(self.output_validator_folder()).exists();
        let validation = match has_own_validator {
            _ if session.settings.interactor.is_some() => "custom interactive",
            true => "custom",
            false => "default",
        };
        let mut description = json!({
            "name": modern["name"],
            "uuid": modern["uuid"],
            "validation": validation,
            "limits": {"memory": limits["memory"], "output": limits["output"]},
        });
        if let Some(source) = modern.get("source") {
            description["source"] = source.clone();
        }
        let flags = jury::comparison_flags(session);
        if !jury::has_jury(session) && !flags.is_empty() {
            description["validator_flags"] = flags.join(" ").into();
        }
        self.write_yaml("problem.yaml", &description)?;
        let seconds = session.settings.limits().cpu.as_secs_f64();
        self.write("domjudge-problem.ini", format!("timelimit = '{seconds}'\n"))?;
        // It shows only a file of this name, and cannot typeset LaTeX.
        match session
            .problem
            .about
            .statement
            .as_ref()
            .filter(|path| path.extension() == Some("pdf".as_ref()))
        {
            Some(pdf) => self.copy(pdf, "problem.pdf"),
            None => self.write("problem.html", page),
        }
    }
}

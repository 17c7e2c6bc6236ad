//! The hashes that pin a problem's generated cases.

use crate::cache::sha256;
use crate::engine::{Session, Trust};
use crate::error::{Context, Result};
use crate::evaluate::CaseFile;
use crate::model::{Case, Data, Generated};

/// The hashes that the generated cases have now, as lines for problem.toml.
pub fn hashes_to_pin(session: &Session) -> Result<String> {
    let hash = |data: &Data| sha256(CaseFile::open(data, false)?.reader()).doing("read a case");
    let mut text = String::new();
    for case in &session.problem.cases {
        if !matches!(case.input, Data::Generated(_)) {
            continue;
        }
        let case = Case::new(&case.name, unpinned(&case.input), case.answer.as_ref().map(unpinned));
        let ready = session.produce(&case, Trust::Programs, session.cancel)?;
        text += &format!("# {} {}\n", session.problem.name, case.name);
        text += &format!("input_sha256 = \"{}\"\n", hash(&ready.case.input)?);
        if let Some(answer) = &ready.case.answer {
            text += &format!("answer_sha256 = \"{}\"\n", hash(answer)?);
        }
    }
    Ok(text)
}

fn unpinned(data: &Data) -> Data {
    match data {
        Data::Generated(generated) => {
            Data::Generated(Generated { sha256: None, ..Generated::clone(generated) }.into())
        }
        other => other.clone(),
    }
}

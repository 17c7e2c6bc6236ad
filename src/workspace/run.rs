//! Runs a solution by hand: on the user's own streams, or under a debugger.

use crate::build::Runnable;
use crate::contest::Redactor;
use crate::engine::{NamedFiles, ReadyCase, Session, TestOptions, Trust};
use crate::error::{Context, Error, Result};
use crate::evaluate::{CaseFile, files_in_folders};
use crate::exec::{Blob, Completed};
use crate::language::find_on_path;
use crate::model::{Limits, Program};
use crate::text::shell_line;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// A person at the keyboard stops a run, so only memory is limited as in a test.
const CPU_SECONDS: u64 = 24 * 60 * 60;
const FILE_MEBIBYTES: u64 = 4096;

/// A built solution, and what to start it with.
pub struct ManualRun<'a> {
    pub session: &'a Session<'a>,
    pub program: &'a Program,
    pub runnable: Runnable,
    pub arguments: &'a [OsString],
    pub case: Option<ReadyCase>,
}

/// The one case that `name` picks. A secret case of a running contest is refused.
pub fn case_called(session: &Session, name: &str) -> Result<ReadyCase> {
    let options = TestOptions { cases: vec![name.to_owned()], ..TestOptions::default() };
    let case = match options.select(session.problem)?[..] {
        [case] => case,
        ref cases => {
            let (number, first) = (cases.len(), &cases[0].name);
            return Err(Error::new(format!(
                "{number} cases match {name:?}; name one, such as {first}"
            )));
        }
    };
    if Redactor::for_problem(session.host, session.problem).hides(&case.name) {
        return Err(Error::new(format!("{} is hidden until the contest ends", case.name)));
    }
    session.produce(case, Trust::Hashes, session.cancel)
}

impl ManualRun<'_> {
    /// Runs it in the sandbox. The data files that its source or arguments name are copied in from
    /// the current folder, and the output files that its source names are copied back.
    pub fn run(&self) -> Result<Completed> {
        let Session { host, settings, cancel, .. } = self.session;
        let mut invocation = self.runnable.invocation(&self.all_arguments(), self.limits());
        let mut named = NamedFiles::of(self.program);
        named.inputs.extend(settings.input_file.clone());
        named.outputs.extend(settings.output_file.clone());
        let inputs = named.inputs.iter().map(Path::new).chain(self.arguments.iter().map(Path::new));
        let is_here = |name: &&Path| name.file_name() == Some(name.as_os_str()) && name.is_file();
        for name in inputs.filter(is_here) {
            invocation.files_in.add(name, Blob::open(name)?);
        }
        invocation.files_out.extend(named.outputs.iter().map(Into::into));
        let mut input = None;
        if let Some(ReadyCase { case, .. }) = &self.case {
            let text = CaseFile::open(&case.input, settings.cleans_cases())?.blob()?;
            let files = files_in_folders(settings.options_of(case).files.as_slice())?;
            invocation.files_in.add_all("", &files);
            // Whichever way the solution reads its input, it gets the case.
            if let Some(name) = settings.input_file.as_ref().or(named.inputs.first()) {
                invocation.files_in.add(name, text.clone());
            }
            input = Some(text);
        }
        let completed =
            host.executor.workspace()?.run_attached(&invocation, input.as_ref(), cancel)?;
        for name in &named.outputs {
            if let Some(written) = completed.files.file(name) {
                let mut file = std::fs::File::create(name).at(name.as_ref())?;
                std::io::copy(&mut written.reader(), &mut file).at(name.as_ref())?;
            }
        }
        Ok(completed)
    }

    /// gdb, ready to `run` it. A debugger must reach into the program, so this is not isolated.
    pub fn debugger(&self) -> Result<Command> {
        let language = self.runnable.language.as_ref();
        if language.is_none_or(|language| language.run != ["{out}/main"]) {
            return Err(Error::new(
                "--gdb needs a language that compiles to machine code, such as C++ or Rust",
            ));
        }
        let missing = "--gdb needs gdb, which was not found (Debian and Ubuntu: apt install gdb)";
        let mut command = Command::new(find_on_path("gdb").ok_or_else(|| Error::new(missing))?);
        let argv = self.runnable.invocation(&self.all_arguments(), self.limits()).argv;
        let words: Vec<_> = argv[1..].iter().map(|word| word.to_string_lossy()).collect();
        let mut arguments = format!("set args {}", shell_line(&words));
        if let Some(ReadyCase { case, .. }) = &self.case {
            let input = CaseFile::open(&case.input, self.session.settings.cleans_cases())?;
            let path =
                crate::engine::store_text(&self.session.host.cache, "input.txt", &input.blob()?);
            let path = path.unwrap_or_else(|| "/dev/null".into());
            arguments += &format!(" < {}", shell_line(&[path.to_string_lossy()]));
        }
        command.args(["-quiet", "-ex", &arguments]).arg(&argv[0]);
        // The sanitizers then stop in the debugger at a fault, and do not just exit.
        command.env("ASAN_OPTIONS", "abort_on_error=1:detect_leaks=0");
        command.env("UBSAN_OPTIONS", "abort_on_error=1");
        Ok(command)
    }

    fn all_arguments(&self) -> Vec<OsString> {
        let options = self.case.as_ref().map(|ready| self.session.settings.options_of(&ready.case));
        let of_case = options.into_iter().flat_map(|options| &options.solution_arguments);
        of_case.map(Into::into).chain(self.arguments.iter().cloned()).collect()
    }

    fn limits(&self) -> Limits {
        Limits::new(CPU_SECONDS, self.session.settings.limits().memory >> 20, FILE_MEBIBYTES)
    }
}

//! A folder with a small contest, and the servers and workers that a test starts on it.

use crate::common::{Folder, c_main, wait_until};
use crate::postgres::Postgres;
use crate::visitor::Visitor;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Texts that only some may see.
pub const SECRET_INPUT: &str = "31415 27182";
pub const SECRET_ANSWER: &str = "58597";
pub const SECRET_CASE_NAME: &str = "overflowing";
pub const TITLE: &str = "Heaping Helpings";
pub const STATEMENT: &str = "Add the two numbers";
pub const EDITORIAL: &str = "Use the plus sign";

pub const PASSWORD: &str = "open sesame";

/// A C program that prints `expression` of the two numbers `a` and `b`.
pub fn printing(expression: &str) -> String {
    c_main(&format!(
        "long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", (long)({expression}));"
    ))
}

pub struct Site {
    pub folder: Folder,
    pub postgres: Option<Postgres>,
}

/// It is killed when this is dropped.
pub struct Process {
    child: Child,
    log: PathBuf,
}

pub struct Server {
    pub process: Process,
    pub address: String,
}

impl Site {
    /// The contest `cup` has the problems `sum` and `product`. ann and bob are teams.
    pub fn on_sqlite() -> Self {
        let folder = Folder::new();
        folder
            .write("cup/contest.toml", "problems = [\"sum\", \"product\"]\n")
            .write("cup/sum/problem.toml", format!("title = \"{TITLE}\"\n"))
            .write("cup/sum/statement.md", STATEMENT)
            .write("cup/sum/editorial.md", EDITORIAL)
            .write("cup/sum/tests/sample/1.in", "2 3\n")
            .write("cup/sum/tests/sample/1.out", "5\n")
            .write(format!("cup/sum/tests/secret/{SECRET_CASE_NAME}.in"), SECRET_INPUT)
            .write(format!("cup/sum/tests/secret/{SECRET_CASE_NAME}.out"), SECRET_ANSWER)
            .write("cup/product/problem.toml", "")
            .write("cup/product/tests/1.in", "2 3\n")
            .write("cup/product/tests/1.out", "6\n");
        let accounts = [("boss", "admin"), ("jury", "judge"), ("ann", "team"), ("bob", "team")];
        let rows = accounts.map(|(name, role)| format!("{name},{PASSWORD},{role}\n"));
        folder.write("accounts.csv", format!("username,password,role\n{}", rows.concat()));
        Self { folder, postgres: None }
    }

    pub fn on_postgres() -> Option<Self> {
        Some(Self { postgres: Some(Postgres::new()?), ..Self::on_sqlite() })
    }

    pub fn storage(&self) -> String {
        self.postgres
            .as_ref()
            .map_or("--data state".into(), |postgres| format!("--database {}", postgres.url()))
    }

    /// Returns once the process has said that it is ready.
    pub fn start(&self, arguments: &str) -> Process {
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        let log =
            self.folder.home().join(format!("{}.log", STARTED.fetch_add(1, Ordering::Relaxed)));
        let file = File::create(&log).unwrap();
        let mut command = self.folder.command(arguments);
        command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file);
        let mut process = Process { child: command.spawn().unwrap(), log };
        wait_until("it is ready", || {
            assert!(
                process.child.try_wait().unwrap().is_none(),
                "judge {arguments}:\n{}",
                process.said()
            );
            process.said().contains("Ctrl-C stops")
        });
        process
    }

    pub fn serve_exactly(&self, arguments: &str) -> Server {
        let process = self.start(&format!("serve --listen 127.0.0.1:0 {arguments}"));
        Server { address: process.printed("address"), process }
    }

    pub fn serve(&self, arguments: &str) -> Server {
        self.serve_exactly(&format!("{} --accounts accounts.csv {arguments}", self.storage()))
    }

    /// A zip file of the folder `name`.
    pub fn zip(&self, name: &str) -> Vec<u8> {
        let scratch = tempfile::tempdir().unwrap();
        judge::internal::archive::pack(&self.folder.path(name), &scratch.path().join("a.zip"))
            .unwrap();
        fs::read(scratch.path().join("a.zip")).unwrap()
    }
}

impl Process {
    pub fn said(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// What follows `label` on its line of the greeting.
    pub fn printed(&self, label: &str) -> String {
        let said = self.said();
        said.lines()
            .find_map(|line| line.trim_start().strip_prefix(label))
            .unwrap()
            .trim()
            .to_owned()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("{}", self.said());
        }
    }
}

impl Server {
    pub fn public(&self) -> Visitor {
        Visitor::new(&self.address)
    }

    /// With a session for the pages, and the password for the API.
    pub fn sign_in(&self, username: &str) -> Visitor {
        let mut visitor = self.public();
        visitor.log_in(username, PASSWORD).has_status(303);
        visitor
    }
}

//! The files that a statement shows, in forms that a browser draws without running anything.

use crate::build::Builder;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::exec::{Blob, Completed, FileEntry};
use crate::model::Limits;
use crate::os::RealPath;
use crate::text::natural_order;
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 16 << 20;
const MAX_PAGES: usize = 20;
const CONVERTER: &str = "pdftocairo";
const CONVERTER_LIMITS: Limits = Limits::new(30, 2048, 64);
const PDF: &str = "application/pdf";
/// In the order in which they are tried for a name that has no extension.
const KINDS: [(&str, &str); 7] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("svg", "image/svg+xml"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("pdf", PDF),
];

#[derive(Clone)]
pub struct Media {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

/// The real path of the file `name` in `folder`, with one of `extensions` added if need be. A
/// statement may be anyone's, so it cannot name a file outside its problem, `root`.
pub fn find_within(root: &Path, folder: &Path, name: &str, extensions: &[&str]) -> Option<PathBuf> {
    let real = |path: &Path| Path::new(".").join(path).real_path().ok();
    let root = real(root)?;
    let extended = extensions.iter().map(|extension| format!("{name}.{extension}"));
    let mut paths =
        [name.to_owned()].into_iter().chain(extended).filter_map(|name| real(&folder.join(name)));
    paths.find(|path| path.is_file() && path.starts_with(&root))
}

/// The file that a statement in `folder` means by `source`.
pub fn find(root: &Path, folder: &Path, source: &str) -> Result<PathBuf> {
    // Hydro names a problem's attachments in this way.
    let (folder, name) = match source.strip_prefix("file://") {
        Some(name) => (root.join("additional_file"), name),
        None if source.contains("://") => {
            return Err(Error::new("it is not in the problem's folder"));
        }
        None => (folder.to_owned(), source),
    };
    let extensions = KINDS.map(|(extension, _)| extension);
    let spellings = [name.to_owned(), name.replace("%20", " ")];
    let found = spellings.iter().find_map(|name| find_within(root, &folder, name, &extensions));
    found.ok_or_else(|| Error::new("there is no such file in the problem's folder"))
}

impl Media {
    pub fn read(path: &Path) -> Result<Self> {
        let is_its = |extension: &str| {
            path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
        };
        let Some((_, media_type)) = KINDS.into_iter().find(|(extension, _)| is_its(extension))
        else {
            return Err(Error::new("it is not a PNG, JPEG, SVG, GIF, WebP or PDF file"));
        };
        if path.metadata().at(path)?.len() > MAX_BYTES {
            return Err(Error::new(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
        }
        Ok(Self { media_type, bytes: std::fs::read(path).at(path)? })
    }

    /// Itself or, for a PDF file, its first page.
    pub fn into_picture(self, builder: &Builder) -> Result<Self> {
        if self.media_type != PDF {
            return Ok(self);
        }
        let completed = self.convert(builder, &["-svg", "-f", "1", "-l", "1", "-", "-"])?;
        Ok(Self { media_type: "image/svg+xml", bytes: completed.stdout.to_vec()? })
    }

    /// A picture of each of a PDF file's pages.
    pub fn pages(&self, builder: &Builder) -> Result<Vec<Self>> {
        let last = (MAX_PAGES + 1).to_string();
        let completed =
            self.convert(builder, &["-png", "-r", "150", "-l", &last, "-", "pages/page"])?;
        let mut files: Vec<(&Path, &Blob)> = completed.files.files().collect();
        if files.len() > MAX_PAGES {
            return Err(Error::new(format!("it has more than {MAX_PAGES} pages")));
        }
        files.sort_by(|(a, _), (b, _)| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        files
            .iter()
            .map(|(_, file)| Ok(Self { media_type: "image/png", bytes: file.to_vec()? }))
            .collect()
    }

    /// The converter is isolated, like any program that reads a package's files.
    fn convert(&self, builder: &Builder, arguments: &[&str]) -> Result<Completed> {
        let converter = builder.command(&[CONVERTER.into()]).map_err(|error| match error.kind() {
            ErrorKind::Interrupted | ErrorKind::Machine => error,
            _ => Error::new(format!("drawing a PDF file needs {CONVERTER} (Debian and Ubuntu: apt install poppler-utils)")),
        })?;
        let mut invocation = converter.invocation(arguments, CONVERTER_LIMITS);
        invocation.stdin = self.bytes.clone().into();
        invocation.current_folder = None;
        invocation.files_in.insert("pages", FileEntry::Folder);
        invocation.files_out.push("pages".into());
        let completed = builder.host.executor.run(&invocation, builder.cancel)?;
        if completed.succeeded() {
            return Ok(completed);
        }
        let text = completed.stderr_text();
        Err(Error::new(format!("{CONVERTER} failed: {}", text.lines().next().unwrap_or_default())))
    }
}

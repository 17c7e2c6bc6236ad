//! A policy as the arguments of `sandbox-exec`. Each path is a parameter, and never part of the
//! profile's text, so no name can change what the profile means.

use crate::exec::policy::{Access, Grant};
use crate::os::RealPath;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// What every program needs in order to start. /System is not granted whole, since all of the
/// user's files are under /System/Volumes/Data too.
const BASE: &str = r#"(version 1)
(deny default)
(allow process-fork process-exec file-map-executable file-read-metadata sysctl-read)
(allow ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.bsd.dirhelper"))
(allow file-read*
  (literal "/")
  (literal "/dev/autofs_nowait")
  (subpath "/System/Library")
  (subpath "/System/Cryptexes")
  (subpath "/System/Volumes/Preboot/Cryptexes")
  (subpath "/Library/Apple")
  (subpath "/private/var/db/dyld")
  (subpath "/private/var/db/timezone")
  (subpath "/private/var/select"))
(allow file-read* file-write-data file-ioctl (subpath "/dev/fd") (literal "/dev/dtracehelper"))
"#;

/// The arguments that come before the program's own.
pub fn arguments<'a>(grants: impl Iterator<Item = &'a Grant>) -> Vec<OsString> {
    let mut profile = String::from(BASE);
    let mut arguments = Vec::new();
    let mut allow = |operations: &str, filter: &dyn Fn(&str) -> String, path: &Path| {
        let name = format!("PATH_{}", arguments.len() / 2);
        profile += &format!("(allow {operations} {})\n", filter(&format!("(param \"{name}\")")));
        let mut definition = OsString::from(format!("{name}="));
        definition.push(path);
        arguments.extend(["-D".into(), definition]);
    };
    let beneath = |path: &str| format!("(subpath {path})");
    let folders_beneath =
        |path: &str| format!("(require-all (subpath {path}) (vnode-type DIRECTORY))");
    let exactly = |path: &str| format!("(literal {path})");
    let mut folders_above: HashSet<PathBuf> = HashSet::new();
    for grant in grants {
        // The kernel matches real paths, and /tmp and /var are links.
        let Ok(real) = Path::new(&grant.path).real_path() else { continue };
        match grant.access {
            Access::List => allow("file-read*", &folders_beneath, &real),
            Access::Read => allow("file-read*", &beneath, &real),
            Access::Write => {
                allow("file-read* file-write* file-ioctl", &beneath, &real);
                // `getcwd` may read each folder on the way up.
                for above in real.ancestors().skip(1).filter(|_| real.is_dir()) {
                    if folders_above.insert(above.to_owned()) {
                        allow("file-read-data", &exactly, above);
                    }
                }
            }
        }
    }
    arguments.extend(["-p".into(), profile.into()]);
    arguments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_passed_as_it_is_and_never_enters_the_profile() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().real_path().unwrap().join("a\")) (allow default) ;\\");
        std::fs::write(&file, "").unwrap();
        let grants = [
            Grant { path: "/no/such/file".into(), access: Access::Write },
            Grant { path: file.clone().into(), access: Access::Read },
        ];
        let [flag, definition, _, profile] = &arguments(grants.iter())[..] else { panic!() };
        assert_eq!(flag, "-D");
        assert_eq!(*definition, *format!("PATH_0={}", file.display()));
        assert_eq!(*profile, *format!("{BASE}(allow file-read* (subpath (param \"PATH_0\")))\n"));
    }
}

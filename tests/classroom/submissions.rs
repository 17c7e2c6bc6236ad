//! What students hand in, and what course sites make of it.

use crate::class::{course, right, rows, squaring, zipped};
use crate::common::{Folder, c_main};
use crate::needs_isolation;
use std::os::unix::ffi::OsStrExt;

#[test]
fn the_work_is_found_in_every_usual_wrapping() {
    needs_isolation!();
    let (folder, source) = (course(), right());
    let zip = zipped(&[("Lab 1/TWICE.c", source.as_bytes()), ("__MACOSX/Lab 1/twice.c", b"x")]);
    let files = [
        "a plain/twice.c",
        "b nésted/week 1/final/Twice.C",
        "c single.c",
        "d copy/twice (1).c",
        "e Moodle_101_assignsubmission_file_/twice.c",
        "fcanvas_2001_30001_twice-2.c",
        "gcanvas_LATE_2002_30002_twice.c",
        "j backup/twice.c",
    ];
    for name in files {
        folder.write(format!("class/{name}"), &source);
    }
    folder.write("class/h zipped.ZIP", &zip).write("class/i inner/upload.zip", &zip);
    folder
        .write("class/j backup/old/twice.c", squaring())
        .write("class/gcanvas_2002_30003_a.txt", "");
    folder.write(std::ffi::OsStr::from_bytes(b"class/k \xE9/twice.c"), &source);
    folder.write("class/.DS_Store", "").write("class/roster.csv", "");
    let ran = folder.judge("grade p class --format json");
    let book = ran.exits(0).says("not taken for submissions: roster.csv").json();
    let names = "a plain,b nésted,c single,d copy,e Moodle,fcanvas,gcanvas,h zipped,i inner,j backup,k \u{FFFD}";
    assert_eq!(rows(&book), names.split(',').map(|name| (name, 7.0, "")).collect::<Vec<_>>());
}

#[test]
fn the_class_may_be_one_zip() {
    needs_isolation!();
    let (folder, sources) = (course(), [right(), squaring()].map(String::into_bytes));
    folder.write("all.zip", zipped(&[("all/a/twice.c", &sources[0]), ("all/b.c", &sources[1])]));
    let book = folder.judge("grade p all.zip --format json").exits(0).json();
    assert_eq!(
        rows(&book).iter().map(|row| (row.0, row.1)).collect::<Vec<_>>(),
        [("a", 7.0), ("b", 3.0)]
    );
}

#[test]
fn a_broken_submission_is_a_row_with_its_reason() {
    needs_isolation!();
    let folder = course();
    let names: Vec<String> = (0..2001).map(|index| index.to_string()).collect();
    let many: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    folder.write("class/a.zip", "not a zip").write("class/b.zip", zipped(&[("../../out.c", b"")]));
    folder.write("class/c.zip", zipped(&many)).write("class/d/big", "");
    let big = std::fs::File::options().write(true).open(folder.path("class/d/big")).unwrap();
    big.set_len(65 << 20).unwrap();
    folder.write("class/e/one/twice.c", right()).write("class/e/two/twice.c", right());
    folder.write("class/f.pdf", "").write("class/g/.keep", "").write("class/h/other.c", right());
    folder.write("class/z.c", right());
    let reasons = [
        "a.zip: is not a readable zip file",
        "b.zip: the entry \"../../out.c\" lies outside",
        "c.zip: has more than the limit of 2000 files",
        "more than the limit of 64 MiB (at big)",
        "several folders hold the work: one, two",
        "exists: twice.c was not found among: f.pdf",
        "exists: twice.c was not found; there are no files",
        "exists: twice.c was not found among: other.c",
    ];
    let book = folder.judge("grade p class --format json").exits(0).json();
    let rows = rows(&book);
    for (row, reason) in rows.iter().zip(reasons) {
        assert!(row.1 == 0.0 && row.2.starts_with(reason), "{row:?}");
    }
    assert_eq!(rows[reasons.len()..], [("z", 7.0, "")]);
    assert_eq!(folder.home().join("cache/staging").read_dir().unwrap().count(), 0);
}

#[test]
fn no_student_can_use_anothers_work() {
    needs_isolation!();
    let folder = course();
    let (theirs, checks) = (folder.path("class/a/twice.c"), folder.path("p/checks.yaml"));
    folder.write(&theirs, right()).write("class/b.c", format!("#include {theirs:?}\n"));
    folder.write("class/c.c", "#include \"a/twice.c\"\n").write("class/d/.keep", "");
    std::os::unix::fs::symlink(&theirs, folder.path("class/d/twice.c")).unwrap();
    let cache = folder.home().join("cache/submission");
    let peek = format!(
        r#"if (open({theirs:?}, 0) < 0 && open({checks:?}, 0) < 0 && open({cache:?}, 0) < 0) puts("shut");"#
    );
    folder.write("class/e.c", c_main(&format!("getchar(); {peek}")));
    folder.write(
        folder.home().join("judge.toml"),
        format!("sandbox = 'off'\nreadable = [{:?}]", folder.root()),
    );
    let book = folder.judge("grade p class --format json").exits(0).json();
    let rows = rows(&book);
    assert_eq!(rows.iter().map(|row| row.1).collect::<Vec<_>>(), [7.0, 0.0, 0.0, 0.0, 1.0]);
    assert_eq!(rows[4].2, "doubles 2: expected \"4\", not \"shut\"");
}

#[test]
fn any_language_will_do_unless_the_checks_name_one() {
    let folder = Folder::new();
    folder.write("p/tests/1.in", "2\n").write("p/tests/1.out", "4\n");
    folder.write("one/src/ANY.C", right()).judge("check p one").exits(0).says("ANY.c on p");
    folder
        .write("one/src/other.c", "")
        .judge("check p one")
        .exits(1)
        .says("several files could be");
    folder.write("one/src/main.c", right()).judge("check p one").exits(0).says("main.c on p");
    folder.write("one/src/p.c", right()).judge("check p one").exits(0).says("p.c on p");
}

#[test]
fn a_named_source_is_checked_with_its_headers_and_not_its_neighbour() {
    let folder = course();
    folder.write("twice.c", squaring()).write("lib/body.h", right());
    folder.write("draft.c", "#include \"lib/body.h\"\n").judge("check p draft.c").exits(0);
    folder.judge("check p").exits(1);
    folder.judge("check p absent.c").exits(2).says("absent.c: No such file");
}

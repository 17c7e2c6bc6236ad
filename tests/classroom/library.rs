//! Programs that include cs50.h, with or without the library installed.

use crate::common::Folder;
use crate::{SCRABBLE, needs};

const READER: &str = r#"#include <cs50.h>
#include <stdio.h>
int main(void) {
    printf("%d\n", get_int("i%d ", 1));
    printf("%ld\n", get_long("l "));
    printf("%.2f\n", get_float("f "));
    printf("%.3f\n", get_double("d "));
    printf("%c\n", get_char("c "));
    printf("[%s]\n", get_string("s "));
    printf("[%s]\n", get_string("s "));
    printf("%d\n", get_string("s ") == NULL && get_int("i ") == INT_MAX);
}
"#;
const INPUT: &str =
    "x\n1.5\n 1\n2147483648\n\n-12\n9000000000\n1e3\n-.5\nnan\n2.125\nab\nz\n\n a b";
const OUTPUT: &str =
    "i1 i1 i1 i1 i1 i1 -12\nl 9000000000\nf f -0.50\nd d 2.125\nc c z\ns []\ns [ a b]\ns i 1\n";

#[test]
fn each_function_asks_until_it_gets_its_type() {
    let folder = Folder::with_case(INPUT, OUTPUT);
    folder.write("a.c", READER).expect("a.c", "AC");
    folder.write("judge.toml", "[languages.c]\nflags = '-std=c99 -Wall -Wextra -Werror -pedantic'");
    folder.expect("a.c", "AC");
}

#[test]
fn it_serves_cpp_too() {
    needs!("g++");
    Folder::with_case(INPUT, OUTPUT).write("a.cpp", READER).expect("a.cpp", "AC");
}

#[test]
fn it_is_found_through_a_header_whose_changes_are_seen() {
    let folder = Folder::with_case("20\n", "21\n");
    folder.write("a.c", "#include <stdio.h>\n#include \"a.h\"\nint main() { printf(\"%d\", N); }");
    folder.write("a.h", "#include <cs50.h>\n#define N get_int(\"%s\", \"\")\n").expect("a.c", "WA");
    folder
        .write("a.h", "#include <cs50.h>\n#define N get_int(\"%s\", \"\") + 1\n")
        .expect("a.c", "AC");
}

#[test]
fn a_programs_own_names_do_not_clash_with_it() {
    let source = "#include <cs50.h>\n#include <stdio.h>\nint ask, latest, line, strerror = 7;
        int get_int(const char *format, ...) { return strerror; }
        int main(void) { printf(\"%d%s\", get_int(\"?\"), get_string(\" \")); }";
    let folder = Folder::with_case("a\n", " 7a\n");
    folder.write("a.c", source).expect("a.c", "AC");
}

#[test]
fn scrabble_is_accepted_and_built_once() {
    let folder = Folder::new();
    folder.write("scrabble.c", SCRABBLE).expect("scrabble.c", "AC");
    folder.expect("scrabble.c", "AC");
    assert_eq!(folder.home().join("cache/build").read_dir().unwrap().count(), 1);
}

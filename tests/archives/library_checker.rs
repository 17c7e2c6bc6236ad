use crate::common::{Folder, c_main};
use crate::needs;
use crate::package::*;
use sha2::{Digest, Sha256};

const INFO: &str = r#"
title = "Double"
timelimit = 2.0
[[tests]]
name = "example.in"
number = 1
[[tests]]
name = "large.cpp"
number = 2
[[solutions]]
name = "wa.cpp"
expect = "WA"
[[solutions]]
name = "function.cpp"
function = true
[params]
MOST = 1_000
"#;

fn hashes(last_input: i64) -> String {
    let mut hashes = serde_json::Map::new();
    for (name, n) in [("example_00", 1), ("large_00", 1000), ("large_01", last_input)] {
        for (ending, number) in [("in", n), ("out", 2 * n)] {
            let digest = Sha256::digest(format!("{number}\n"));
            let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
            hashes.insert(format!("{name}.{ending}"), digest.into());
        }
    }
    serde_json::to_string(&hashes).unwrap()
}

#[test]
fn data_is_generated_with_params_and_checked_against_its_hashes() {
    needs!("g++");
    let folder = Folder::new();
    let generator = c_main(r#"printf(LINE, MOST - atoi(argv[1]));"#);
    for (name, text) in [
        ("info.toml", INFO.into()),
        ("hash.json", hashes(999)),
        ("gen/example_00.in", "1\n".into()),
        ("gen/large.cpp", format!("#include \"../params.h\"\n#include \"shared.h\"\n{generator}")),
        ("verifier.cpp", format!("#include \"params.h\"\n{}", solution("return n > MOST;"))),
        ("checker.cpp", checker("return got == wanted ? 0 : 3;")),
        ("grader/grader.cpp", solution(r#"long twice(long); printf("%ld\n", twice(n));"#)),
        ("sol/correct.cpp", right()),
        ("sol/wa.cpp", wrong_if("n == 999")),
        ("sol/function.cpp", "long twice(long n) { return n + n; }".into()),
    ] {
        folder.write(format!("all/math/double/{name}"), text);
    }
    folder.write("all/common/shared.h", "#define LINE \"%lld\\n\"\n");
    let before = inventory(&folder.path("all"));
    let runs = folder.judge("verify all/math/double --format json").exits(0).json()["runs"].clone();
    assert_eq!(each(&runs, "verdict"), "AC WA AC");
    assert_eq!(each(&runs[0]["cases"], "name"), "example_00 large_00 large_01");
    assert_eq!(inventory(&folder.path("all")), before);
    folder.expect("all/math/double/sol/wa.cpp --samples", "AC");

    folder.write("all/math/double/hash.json", hashes(998));
    folder.judge("verify all/math/double").exits(1).says("large_01: the input has changed");
    folder.judge("test -p all/math/double").exits(2).says("large_01: the input has changed");
    folder.write("all/math/double/gen/example_00.in", "2\n");
    folder
        .judge("test -p all/math/double")
        .exits(2)
        .says("example_00.in: does not have the SHA-256");
}

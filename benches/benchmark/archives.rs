//! What `judge verify` costs on an ICPC package, beside problemtools' `verifyproblem`.

use crate::bench::{Bench, is_installed, ratio};

const CASES: u32 = 500;
const NEGATE: &str = "#include <stdio.h>\nint main(void) { long n; return scanf(\"%ld\", &n) != 1 || printf(\"%ld\\n\", -n) < 0; }\n";
const VERIFY: &str = "judge verify --fresh --sandbox require -j 1 negate";
/// Only the part that both tools do: the package has no statement and no input validator.
const VERIFYPROBLEM: &str = "verifyproblem negate -j 1 -p submissions";

/// Takes some tens of milliseconds on each case, as a contest's solutions do.
const COMPUTING: &str = "#include <stdio.h>\nint main(void) { long n; for (volatile long i = 0; i < 30000000; i++) {} \
    return scanf(\"%ld\", &n) != 1 || printf(\"%ld\\n\", -n) < 0; }\n";

pub fn run(bench: &Bench) {
    tiny_cases(bench);
    unchanged(bench);
}

fn unchanged(bench: &Bench) {
    for number in 1..=99 {
        bench.write(format!("again/tests/{number}.in"), format!("{number}\n"));
        bench.write(format!("again/tests/{number}.out"), format!("-{number}\n"));
    }
    bench.write("again/problem.toml", "");
    bench.write("again/validator.c", "int main(void) { return 0; }\n");
    for name in ["main.c", "solutions/accepted/second.c", "solutions/accepted/third.c"] {
        bench.write(format!("again/{name}"), COMPUTING);
    }
    let verify = |flag: &str| bench.time(&format!("judge verify --sandbox require again {flag}"));
    let work = "3 solutions on 99 cases: verify --fresh / verify, unchanged";
    ratio(work, 5, || verify("--fresh"), || verify(""));
}

fn tiny_cases(bench: &Bench) {
    bench.write("negate/problem.yaml", "name: Negate\n");
    bench.write("negate/problem_statement/problem.en.tex", "\\problemname{Negate}\n");
    bench.write("negate/submissions/accepted/negate.c", NEGATE);
    let mut floor = String::from("./floor ./negated scratch");
    for number in 1..=CASES {
        let name =
            format!("negate/data/{}/{number:03}", if number == 1 { "sample" } else { "secret" });
        bench.write(format!("{name}.in"), format!("{number}\n"));
        bench.write(format!("{name}.ans"), format!("-{number}\n"));
        floor += &format!(" {name}.in");
    }
    bench.time("cc -O2 negate/submissions/accepted/negate.c -o negated");
    let (verify, floor) = (|| bench.time(VERIFY), || bench.time(&floor));
    // As verifyproblem does every time, this compiles the solution and infers the time limit.
    let verify_cold = || {
        bench.time("judge clean");
        verify()
    };
    let work = |tools: &str| format!("a package of {CASES} tiny cases: {tools}");
    ratio(&work("verify / floor"), 11, verify, floor);
    ratio(&work("verify, empty cache / floor"), 7, verify_cold, floor);
    if is_installed("verifyproblem") {
        let theirs = || bench.time(VERIFYPROBLEM);
        ratio(&work("verifyproblem / floor"), 3, theirs, floor);
        ratio(&work("verifyproblem / verify"), 3, theirs, verify);
        ratio(&work("verifyproblem / verify, empty cache"), 3, theirs, verify_cold);
    }
}

//! Every built-in language solves a bundled problem, and its syntax errors and crashes get their
//! own verdicts. In these solutions a letter's points are a letter too: `a` is 1 and `j` is 10.

use crate::common::Folder;
use crate::needs;

#[track_caller]
fn solves_scrabble(file: &str, source: &str, crashing: &str, flags: &str) {
    let folder = Folder::with_case("", "3\n");
    folder.write(file, source.replace("POINTS", "accbadbdaheacaacjaaaaddhdj"));
    folder.expect(&format!("{file} -p scrabble -t 20 {flags}"), "AC");
    let arguments = format!("{file} -t 20 --no-explain {flags}");
    folder.write(file, crashing).expect(&arguments, "RE");
    // Perl has no check that does not run the program.
    if !file.ends_with(".pl") {
        folder.write(file, "<?php ) int begin (").expect(&arguments, "CE");
    }
}

macro_rules! language {
    ($name:ident, $tool:literal, $file:literal, $source:expr, $crashing:expr $(, $flags:literal)?) => {
        #[test]
        fn $name() {
            needs!($tool);
            solves_scrabble($file, $source, $crashing, concat!("" $(, $flags)?));
        }
    };
}

const C: &str = r#"#include <ctype.h>
#include <stdio.h>
int score(void) {
    int total = 0;
    for (int c; (c = getchar()) != '\n' && c != EOF;) if (isalpha(c)) total += "POINTS"[tolower(c) - 'a'] - 96;
    return total;
}
int main(void) {
    int a = score(), b = score();
    printf("Player 1: Player 2: %s\n", a > b ? "Player 1 wins!" : a < b ? "Player 2 wins!" : "Tie!");
}"#;

const PYTHON: &str = r#"a, b = (sum(ord("POINTS"[ord(c) - 97]) - 96 for c in input(f"Player {n}: ").lower() if "a" <= c <= "z") for n in (1, 2))
print("Player 1 wins!" if a > b else "Player 2 wins!" if a < b else "Tie!")"#;

const JAVASCRIPT: &str = r#"const [a, b] = require("fs").readFileSync(0, "utf8").split("\n").map(word => {
    let total = 0;
    for (const c of word.toLowerCase().replace(/[^a-z]/g, "")) total += "POINTS".charCodeAt(c.charCodeAt(0) - 97) - 96;
    return total;
});
console.log("Player 1: Player 2: " + (a > b ? "Player 1 wins!" : a < b ? "Player 2 wins!" : "Tie!"));"#;

language!(c, "cc", "1-a.c", C, "int main(void) { return 3; }");
language!(cpp, "g++", "1-a.cpp", C, "int main() { throw 1; }");
language!(python, "python3", "1-a.py", PYTHON, "1 / 0");
language!(pypy, "pypy3", "1-a.py", PYTHON, "1 / 0", "--lang pypy");
language!(javascript, "node", "1-a.js", JAVASCRIPT, "null.x");
language!(
    typescript,
    "tsc",
    "1-a.ts",
    JAVASCRIPT,
    "import * as fs from 'fs';\nfs.readFileSync('absent');"
);

language!(
    rust,
    "rustc",
    "1-a.rs",
    r#"fn main() {
    let points = |c: u8| i32::from(b"POINTS"[usize::from(c - 97)] - 96);
    let score = |word: String| word.to_ascii_lowercase().bytes().filter(u8::is_ascii_lowercase).map(points).sum();
    let scores: Vec<i32> = std::io::stdin().lines().map(|line| score(line.unwrap())).collect();
    let results = ["Player 2 wins!", "Tie!", "Player 1 wins!"];
    println!("Player 1: Player 2: {}", results[((scores[0] - scores[1]).signum() + 1) as usize]);
}"#,
    "fn main() { panic!() }"
);

language!(
    java,
    "javac",
    "1-a.java",
    r#"public class Main {
    static int score(String word) {
        return word.toLowerCase().chars().filter(c -> c >= 97 && c <= 122).map(c -> "POINTS".charAt(c - 97) - 96).sum();
    }
    public static void main(String[] words) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int a = score(in.nextLine()), b = score(in.nextLine());
        System.out.println("Player 1: Player 2: " + (a > b ? "Player 1 wins!" : a < b ? "Player 2 wins!" : "Tie!"));
    }
}"#,
    "class A { public static void main(String[] words) { words[9].length(); } }"
);

language!(
    go,
    "go",
    "1-a.go",
    r#"package main
import ("bufio"; "fmt"; "os"; "strings")
func main() {
    in, lead := bufio.NewReader(os.Stdin), 0
    for _, sign := range []int{1, -1} {
        word, _ := in.ReadString('\n')
        for _, c := range strings.ToLower(word) { if c >= 'a' && c <= 'z' { lead += sign * int("POINTS"[c-'a']-96) } }
    }
    result := "Tie!"
    if lead > 0 { result = "Player 1 wins!" } else if lead < 0 { result = "Player 2 wins!" }
    fmt.Println("Player 1: Player 2: " + result)
}"#,
    "package main\nfunc main() { panic(1) }"
);

language!(
    csharp,
    "mcs",
    "1-a.cs",
    r#"using System; using System.Linq;
class Program {
    static int Score() => Console.ReadLine().ToLower().Where(c => c >= 'a' && c <= 'z').Sum(c => "POINTS"[c - 97] - 96);
    static void Main() {
        int a = Score(), b = Score();
        Console.WriteLine("Player 1: Player 2: " + (a > b ? "Player 1 wins!" : a < b ? "Player 2 wins!" : "Tie!"));
    }
}"#,
    "class A { static void Main() { throw new System.Exception(); } }"
);

language!(
    d,
    "gdc",
    "1-a.d",
    r#"import std.ascii, std.stdio;
int score() {
    int total;
    foreach (char c; readln()) if (c.isAlpha) total += "POINTS"[c.toLower - 97] - 96;
    return total;
}
void main() {
    int a = score(), b = score();
    writeln("Player 1: Player 2: ", a > b ? "Player 1 wins!" : a < b ? "Player 2 wins!" : "Tie!");
}"#,
    r#"void main() { throw new Exception("x"); }"#
);

language!(
    haskell,
    "ghc",
    "1-a.hs",
    r#"import Data.Char
score word = sum [ord ("POINTS" !! (ord c - 97)) - 96 | c <- map toLower word, isAsciiLower c]
main = do
  (a : b : _) <- map score . lines <$> getContents
  putStrLn ("Player 1: Player 2: " ++ if a > b then "Player 1 wins!" else if a < b then "Player 2 wins!" else "Tie!")
"#,
    "main = print (head [] :: Int)"
);

language!(
    kotlin,
    "kotlinc",
    "1-a.kt",
    r#"fun score(): Int {
    var total = 0
    for (c in readLine()!!) for (first in "aA") if (c - first in 0..25) total += "POINTS"[c - first] - 'a' + 1
    return total
}
fun main() {
    val lead = score() - score()
    println("Player 1: Player 2: " + if (lead > 0) "Player 1 wins!" else if (lead < 0) "Player 2 wins!" else "Tie!")
}"#,
    "fun main() { readLine()!! }"
);

language!(
    lua,
    "lua5.4",
    "1-a.lua",
    r#"local function score()
  local total = 0
  for c in io.read():lower():gmatch("[a-z]") do total = total + ("POINTS"):byte(c:byte() - 96) - 96 end
  return total
end
local lead = score() - score()
print("Player 1: Player 2: " .. (lead > 0 and "Player 1 wins!" or lead < 0 and "Player 2 wins!" or "Tie!"))"#,
    "error('x')"
);

language!(
    nim,
    "nim",
    "1-a.nim",
    r#"import strutils
proc score(): int =
  for c in stdin.readLine.toLowerAscii:
    if c in 'a'..'z': result += "POINTS"[c.ord - 97].ord - 96
let a = score()
let b = score()
echo "Player 1: Player 2: ", (if a > b: "Player 1 wins!" elif a < b: "Player 2 wins!" else: "Tie!")
"#,
    "discard stdin.readLine"
);

language!(
    ocaml,
    "ocamlopt",
    "1-a.ml",
    r#"let points c = if c >= 'a' && c <= 'z' then Char.code "POINTS".[Char.code c - 97] - 96 else 0
let score () = String.fold_left (fun total c -> total + points c) 0 (String.lowercase_ascii (read_line ()))
let a = score ()
let b = score ()
let () = print_endline ("Player 1: Player 2: " ^ if a > b then "Player 1 wins!" else if a < b then "Player 2 wins!" else "Tie!")
"#,
    r#"let () = failwith "x""#
);

language!(
    pascal,
    "fpc",
    "1-a.pas",
    r#"const table: string = 'POINTS';
function score: longint;
var word: ansistring; c: char; total: longint;
begin
  readln(word); total := 0;
  for c in lowercase(word) do if c in ['a'..'z'] then total := total + ord(table[ord(c) - 96]) - 96;
  score := total
end;
var a, b: longint;
begin
  a := score; b := score; write('Player 1: Player 2: ');
  if a > b then writeln('Player 1 wins!') else if a < b then writeln('Player 2 wins!') else writeln('Tie!')
end."#,
    "var n: longint; begin read(n); writeln(1 div n) end."
);

language!(
    perl,
    "perl",
    "1-a.pl",
    r#"sub score { my $total = 0; $total += ord(substr("POINTS", ord($_) - 97, 1)) - 96 for lc(<STDIN>) =~ /[a-z]/g; $total }
my $lead = score() - score();
print "Player 1: Player 2: ", $lead > 0 ? "Player 1 wins!" : $lead < 0 ? "Player 2 wins!" : "Tie!", "\n";"#,
    "die;"
);

language!(
    php,
    "php",
    "1-a.php",
    r#"<?php
function score() {
    $total = 0;
    foreach (str_split(strtolower(fgets(STDIN))) as $c) if ($c >= 'a' && $c <= 'z') $total += ord("POINTS"[ord($c) - 97]) - 96;
    return $total;
}
echo "Player 1: Player 2: ", ["Player 2 wins!", "Tie!", "Player 1 wins!"][(score() <=> score()) + 1], "\n";"#,
    "<?php absent();"
);

language!(
    ruby,
    "ruby",
    "1-a.rb",
    r#"a, b = Array.new(2) { gets.downcase.scan(/[a-z]/).sum { |c| "POINTS"[c.ord - 97].ord - 96 } }
puts "Player 1: Player 2: " + ["Tie!", "Player 1 wins!", "Player 2 wins!"][a <=> b]"#,
    "1 / 0"
);

language!(
    scala,
    "scalac",
    "1-a.scala",
    r#"object Solution {
  def score(): Int = scala.io.StdIn.readLine().toLowerCase.filter(c => c >= 'a' && c <= 'z').map(c => "POINTS"(c - 97) - 96).sum
  def main(words: Array[String]): Unit = {
    val lead = score() - score()
    println("Player 1: Player 2: " + (if (lead > 0) "Player 1 wins!" else if (lead < 0) "Player 2 wins!" else "Tie!"))
  }
}"#,
    "object Main extends App { args(9) }"
);

#[test]
fn scripts_and_copied_sources_find_the_modules_beside_them() {
    for (tool, main, module) in [
        ("lua5.4", ("a.lua", "print((require('value')))"), ("value.lua", "return 3")),
        ("ruby", ("a.rb", "require_relative 'value'\np VALUE"), ("value.rb", "VALUE = 3")),
        ("perl", ("a.pl", "use Value; print value()"), ("Value.pm", "sub value { 3 } 1;")),
        ("php", ("a.php", "<?php echo require 'value.php';"), ("value.php", "<?php return 3;")),
        ("nim", ("a.nim", "import lib/value\necho number"), ("lib/value.nim", "const number* = 3")),
        (
            "tsc",
            ("a.ts", "import { n } from './lib/value'; console.log(n);"),
            ("lib/value.ts", "export const n = 3;"),
        ),
        (
            "ghc",
            ("a.hs", "import Value\nmain = print n"),
            ("Value.hs", "module Value where\nn = 3 :: Int"),
        ),
    ] {
        needs!(tool);
        let folder = Folder::with_case("", "3\n");
        let arguments = format!("{} -t 20", main.0);
        folder.write(main.0, main.1).write(module.0, module.1).expect(&arguments, "AC");
        folder.write(module.0, module.1.replace('3', "4")).expect(&arguments, "WA");
    }
}

#[test]
fn a_complete_row_of_the_users_replaces_a_further_language() {
    let folder = Folder::with_case("", "3\n");
    folder.write("judge.toml", "[languages.kotlin]\nextensions = ['kt']\nrun = 'sh {source}'");
    folder.write("a.kt", "echo 3").expect("a.kt", "AC");
}

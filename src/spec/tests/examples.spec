# Descriptions that between them use the whole language. An empty line separates them.
t: 1..1e4
repeat t {
  n: 2..2e5, q: 1..2e5
  a[n]: -1e9..1e9
  tree(n)
  repeat q { l: 1..n, r: l..n }
}
sum n <= 2e5

n: 1..1e5, k: 1..n; a[n]: 1..1e9 sorted; b[k]: -5..5 descending nonzero

n: 1..100; a[n]: 1..10 distinct; p[n]: permutation; q: permutation(n) from 0

n: 1..1000; a[2n]: 0..2^64-1 increasing; b[n + 1]: -1 | 5..n even; c[n]: 1..i

n: 0..12; a[2^n]: 0 | 1

n: 1..50, m: 1..50; a[n * m]: 0..9; b[n + m]: 1..99 multiple of 3

n: 1..1e5; repeat n distinct { x, y: -1000..1000 }

n: 1..1e5; repeat n { x: 0.00..99.99 increasing, y: real -1..1, z: 0..x decimals 3 }

s: string(1..1e5, "a-z"); t: string(len(s), "01"); q: 1..99; repeat q { i: 1..|s|, c: char("a-cあ") }

n: 1..500; w[n]: string(1..8, lowercase) distinct sorted; string(n, "0-9") first "1-9"

n: 1..26; s: string(n) distinct; t: string(0..n, "ab") sorted letters; line: string(1..80, "a-z ,.")

n: 1..2e5; s: brackets(n); t: brackets(2 * n, "()[]"); u: string(1..n, "()x") balanced

n: 1..20; repeat n { pattern("[01][0-9]:[0-5][0-9]"), name: pattern("[A-Z][a-z]{0,9}") }; e: pattern(1..99, "[1-9]([+*][1-9])*")

n, m: 1..1000; grid(n, m, ".#") once "SG"

n: 1..30; grid(n, 1..30, ".#") first "." last "."

n: 1..100; d[n][n]: 1..99 symmetric zero_diagonal; grid(n, n, "01") symmetric

n: 1..1e5, m: 1..1e5 where n * m <= 2e5; a[n][m]: 1..1e6 distinct

n: 1..30; repeat n as i { a[i]: 0..9 }

n: 1..2e5; p: parents(n); q: parents(n) from 0 any_order; r: parents(n) root 0 any_order

n: 2..1e5; tree(n) from 0, w: 1..1e9; s: 1..n, t: 1..n where s != t

n: 1..1e5, m: 0..2e5; graph(n, m) simple connected weighted 1..1e9

n: 1..1e5, m: 0..2e5; graph(n, m) directed acyclic simple; graph(n, m) directed no_repeats

n: 1..1e9, m: 0..1000; graph(n, m) acyclic ordered; graph(n, m)

n, q: 1..1e5
repeat q {
  one of {
    1, i: 1..n, x: -1e9..1e9
    2, l: 1..n, r: l+1..n
    "undo"
    "set", k: 0..3, a[k]: 1..n distinct
    { 4; side: "left" | "right" }
  }
}

repeat 1..100 { n: 1..50; a[n]: 0..9; blank }; 0

repeat 1..1000 { a[1..20]: 1..99 }

t: 1..1e4; repeat t { n, m: 1..1000; grid(n, m, "ab"); s: string(1..1e5) }; sum n * m <= 1e5; sum len(s) <= 2e5

t: 1..100; repeat t { n: 1..100; a[n]: 1..1e9; sum a <= 1e9 }; sum n <= 150

a, b: 1..1e18; require a < b, gcd(a, b) = 1

# Each description begins with the verdict that check50 3.5.0 gives.
check50:
  files:
    - !exclude "*"
    - !include "*.md"
    - !exclude dropped.md
    - !require needed.txt
  checks:
    passes on a sub-string:
      - run: echo hello, world
        stdout: lo, w
    fails on another case:
      - run: echo hello
        stdout: Hello
    fails on a pattern:
      - run: echo hello
        stdout: h.*o
    passes on lists and stderr:
      - run: read a; read b; echo $b; echo $a >&2
        stdin: [1, two]
        stdout: [two, 1]
        exit: 0
    passes on values as Python prints them:
      - run: read a; read b; read c; read d; read e; echo $a $b $c $d $e
        stdin: [y, yes, 1.50, 010, "010"]
        stdout: y True 1.5 8 010
    passes on escapes:
      - run: seq 2
        stdout: 1\n2\n
    passes on any status:
      - run: exit 3
    passes on an abort:
      - run: kill -ABRT $$
    fails on a segmentation fault:
      - run: kill -SEGV $$
    fails on another status:
      - run: exit 1
        exit: 0
    fails without an end of file:
      - run: cat
        stdin: a
        stdout: a
    fails on an echo:
      - run: read a
        stdin: typed
        stdout: typed
    passes on input that is not read:
      - run: echo done
        stdin: a
        stdout: done
    fails on late output:
      - run: sleep 4; echo late
        stdout: late
    passes on a terminal:
      - run: test -t 0 && test -t 1 && test -t 2
        exit: 0
    passes on steps that share a folder:
      - run: echo kept > made
      - run: cat made
        stdout: kept
    passes on the chosen files:
      - run: echo files $(find . -type f | sort) end
        stdout: files ./kept.md ./needed.txt ./sub/kept.md end

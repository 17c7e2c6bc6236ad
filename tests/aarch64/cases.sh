#!/bin/sh
# Runs in the emulated machine, as an ordinary user. Every target is one that this script makes.
cd "$HOME" || exit
failures=0

# expect NAME VERDICT ARGUMENT...: the verdict of `judge test`, started by way of $through.
expect() {
    name=$1 wanted=$2
    shift 2
    report=$($through /usr/bin/judge test --format json "$@" 2>&1)
    found=$(echo "$report" | grep -o '"verdict":"[A-Z]*"' | head -n 1 | cut -d '"' -f 4)
    if [ "$found" = "$wanted" ]; then
        echo "ok $name"
    else
        echo "FAILED $name: $report"
        failures=$((failures + 1))
    fi
}

# with_case INPUT ANSWER
with_case() {
    mkdir -p problem/tests
    echo "$1" >problem/tests/1.in
    echo "$2" >problem/tests/1.out
}

sleep 3000 &
bystander=$!
nc -ll -p 4000 -e true &
attempts="read:$HOME/notes write:$HOME/stray truncate:$HOME/notes link:$HOME/notes mode:$HOME/locked
          remove:$HOME/removed signal:$bystander tcp:4000 udp:4000"

# attempt WHAT:TARGET ANSWER FLAG...
attempt() {
    what=${1%%:*} target=${1#*:} answer=$2
    shift 2
    rm -f locked stray
    echo private | tee notes locked >removed
    case $target in
    /*) with_case "$what $target 0" "$answer" ;;
    *) with_case "$what - $target" "$answer" ;;
    esac
    expect "$lacking: $what is $answer" AC -p problem -c contained "$@"
}

for lacking in nothing namespaces; do
    through="without $lacking"
    for pair in right:AC recurse:AC thread:AC child:AC scratch:AC wrong:WA status:RE abort:RE fault:RE \
        spin:TLE sleep:TLE allocate:MLE flood:OLE; do
        with_case "${pair%:*}" "done"
        expect "$lacking: $pair" "${pair#*:}" -p problem -c behave --sandbox require -t 4 -m 100 --output-limit 1
    done
    for one in $attempts; do attempt "$one" contained --sandbox require; done
done

# Without the sandbox each attempt succeeds, so the cases above can fail.
lacking=sandbox through=
for one in $attempts; do attempt "$one" escaped --sandbox off; done

# The judge's own generators, checkers and interactors run here too.
for problem in guess scrabble; do
    expect "bundled $problem" AC -p "$problem" -c "$problem" --samples -t 20 --sandbox require
done
echo "finished with $failures failures"

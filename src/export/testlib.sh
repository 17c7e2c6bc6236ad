# Lets programs that follow testlib's convention act as an output validator.
# A group that gives part of a case's points passes the checker's full mark as its argument.
input=$1 answer=$2 feedback=$3 full_mark=${4:-}
output=${feedback}output.tmp words=${feedback}judgemessage.txt
if [ "$roles" = checker ]; then cat >"$output"; else : >"$output"; fi
for role in $roles; do
    if [ "$role" = checker ]; then
        checker "$input" "$output" "$answer" </dev/null >"$words" 2>&1
    else
        interactor "$input" "$output" "$answer" 2>"$words"
    fi
    status=$?
    [ $status = 0 ] || break
done
rm -f "$output"
case $status in
0) exit 42 ;;
1 | 2 | 4 | 8) exit 43 ;;
7)
    share=$(awk -v full="${full_mark:-1}" '$1 == "points" { print ($2 < full ? $2 / full : 1); exit }' "$words")
    [ "$share" = 1 ] && exit 42
    [ -n "$full_mark" ] || exit 43
    echo "$share" >"${feedback}score_multiplier.txt"
    exit 42
    ;;
*) exit 1 ;;
esac

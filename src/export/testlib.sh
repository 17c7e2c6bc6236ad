# Lets programs that follow testlib's convention act as an output validator.
# A scored group passes `share` or `whole`, for whether a part of a case's points counts, and then
# the points that are full marks.
input=$1 answer=$2 feedback=${3%/}/ counting=${4:-} full_mark=${5:-}
output=${feedback}output.tmp words=${feedback}judgemessage.txt
if [ "$roles" = checker ]; then cat >"$output"; else : >"$output"; fi
for role in $roles; do
    if [ "$role" = checker ]; then
        checker "$input" "$output" "$answer" </dev/null >"$words" 2>&1
    else
        interactor "$input" "$output" "$answer" 2>"$words"
    fi
    status=$?
    # testlib's _pc(n) exits with n, and an interpreter's crash with 1; neither is what it looks like.
    if head -n 1 "$words" | grep -q '^partially correct'; then
        [ -n "$counting" ] && status=3 || status=1
    elif [ $status != 0 ] && grep -q -e '^Traceback (most recent' -e '^Exception in thread ' "$words"; then
        # An interactor may crash because the solution ended too soon.
        [ "$role" = interactor ] || status=3
    fi
    [ $status = 0 ] || break
done
rm -f "$output"
case $status in
0) exit 42 ;;
1 | 2 | 4 | 8) exit 43 ;;
7)
    [ -n "$counting" ] || exit 43
    share=$(awk -v full="$full_mark" '$1 == "points" { printf "%.17g", ($2 < full ? $2 / full : 1); exit }' "$words")
    [ -n "$share" ] || exit 1
    [ "$share" = 1 ] && exit 42
    [ "$counting" = share ] || exit 43
    echo "$share" >"${feedback}score_multiplier.txt"
    exit 42
    ;;
*) exit 1 ;;
esac

# The program's score.txt is a share of the case's points, which only some groups take.
feedback=${3%/}/
jury "$1" "$2" "$feedback"
status=$?
if [ -f "${feedback}score.txt" ]; then
    mv "${feedback}score.txt" "${feedback}score_multiplier.txt"
fi
[ "${4:-}" = share ] || rm -f "${feedback}score_multiplier.txt"
exit $status

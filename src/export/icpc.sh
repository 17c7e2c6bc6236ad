# The program's score.txt is a share of the case's points. Only a group with an argument takes one.
jury "$1" "$2" "$3"
status=$?
if [ -f "${3}score.txt" ]; then
    mv "${3}score.txt" "${3}score_multiplier.txt"
fi
[ $# -gt 3 ] || rm -f "${3}score_multiplier.txt"
exit $status

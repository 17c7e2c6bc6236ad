# Lets a checker that follows CMS's convention act as an output validator.
# The argument `share` says that the case's group counts a part of its points.
feedback=${3%/}/
cat >"${feedback}output.tmp"
printed=$(checker "$1" "$2" "${feedback}output.tmp" </dev/null 2>"${feedback}judgemessage.txt") || exit 1
rm -f "${feedback}output.tmp"
share=$(echo "$printed" | awk 'NF { if ($1 ~ /^[-+.0-9eE]+$/ && $1 >= 0 && $1 <= 1) printf "%.17g", $1 + 0; exit }')
case $share in
'') exit 1 ;;
1) exit 42 ;;
0 | -0) exit 43 ;;
esac
[ "${4:-}" = share ] || exit 43
echo "$share" >"${feedback}score_multiplier.txt"
exit 42

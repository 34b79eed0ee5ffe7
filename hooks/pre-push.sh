refs=
while IFS= read -r line; do
  refs="$refs$line
"
done
feed() { printf %s "$refs" | "$@"; }

run_earlier "$@" || exit
[ "${TDD-}" != 0 ] && [ -n "$refs" ] || exit 0
restore_shims
feed tdd hook pre-push -- "$1"

run_earlier "$@" || exit
[ "${TDD-}" != 0 ] || exit 0
restore_shims
tdd hook commit-msg "$PPID" "$1"

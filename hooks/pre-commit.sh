# The earlier hooks go first: a formatter among them may change what is staged.
run_earlier "$@" || exit
[ "${TDD-}" != 0 ] || exit 0
restore_shims
# Git sets this where no editor will open. commit-msg then follows at once, and does the work in one process.
[ "${GIT_EDITOR-}" != : ] || exit 0
tdd hook pre-commit "$PPID"

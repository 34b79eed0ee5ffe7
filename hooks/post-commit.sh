# A rebase runs this for every commit, so it starts no node.
run_earlier "$@"
[ "${TDD-}" != 0 ] || exit 0
restore_shims

{ read -r git_dir && read -r sha && read -r tree; } <<END || exit 0
$(git rev-parse --git-dir HEAD 'HEAD^{tree}')
END
state=$git_dir/tdd
rebasing=false
[ ! -d "$git_dir/rebase-merge" ] && [ ! -d "$git_dir/rebase-apply" ] || rebasing=true

record() (
  branch=null
  if ref=$(git symbolic-ref -q HEAD); then
    branch=${ref#refs/heads/}
    case $branch in *\"*) branch=$(printf '%s\n' "$branch" | sed 's/"/\\"/g') ;; esac
    branch=\"$branch\"
  fi
  log=$state/commits.jsonl
  [ -d "$state" ] || mkdir "$state"
  printf '{"sha":"%s","branch":%s,"rebasing":%s,"at":"%s"}\n' \
    "$sha" "$branch" "$rebasing" "$(date -u +%Y-%m-%dT%H:%M:%SZ)" >>"$log"
  [ $(($(wc -c <"$log"))) -le 65536 ] || { tail -n 100 "$log" >"$log.$$" && mv "$log.$$" "$log"; }
)
record 2>/dev/null

# commit-msg leaves the tree that it judged on the first line of this file, and what is due on the rest.
if [ "$rebasing" = false ] && [ -s "$state/due" ]; then
  {
    read -r judged
    [ "$judged" != "$tree" ] || while IFS= read -r line; do printf '%s\n' "$line" >&2; done
  } <"$state/due"
  : >"$state/due"
fi
exit 0

#!/bin/sh
# Written by `git knowledge init`. It starts Python only when a hook has work to do, and never fails by itself.
#
#   hook.sh NAME [ARGUMENT...]                       as git calls the hook NAME
#   hook.sh --after FILE NAME [ARGUMENT...]          first runs FILE as that hook, and ends with its status
#   hook.sh --after-husky FILE NAME [ARGUMENT...]    the same, as husky would run FILE
#   hook.sh --pre-commit NAME                        takes the arguments and input from pre-commit's variables
#   hook.sh EVENT 'OLD NEW REF' PROCESS              as refs.sh reports what a git process did to a ref

# These are set before the other hook runs, so their names must not be among those that it inherits.
gk_mode='' gk_file='' gk_input=''
case $1 in
--after*) gk_mode=$1 gk_file=$2 && shift 2 ;;
--pre-commit) gk_mode=$1 && shift ;;
esac
gk_name=$1
shift
case $gk_name in pre-push | post-rewrite) gk_input=$(cat) ;; esac
gk_outer=${GIT_KNOWLEDGE_HOOK-}

input() { [ -z "$gk_input" ] || printf '%s\n' "$gk_input"; }

other_hook() {
  case $gk_mode in
  --after) input | GIT_KNOWLEDGE_HOOK=$gk_name "$gk_file" "$@" ;;
  --after-husky) input | GIT_KNOWLEDGE_HOOK=$gk_name sh -e "$gk_file" "$@" ;;
  esac
}

# Succeeds when nothing is left to do. Only a line of our own is shown, so a broken installation stays silent.
python_hook() {
  said=$(input | GIT_KNOWLEDGE_BUSY=1 PATH=$PATH:$programs git-knowledge hook -- "$gk_name" "$@" 3>&-)
  settled=$?
  case $said in knowledge:*) printf '%s\n' "$said" | head -n 1 >&3 ;; esac
  return $settled
}

switched_on() { [ "$(git config --type=bool "knowledge.hooks.$gk_name")" != false ]; }
rebasing() { [ -d "$git_dir/rebase-merge" ] || [ -d "$git_dir/rebase-apply" ]; }
stamp() { git for-each-ref --format='%(objectname)' refs/knowledge/ refs/knowledge-remotes/ "$@" | cksum; }
reaches_us() { [ -x "$hooks/$1" ] && grep -q '^# git-knowledge begins' "$hooks/$1"; }

# Hook managers and Git LFS write over the hooks that they use. Git looks for a hook only when it is due.
mend() {
  for kept_hook in $kept; do
    reaches_us "$kept_hook" || { (gk_name=mend && python_hook); return; }
  done
}

# Whether there is no knowledge, or the remote had just the same when it was last heard from.
all_published() {
  git rev-parse --quiet --verify refs/knowledge/main || git rev-parse --quiet --verify refs/notes/knowledge || return 0
  ours=$(git for-each-ref --format='%(tree)' refs/knowledge/main refs/notes/knowledge | sort -u)
  [ "$ours" = "$(git for-each-ref --format='%(tree)' refs/knowledge-remotes/ 'refs/notes/remotes/**/knowledge' | sort -u)" ]
}

# Whether this is a pull, in a clone where no fetch brings knowledge.
pulled_without_knowledge() {
  case ${GIT_REFLOG_ACTION-} in
  pull*) ! git config --get-regexp '^remote\..*\.fetch$' ':refs/knowledge-remotes/' ;;
  *) return 1 ;;
  esac
}

# Reads revisions. Every commit with a capture has a note, perhaps only just fetched. If git cannot tell, Python must.
have_captures() {
  shown=$(git for-each-ref --format='--notes=%(refname)' refs/notes/knowledge 'refs/notes/remotes/*/knowledge')
  [ -n "$shown" ] || return 1
  notes=$(git log --no-show-signature --no-notes $shown --format=%N "$@" --stdin --) || return 0
  [ -n "$notes" ]
}

# Reads rewritten commits. The captures of a detached HEAD have no note, since their words stay out of our refs.
worth_following() { have_captures --no-walk || ! all_published; }

catch_up() { python_hook "$@" && { stamp refs/remotes/ && git rev-parse HEAD; } >"$state/seen"; }

post_commit() {
  rebasing && return
  if [ -f "$git_dir/knowledge/squash" ]; then
    python_hook
    rm -f "$git_dir/knowledge/squash"
  elif picked=$(git rev-parse --quiet --verify CHERRY_PICK_HEAD); then
    switched_on && echo "$picked" | worth_following && python_hook picked "$picked"
  else
    case $(git log -g -1 --no-show-signature --format=%gs HEAD --)/${commit:-$(git rev-list -1 --format=%B HEAD --)} in
    'commit (cherry-pick)'*) switched_on && python_hook picked ;;
    'commit (merge)'* | *'This reverts commit '*) switched_on && python_hook ;;
    esac
  fi
}

# Whether the merge brought a branch nothing but commits of the default branch, which are read there.
only_updated_a_branch() {
  [ "$(git symbolic-ref --quiet HEAD)" != "refs/heads/$default_branch" ] || return
  others=$(git rev-list -1 --no-merges ORIG_HEAD..HEAD "^refs/heads/$default_branch" --) && [ -z "$others" ]
}

# A squash's message may be replaced, and git then deletes its own, so keep what post_commit will need.
keep_squash() {
  mkdir -p "$git_dir/knowledge"
  { git rev-parse "$1" && echo "$2" && cat "$git_dir/SQUASH_MSG"; } >"$git_dir/knowledge/squash"
}

post_merge() {
  rebasing && return
  if [ "$1" = 1 ]; then
    keep_squash HEAD "${GIT_REFLOG_ACTION-}"
  elif pulled_without_knowledge || [ "$(stamp refs/remotes/)" != "$(head -n 1 "$state/seen")" ]; then
    catch_up
  elif [ "$(git rev-parse HEAD)" != "$(tail -n 1 "$state/seen")" ]; then
    only_updated_a_branch || catch_up
  fi
}

post_rewrite() {
  amends=$git_dir/rebase-merge/knowledge-amends
  if [ "$1" = amend ] && [ -d "$git_dir/rebase-merge" ]; then
    # These wait for the end of the rebase, and go with its folder if it is aborted.
    input >>"$amends"
  elif [ "$1" = amend ]; then
    input | cut -d ' ' -f 1 | worth_following && python_hook amend
  elif pulled_without_knowledge || [ "$(stamp refs/remotes/)" != "$(head -n 1 "$state/seen")" ]; then
    catch_up rebase
  elif { input && cat "$amends"; } | cut -d ' ' -f 1 | worth_following; then
    catch_up rebase
  fi
}

abandoned() {
  gk_name=post-rewrite
  all_published || { switched_on && python_hook abandoned; }
}

# Git is about to merge, rebase or reset. Nothing else tells of `merge --squash`, or of a pull with nothing to merge.
starting() {
  # The last thing that `git filter-repo` does is a reset, and a push of everything often follows.
  filter=$state/../filter-repo/commit-map
  if [ -f "$filter" ] && [ "$(cksum <"$filter")" != "$(cat "$state/filtered")" ]; then
    (gk_name=post-rewrite && python_hook abandoned) && cksum <"$filter" >"$state/filtered"
  fi
  [ -n "${GIT_REFLOG_ACTION-}" ] || return
  mkdir -p "$git_dir/knowledge" && echo "$GIT_REFLOG_ACTION" >"$git_dir/knowledge/action"
  gk_name=post-merge
  if [ -f "$state/arrived" ]; then rm -f "$state/arrived"; else pulled_without_knowledge || return; fi
  git merge-base --is-ancestor FETCH_HEAD HEAD && switched_on && post_merge 0
}

# A fetch has moved a remote's notes. In a pull they wait for the merge, so that Python starts once.
fetched() {
  gk_name=post-merge
  theirs=$(git for-each-ref --format='%(tree)' 'refs/notes/remotes/**/knowledge' 'refs/knowledge-remotes/**/notes')
  [ -n "$theirs" ] && [ "$theirs" != "$(git for-each-ref --format='%(tree)' refs/notes/knowledge)" ] || return
  case ${GIT_REFLOG_ACTION-} in
  pull*) true >"$state/arrived" ;;
  *) switched_on && python_hook fetched ;;
  esac
}

# HEAD or some branch has moved.
moved() {
  commit=$(git rev-list -1 --format='%P%n%B' HEAD --)
  [ "$old" != "$new" ] || return
  case ${GIT_REFLOG_ACTION-}/$commit in
  merge*"/commit $new"* | pull*"/commit $new"*) gk_name=post-merge && switched_on && post_merge 0 ;;
  *"/commit $new$newline$old"*)
    gk_name=post-commit
    [ ! -f "$git_dir/SQUASH_MSG" ] || keep_squash "$old" "$(cat "$git_dir/knowledge/action")"
    post_commit
    ;;
  *"/commit $new"*) case $(git log -g -1 --no-show-signature --format=%gs HEAD --) in reset:*) abandoned ;; esac ;;
  esac
}

# A branch with captures is traced whenever it grows, so that its squash can be recognised.
nothing_to_push() { all_published && ! echo "$1" | have_captures "^$2"; }

# Whether a commit that goes to the chosen remote's branch $2 brings any that nobody here has read. On the default branch
# only marks are read, so a message must have a line that starts with a label.
has_unread() {
  [ "$(git config --type=bool knowledge.hooks.stage-on-push)" != false ] || return
  label=''
  [ "$2" != "$default_branch" ] || label='--grep=^[-*[:space:]]*[A-Za-z-]+(\(.*\))?\**(:|：)'
  [ -n "$(cat "$state/merged" "$state/read" | sed -n 's/^\([0-9a-f]\{40,\}\).*/^\1/p' |
    git rev-list -1 --no-merges -E ${label:+"$label"} --ignore-missing --stdin "$1" \
      --not --exclude="$chosen/$2" --exclude="$chosen/HEAD" --remotes="$chosen" --)" ]
}

# The server has accepted a commit. The file `pushed` says how things stood when Python last dealt with that.
pushed() {
  gk_name=pre-push
  switched_on || return
  chosen=$(git config knowledge.remote) unread=''
  case $ref in "refs/remotes/$chosen/"*) has_unread "$new" "${ref#"refs/remotes/$chosen/"}" && unread=yes ;; esac
  [ -n "${unread:-$(git for-each-ref refs/knowledge/main refs/notes/knowledge)}" ] || return
  remote=${ref#refs/remotes/} && remote=${remote%%/*}
  urls=$(git config --get-regexp '^(remote\..*url|url\..*|knowledge\..*remote.*)$' | cksum)
  { read -r last_urls && read -r last_stamp && read -r last_time last_push; } <"$state/pushed"
  earlier=''
  # What the tracking refs say holds only for the fetch URL.
  if [ -z "$unread" ] && [ "$urls" = "$last_urls" ] &&
    [ "$(git remote get-url --push --all "$remote")" = "$(git remote get-url "$remote")" ]; then
    if [ "$(stamp refs/notes/)" = "$last_stamp" ]; then
      grep -qxF "$new $ref" "$state/pushed" && return
      earlier=$(tail -n +4 "$state/pushed" | tail -n 50)
      # For the first branch of this push, Python asked the server about all of them.
      [ "$1 $remote" = "$last_push" ] && [ $(($(date +%s) - last_time)) -lt 5 ] && remember_push "$1" && return
    fi
    nothing_to_push "$new" "refs/remotes/$remote/$default_branch" && return
  fi
  python_hook accepted "$ref" && remember_push "$1"
}

remember_push() {
  printf '%s\n' "$urls" "$(stamp refs/notes/)" "$(date +%s) $1 $remote" "$earlier" "$new $ref" >"$state/pushed"
}

# Where reflogs are kept, a push that changed nothing adds no entry, and any other command adds its own.
reflog_shows_push() {
  case $(git log -g -1 --no-show-signature --format=%gs "$ref" --) in
  'update by push') ;;
  '') [ "$(git config --type=bool core.logAllRefUpdates)" = true ] && [ ! -d "$state/../reftable" ] ;;
  *) return 1 ;;
  esac
}

# Each line is LOCAL-REF COMMIT REMOTE-REF OLD. A hook manager may keep them from us.
pushing_unread() {
  chosen=$(git config knowledge.remote) || return
  echo "${gk_input:-HEAD HEAD $(git symbolic-ref --quiet HEAD)}" | {
    while read -r _ tip there _; do
      case $there in refs/heads/*) has_unread "$tip" "${there#refs/heads/}" && exit ;; esac
    done
    exit 1
  }
}

# Publishes nothing, since the server has yet to answer. It matters only where git will not report that answer.
pre_push() {
  [ "$unreported" = yes ] || ! reaches_us reference-transaction || return
  nothing_to_push HEAD "refs/heads/$default_branch" && ! pushing_unread && return
  [ "$gk_mode" != --after ] || GIT_KNOWLEDGE_PUSH=$PPID
  python_hook before "$1" "${GIT_KNOWLEDGE_PUSH-}"
}

our_hook() {
  # Our own git commands come here too, and so does a manager's line for a hook that has our lines at its top.
  [ -z "${GIT_KNOWLEDGE_BUSY-}" ] && [ "$gk_outer" != "$gk_name" ] || return
  # Another hook may be a link to the one that has our lines.
  [ ! -h "$gk_file" ] || [ "${gk_file##*/}" = "$gk_name" ] || return
  state=${0%/*} commit='' newline='
'
  places=$(git rev-parse --git-dir --git-path hooks) || return
  git_dir=${places%"$newline"*} hooks=${places#*"$newline"}
  { read -r programs && read -r default_branch && read -r kept && read -r unreported; } <"$state/setup" || return
  old=${1%% *} ref=${1##* } new=${1#* } && new=${new%% *}
  case $gk_mode$gk_name in
  --pre-commitpost-merge) set -- "${PRE_COMMIT_IS_SQUASH_MERGE-0}" ;;
  --pre-commitpost-rewrite)
    set -- "${PRE_COMMIT_REWRITE_COMMAND-}"
    [ "$1" = amend ] && gk_input="$(git rev-parse 'HEAD@{1}') $(git rev-parse HEAD)"
    [ "$1" = rebase ] && gk_input=$(cat "$git_dir/rebase-merge/rewritten-list" "$git_dir/rebase-apply/rewritten")
    ;;
  --pre-commitpre-push) set -- "${PRE_COMMIT_REMOTE_NAME-}" ;;
  esac
  case $gk_name in
  # Packing refs, or renaming a branch, looks like creating and deleting them.
  pushed | perhaps-pushed | deleted | fetched)
    [ ! -e "$state/../packed-refs.lock" ] && [ ! -e "$state/../logs/refs/.tmp-renamed-log" ] || return
    ;;
  post-commit | post-merge) reaches_us reference-transaction && return ;;
  esac
  mend
  case $gk_name in
  starting) starting ;;
  moved) moved ;;
  fetched) fetched ;;
  deleted) abandoned ;;
  forced) case $(git log -g -1 --no-show-signature --format=%gs "$ref" --) in 'branch: Reset'*) abandoned ;; esac ;;
  pushed) pushed "$2" ;;
  perhaps-pushed) reflog_shows_push && pushed "$2" ;;
  post-commit) post_commit ;;
  post-merge) switched_on && post_merge "$@" ;;
  post-rewrite) switched_on && post_rewrite "$@" ;;
  pre-push) switched_on && pre_push "$@" ;;
  esac
}

other_hook "$@"
gk_status=$?
if [ "$gk_name" != pre-push ] || [ $gk_status = 0 ]; then
  (our_hook "$@") 3>&2 >/dev/null 2>&1 || :
fi
exit $gk_status

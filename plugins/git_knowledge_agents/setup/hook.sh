# Written by `git knowledge agents install`, which also updates it. Do not edit.
# The agent named in $1 runs this for each of our hooks. Whatever goes wrong, it exits 0.
exec 2>/dev/null
agent=${1:-claude-code}
event=$(cat)
top=${0%/*/*/*}
[ -d "$top" ] || top=$PWD
line='
'
git_folder() { git -C "$1" rev-parse --path-format=absolute --git-common-dir; }
store=$top/.git
[ -d "$store" ] || store=$(git_folder "$top") || exit 0
told=$store/knowledge/plugins/agents/told
known=${told%/*}/known

# This runs at every read and shell command, so it finds the files concerned without starting Python.
names='hook_event_name|session_id|conversation_id|agent_id|tool_name|file_path|notebook_path|path|command'
fields=$(printf '%s\n' "$event" | LC_ALL=C grep -oE "\"($names)\": ?\"([^\"\\\\]|\\\\.)*\"")
name= listener= tool= path= command=
set -f
IFS=$line
for field in $fields; do
    value=${field#*\":} value=${value# } value=${value#\"} value=${value%\"}
    case $field in
    \"hook_event_name*) name=$value ;;
    \"tool_name*) tool=$value ;;
    \"command*) command=${command:-$value} ;;
    \"file_path* | \"notebook_path* | \"path*) path=${path:-$value} ;;
    *) listener=$listener$value/ ;;
    esac
done

keys= files= after=
consider() {
    case $line$keys in *"$line$action $listener $1$line"*) return ;; esac
    [ "$((count += 1))" -le 40 ] && keys="$keys$action $listener $1$line" files=$files$1$line
}
# Takes each word of the command for a file, if there is one. After an edit, a name is enough: the file may be gone.
consider_words() {
    folder=$PWD last=
    for word in $command; do
        case $word in *[!*/]*) ;; *) continue ;; esac
        case $word in /*) prefix= ;; *) prefix=$folder/ ;; esac
        [ "$last" = cd ] && [ -d "$prefix$word" ] && folder=$prefix$word
        last=$word
        set +f
        for file in "$prefix"$word; do
            if [ -f "$file" ]; then consider "$file"; elif [ "$after" ]; then case $word in *.*) consider "$file" ;; esac; fi
        done
        set -f
    done
}
case $name in
[Pp]ostToolUse | AfterTool) after=yes ;;
PostToolBatch) case $event in *'git-knowledge holds'*) tool= command= ;; *) exit 0 ;; esac ;;
esac
if [ "$tool" ]; then
    action=edit count=0
    case $tool in [Rr]ead*) action=read ;; esac
    if [ "$path" ]; then
        consider "$path"
    elif [ "$tool" = apply_patch ]; then
        for file in $(printf '%s\n' "$command" | LC_ALL=C grep -oE '\*\*\* [A-Za-z]+ File: [^\\]*'); do
            consider "${file#*: }"
        done
    elif [ "$command" ]; then
        case $command in *[\\\>]*)
            command=$(printf '%s\n' "$command" | LC_ALL=C sed -E 's/\\[nt]/ /g; s/\\"/"/g; s,[0-9]?> ?(/dev/null|&[0-9]),,g')
        esac
        case " $command" in
        *sed\ -i* | *sed\ -[Enr]\ -i* | *sed\ -[Enr]i* | *--in-place* | *perl\ -*i* | *[!=-]\>* | *.write* | *apply_patch*) ;;
        *[\ \;\&\|\(]tee\ * | *[\ \;\&\|\(]rm\ * | *[\ \;\&\|\(]mv\ * | *[\ \;\&\|\(]cp\ *) ;;
        *) action=read ;;
        esac
        [ "$after" ] && [ $action = read ] && case $agent in claude-code | codex) exit 0 ;; esac
        IFS=" \"';&|<>()=,:" && consider_words
        # A name with a space in it stands between quotes.
        IFS="\"'" && consider_words
    fi
    [ "$keys" ] || exit 0
    # The list may be a prompt behind, so a first edit does not go by it.
    if [ $action = read ] && [ -f "$known" ]; then
        printf %s "$files" | LC_ALL=C grep -qFf "$known" || exit 0
    fi
    IFS=$line is_new=
    set +f && set -- "$told"/* && set -f
    for key in $keys; do
        if [ "$after" ] && [ $action = edit ]; then
            LC_ALL=C grep -qxF -e "watch $key" "$@" && is_new=yes && break
        else
            LC_ALL=C grep -qxF -e "key $key" "$@" || { is_new=yes && break; }
        fi
    done
    [ "$is_new" ] || exit 0
fi

# A person is told once that the hooks do not work, and again only if they have worked since.
complain() {
    case $name in [Ss]essionStart) ;; *) exit 0 ;; esac
    [ ! -e "$told.broken" ] && mkdir -p "$told" && true >"$told.broken" &&
        printf '{"systemMessage": "The git-knowledge hooks tell this agent nothing: %s."}\n' "$1"
    exit 0
}
command -v git-knowledge >/dev/null || complain 'git-knowledge is not on its PATH'

# Stay in a worktree of this repository, but not in another repository that the agent has gone into.
[ "$PWD" = "$top" ] || [ "$(git_folder .)" = "$store" ] || cd "$top" || exit 0
set -- --agent="$agent" --key="$keys"
if [ "$command" ] && [ "$tool" != apply_patch ]; then
    for file in $files; do set -- "$@" "--$action=$file"; done
fi
answer=$(printf '%s' "$event" | git-knowledge agents hook "$@") || complain 'upgrade git-knowledge, or see `git knowledge doctor`'
[ -e "$told.broken" ] && rm -f "$told.broken"
printf '%s' "$answer"
exit 0

#!/bin/sh
# {{ result.id }} ({{ result.level }}): {{ result.text }}
#
# Usage: sh {{ result.id }}.sh URL
#
# It makes its own accounts and data there, and leaves them for you to look at. Where accounts
# cannot be registered, set CLAWMEM_CONFORMANCE_TOKENS as for a run. It needs curl and python3.
# With VERBOSE=1 it prints every reply, and not only the last.
{% for org in orgs %}
# It uses the organization {{ line(org) }}, and so needs the tokens of the run that it comes from.
{% endfor %}
set -u
root=${1:?give the URL of the target}
root=${root%/}
root=${root%/api/v3}
api=$root/api/v3 ext=$root/api/ext/v1 graphql=$root/api/graphql
{% if target %}
if [ "$root" = {{ quote(target.root_url) }} ]; then
    api={{ quote(target.api_url) }} ext={{ quote(target.ext_url) }} graphql={{ quote(target.graphql_url) }}
fi
{% endif %}
export no_proxy="localhost,127.0.0.1,::1,${no_proxy-${NO_PROXY-}}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
in_full=${VERBOSE-}

upper() { printf %s "$1" | tr a-z A-Z; }
basic() { printf %s "$1" | base64 | tr -d '\n'; }
shown() { LC_ALL=C tr -d '\000-\010\013-\037\177'; }  # A backend's text must not drive the terminal.

send() {  # STEP WHO METHOD URL BODY [CURL'S OPTIONS]
    reply=$work/$1 who=$2 method=$3 url=$4 body=$5
    shift 5
    : >"$reply"
    : >"$reply.head"
    if [ "$method" = HEAD ]; then set -- --head "$@"; else set -- --request "$method" "$@"; fi
    case "$*" in *"accept: "*) ;; *) set -- "$@" -H 'accept: application/vnd.github+json' ;; esac
    if [ -n "$body" ]; then
        case "$*" in *"content-type: "*) ;; *) set -- "$@" -H 'content-type: application/json' ;; esac
        set -- "$@" -H expect: --data-binary @-
    fi
    status=$(printf %b "$body" | curl -q --silent --show-error --globoff --path-as-is --compressed \
        --max-time 60 --output "$reply" --dump-header "$reply.head" --write-out '%{http_code}' "$@" "$url")
    {
        printf '%-9s %s  %-6s %.200s\n' "$who" "$status" "$method" "${url#"$api"}"
        if [ -n "$in_full" ]; then printf '\n' | cat - "$reply.head" "$reply" && echo; fi
    } | shown
}

pick() {  # STEP PLACE [SECONDS]: a value from that step's reply, or so much later than it.
    case $2 in
    output) cat "$work/$1" ;;
    header:*) grep -i "^${2#header:}:" "$work/$1.head" | cut -d ' ' -f 2- | tr -d '\r' ;;
    *) python3 -I -c '
import datetime, json, sys
value = json.load(sys.stdin.buffer)
for key in sys.argv[2].split("."):
    value = value[int(key) if isinstance(value, list) else key]
for seconds in sys.argv[3:]:
    form = "%Y-%m-%dT%H:%M:%SZ"
    value = format(datetime.datetime.strptime(value, form) + datetime.timedelta(0, int(seconds)), form)
print(value)' "$@" <"$work/$1" 2>/dev/null ;;
    esac
}

account() {  # NAME PLACE: sets $NAME and ${NAME}_token.
    token=$(printf '%s\n' "${CLAWMEM_CONFORMANCE_TOKENS-}" | tr , ' ' | awk -v n="$2" '{ print $n }')
    if [ -n "$token" ]; then
        send "$1" "$1" GET "$api/user" '' -H "authorization: token $token"
    else
        for base in "$api" "$ext"; do
            send "$1" anonymous POST "$base/agents" \
                '{"prefix_login": "'"$run-$1"'", "default_repo_name": "'"$run"'-memory"}'
            token=$(pick "$1" token) && break
        done
    fi
    login=$(pick "$1" login) || { echo "No account for $1: check the URL, or supply tokens." >&2; exit 2; }
    eval "$1=\$login $1_token=\$token"
}
{% if uses_git %}

put() {  # FILE CONTENT
    mkdir -p "$(dirname "$work/git/$1")" && printf %b "$2" >"$work/git/$1"
}

run_git() (  # STEP WHO LOGIN TOKEN FOLDER ARGUMENTS
    reply=$work/$1 who=$2 login=$3 token=$4
    mkdir -p "$work/git/$5" && cd "$work/git/$5" || exit
    shift 5
    : >"$reply.head"
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    GIT_CEILING_DIRECTORIES=$work GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_TERMINAL_PROMPT=0 \
        GIT_TRACE_CURL=$reply.head GIT_TRACE_CURL_NO_DATA=1 \
        git -c user.name="$login" -c user.email="$login@example.invalid" -c init.defaultBranch=main \
        -c core.symlinks=false -c http.followRedirects=false \
        -c "http.$root/.extraHeader=${token:+Authorization: Basic $(basic "$login:$token")}" \
        "$@" >"$reply" 2>"$reply.errors" </dev/null
    status=$?
    {
        printf '%-9s %3s  git %.200s\n' "$who" "$status" "$*"
        if [ -n "$in_full" ]; then
            sed -n 's/.*<= Recv header: //p' "$reply.head" | cat - "$reply" "$reply.errors" | tr '\0' '\n'
        fi
    } | shown
)
{% endif %}

run=cmc$(od -An -N3 -tx1 /dev/urandom | tr -d ' \n')
RUN=$(upper "$run")
{% for part, place in cast %}
account {{ part }} {{ place }}
{% endfor %}
{% if human %}
human_token=${CLAWMEM_HUMAN_TOKEN:?set it to the token of a human}
send human human GET "$api/user" '' -H "authorization: token $human_token"
human=$(pick human login)
{% endif %}

{% for text in lines %}
{{ text }}
{% endfor %}

# In the run, where names and ids were others:
#   expected  {{ line(finding.expected, 1000) }}
#   got       {{ line(finding.got, 1000) }}

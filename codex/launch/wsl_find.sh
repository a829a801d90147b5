# Finds the program named $1 as the user's terminal would, and prints, ending each
# item with NUL: the environment before the profile, "kedge:profile", whatever the
# profile prints, "kedge:found", the path or nothing, the environment, "kedge:end".
account=$(getent passwd "$(id -u)")
shell=${account##*:} account=${account%:*}
drives=$(wslpath -u 'C:\' 2>/dev/null) || drives=/mnt/c
drives=${drives%/} drives=${drives%c}
case $HOME in
"$drives"[a-z]/* | [!/]*) HOME= ;; # it leaked in from Windows
esac
[ -d "$HOME" ] || export HOME="${account##*:}"

export KEDGE_BIN="$1" KEDGE_DRIVES="$drives" KEDGE_FIND='
usable() {
	case $1 in "$KEDGE_DRIVES"[a-z]/* | [!/]*) return 1 ;; esac
	[ -f "$1" ] && [ -x "$1" ] && [ ! -e "$1.cmd" ] && found=$1
}
search() {
	for dir in $1; do usable "$dir/$KEDGE_BIN" && return; done
	false
}
unlisted=$(ls -d "$HOME"/.nvm/versions/node/*/bin | sort -rV | tr "\n" :)$HOME/.local/bin:$HOME/.npm-global/bin
set -f
IFS=: found=
case $KEDGE_BIN in
"~/"*) usable "$HOME/${KEDGE_BIN#??}" ;;
/*) [ -f "$KEDGE_BIN" ] && [ -x "$KEDGE_BIN" ] && found=$KEDGE_BIN ;;
*) search "$PATH" || search "$unlisted" ;;
esac
# A Codex from npm needs the node that lies beside it. A job checks that both are still there.
case :$PATH: in *:"${found%/*}":*) ;; *) PATH=${found%/*}:$PATH ;; esac
printf "\000kedge:found\000%s\000" "$found"
KEDGE_NODE=$(command -v node) env -0
printf "kedge:end\000"
exit 42'

env -0
printf 'kedge:profile\000'
# A profile may wait for input, or replace the shell with another. Each round reads less of it.
for flags in -lic -lc; do
	setsid timeout -s KILL 15 "${shell:-/bin/sh}" "$flags" 'exec /bin/sh -c "$KEDGE_FIND"'
	[ $? -ne 42 ] || exit 0
done </dev/null 2>/dev/null
/bin/sh -c "$KEDGE_FIND" 2>/dev/null
exit 0

# Reports what a Codex would find in a distro: FOLDER /path/to/codex [NAME=VALUE]...
#
# Each item ends in NUL. After "kedge:site" come the folder, or nothing if there
# is none, then HOME, CODEX_HOME, TMPDIR, Codex's real path and the drives' mount
# point. Then each file has its path, real path and text, and "kedge:end" follows.
folder=$1 program=$2
shift 2
for pair; do
	case $pair in HOME=* | CODEX_HOME=* | TMPDIR=*) export "${pair?}" ;; esac
done
printf 'kedge:site\000'
case $folder in
/*) ;;
*) folder=$(wslpath -u "$folder" 2>/dev/null) || exit 0 ;;
esac
cd -P "$folder" 2>/dev/null || exit 0

real() { readlink -m -- "$1"; }
report() {
	for file; do
		[ -e "$file" ] || [ -L "$file" ] || continue
		printf '%s\000%s\000' "$file" "$(real "$file")"
		[ ! -f "$file" ] || head -c 8388609 "$file" 2>/dev/null | tr -d '\000'
		printf '\000'
	done
}
report_settings() { report "$1" "$1"/*.toml "$1"/rules/*.rules; }

drives=$(wslpath -u 'C:\' 2>/dev/null) || drives=/mnt/c
drives=${drives%/}
codex_home=$(real "${CODEX_HOME:-$HOME/.codex}")
printf '%s\000' "$PWD" "$(real "$HOME")" "$codex_home" "${TMPDIR:+$(real "$TMPDIR")}" "$(real "$program")" "${drives%c}"
report_settings /etc/codex
report_settings "$codex_home"
at=$PWD
while [ -n "${at#/}" ]; do
	report_settings "$at/.codex"
	report "$at/.git" "$at/AGENTS.md" "$at/AGENTS.override.md"
	at=${at%/*}
done
printf 'kedge:end\000'

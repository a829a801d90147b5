# Runs one job inside WSL: JOB TASK_BYTES FOLDER env [NAME=VALUE]... /path/to/codex [ARG]...
#
# stdin holds the task and then stays open. Its end is the order to stop, and
# comes by itself if anything on the Windows side is killed.
# "JOB started" on both streams comes before all of Codex's output, and "JOB exit CODE"
# on stderr after it, since wsl.exe takes some exit codes for errors of its own.
job=$1 size=$2 folder=$3 node='' on_drive='' own_temp=''
shift 4
while [ "${1#/}" = "$1" ]; do
	case $1 in
	PATH=*) path=${1#*=} ;; # for Codex alone: it may lack this script's tools
	KEDGE_NODE=*) node=${1#*=} ;;
	KEDGE_OWN_TEMP=*) own_temp=yes ;;
	*) export "${1?}" ;;
	esac
	shift
done

[ -x "$1" ] && [ -x "${node:-$1}" ] || exit 95

case $folder in
/* | .) ;;
*) folder=$(wslpath -u "$folder") && on_drive=yes || exit 96 ;;
esac
cd -P "$folder" || exit 96

file=$(mktemp) || exit 97
exec 3<&0 4<"$file" 5>"$file" 6>&1
rm -f "$file"
head -c "$size" >&5 && [ "$(wc -c </proc/self/fd/4)" -eq "$size" ] || exit 97
exec 5>&- </dev/null
if [ -n "$own_temp" ]; then
	own_temp=$(mktemp -d -t kedge-job-XXXXXXXX) || exit 97
	export TMPDIR="$own_temp"
fi
fit_git 2>/dev/null

# members prints ID:START for each process that is in Codex's session, has the
# job's id in its environment, was in the last list, or descends from one that does.
members() (
	export LC_ALL=C
	ours=" session$session $left $(grep -lzxF "KEDGE_JOB=$job" /proc/[0-9]*/environ | tr -cs 0-9 ' ') "
	table=$(grep -aH '' /proc/[0-9]*/stat | sed -n 's|^/proc/\([0-9]*\)/stat:.*) [^Z] |\1 |p' | cut -d' ' -f1,2,4,20 | tr ' ' :)
	found='' before=none
	until [ "$found" = "$before" ]; do
		before=$found found=''
		for row in $table; do
			pid=${row%%:*} start=${row##*:} row=${row#*:}
			parent=${row%%:*} row=${row#*:}
			case $ours in
			*" $pid "* | *" $parent "* | *" session${row%:*} "* | *" $pid:$start "*) ours="$ours$pid " found="$found$pid:$start " ;;
			esac
		done
	done
	printf %s "$found"
)

# finish sends SIGTERM to the members, and SIGKILL to those left after $1 tenths of a second.
finish() {
	signal=TERM waited=0
	while left=$(members) && [ -n "$left" ] && [ "$waited" -lt 100 ]; do
		[ "$waited" -lt "$1" ] || signal=KILL
		for member in $left; do
			[ -z "$signal" ] || kill -s "$signal" "${member%:*}"
		done
		signal='' waited=$((waited + 1))
		sleep 0.1
	done
}

printf '\n%s started\n' "$job" >&2
printf '\n%s started\n' "$job"
{
	{ read -r _ <&3; echo stop; } 6>&- 2>&- &
	# Without a terminal, a prompt from sudo or ssh fails instead of waiting unseen.
	KEDGE_JOB=$job setsid /bin/sh -c 'echo $$; PATH=$0; exec "$@" >&6 6>&-' "$path" "$@" <&4 3<&- 4<&-
	echo $?
	kill $! 2>/dev/null
} | {
	trap '' HUP PIPE
	left='' code=stop
	read -r session
	if [ "$session" = stop ]; then read -r session; else read -r code; fi
	case $code in
	'' | stop) finish 50 2>/dev/null; read -r code ;;
	*) finish 5 2>/dev/null ;;
	esac
	[ -z "$own_temp" ] || rm -rf "$own_temp" 2>/dev/null
	printf '\n%s exit %s\n' "$job" "$code" >&2
}

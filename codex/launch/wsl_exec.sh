# Runs a short command inside WSL: FOLDER [NAME=VALUE]... PROGRAM [ARG]...
for word; do
	shift
	case $word in
	[A-Za-z]:\\* | \\\\*) word=$(wslpath -u "$word") || exit 96 ;;
	esac
	set -- "$@" "$word"
done
cd "$1" || exit 96
shift
# WSL adds Windows' PATH to its own, and that may lead into a checkout.
PATH=/usr/local/bin:/usr/bin:/bin:/run/current-system/sw/bin exec env "$@"

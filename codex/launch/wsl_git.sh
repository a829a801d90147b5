# fit_git lets Linux's git work in a checkout that Windows' git made. It changes
# nothing in the checkout, only the environment of this job.
fit_git() {
	top=$PWD
	until [ -e "$top/.git" ]; do
		top=${top%/*}
		[ -n "$top" ] || return 0
	done
	[ -f "$top/.git" ] && link=$(tr -d '\r' <"$top/.git" | sed -n 's/^gitdir: //p') || link=
	case $link in
	[A-Za-z]:* | //*) link=$(wslpath -u "$link") && fit_worktree ;;
	esac
	[ -n "$on_drive" ] || return 0

	# Files on a drive may seem to be another user's. Any user can put a .git at a drive's root.
	case $top in
	*/?) [ "$top" = "$(wslpath -u "${top##*/}:\\" | sed 's,/$,,')" ] || configure_git safe.directory "$top" ;;
	*) configure_git safe.directory "$top" ;;
	esac
	# To Linux every worktree made by Windows looks deleted, and git gc would forget it.
	configure_git gc.worktreePruneExpire never
	# Windows' git has its own settings, so the files must tell whether it converts line ends.
	if PATH=$path GIT_ALLOW_PROTOCOL=none git -c core.fsmonitor= ls-files --eol -- "$top" | head -n 50 | grep -v eol= | grep -q '^i/lf  *w/crlf'; then
		configure_git core.autocrlf true
	fi
}

# configure_git does what git -c does. Codex can be set to hide variables with KEY
# in their name, and git would not start with GIT_CONFIG_COUNT alone.
configure_git() {
	GIT_CONFIG_PARAMETERS="${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }'$1=$(printf %s "$2" | sed "s/'/'\\\\''/g")'"
	export GIT_CONFIG_PARAMETERS
}

# fit_worktree handles a .git file that names a Windows path. With GIT_DIR set for
# the whole job, a test suite's `git init /tmp/x` would act on the user's
# repository, so a stand-in for git sets it only for commands in this worktree.
fit_worktree() {
	KEDGE_GIT=$(PATH=$path && command -v git) KEDGE_GIT_DIR=$link KEDGE_GIT_TOP=$top bin=$HOME/.cache/kedge/bin
	[ -n "$KEDGE_GIT" ] && mkdir -p "$bin" || return
	cat >"$bin/git.$$" <<-'END'
		#!/bin/sh
		in_worktree() {
			while [ $# -gt 0 ]; do
				case $1 in
				-C) cd "$2" && shift || return ;;
				-c) shift ;;
				init | clone | --git-dir*) return 1 ;;
				-*) ;;
				*) break ;;
				esac
				shift
			done
			at=$(pwd -P)
			until [ -z "$at" ] || [ -e "$at/.git" ]; do at=${at%/*}; done
			[ -z "$GIT_DIR" ] && [ "$at" = "${KEDGE_GIT_TOP:-none}" ]
		}
		if (in_worktree "$@") >/dev/null 2>&1; then
			export GIT_DIR="$KEDGE_GIT_DIR" GIT_WORK_TREE="$KEDGE_GIT_TOP"
		fi
		exec "${KEDGE_GIT:-/usr/bin/git}" "$@"
	END
	chmod +x "$bin/git.$$" && mv -f "$bin/git.$$" "$bin/git" || return
	# Codex runs commands in a login shell, and Debian's resets PATH before it reads BASH_ENV.
	echo 'case :$PATH: in *:"$KEDGE_GIT_BIN":*) ;; *) PATH=${KEDGE_GIT_BIN:+$KEDGE_GIT_BIN:}$PATH ;; esac' >"$bin/path.$$"
	mv -f "$bin/path.$$" "$bin/path"
	export KEDGE_GIT KEDGE_GIT_DIR KEDGE_GIT_TOP KEDGE_GIT_BIN="$bin" BASH_ENV="${BASH_ENV:-$bin/path}"
	path=$bin:$path
}

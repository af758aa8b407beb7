# Completes kumi, and those of its programs that PATH leads to. macOS has bash 3.2, which lacks mapfile and compopt.
_kumi() {
	local use word
	COMPREPLY=()
	{
		read -r use
		while IFS=$'\t' read -r word _; do COMPREPLY+=("$word"); done
	} < <(command kumi __complete -- bash "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
	case $use in
	foreign) # PATH has changed; bash starts again, with that program's own completion
		[[ $1 != */* ]] && complete -r "$1" 2>/dev/null && return 124
		;;
	folders) compopt +o default -o dirnames 2>/dev/null ;;
	words)
		compopt +o default 2>/dev/null
		if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *[/=.] ]]; then compopt -o nospace 2>/dev/null; fi
		;;
	esac
	return 0
}

# shellcheck disable=SC2046,SC1083 # the names are plain words
complete -o default -F _kumi kumi $(command kumi __complete ours {{names}} 2>/dev/null)

# bash-completion loads this file by a command's name, and looks further if it fails.
[[ ${BASH_SOURCE[0]-} != */completions/* ]] || complete -p "${BASH_SOURCE[0]##*/}" >/dev/null 2>&1

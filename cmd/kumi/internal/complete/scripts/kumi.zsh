#compdef kumi -p ({{pattern}})
# The programs are matched by a pattern, after which zsh can still go on to a namesake's own completion.
_kumi() {
	local -a lines whole unfinished
	local line word
	lines=("${(@f)$(command kumi __complete -- words "${(@Q)words[1,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
	[[ $lines[1] == (words|files|folders) ]] || return 1
	_compskip=all
	case $lines[1] in
	files) _files ;;
	folders) _files -/ ;;
	words)
		for line in "${(@)lines[2,-1]}"; do
			word=${line%%$'\t'*}
			line=${${word//\\/\\\\}//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}
			if [[ $word == *[/=.] ]]; then unfinished+=("$line"); else whole+=("$line"); fi
		done
		_describe -t values value whole -- unfinished -S ''
		;;
	esac
}

if [[ $funcstack[1] == _kumi ]]; then
	_kumi "$@"
else
	(($+functions[compdef])) || { autoload -Uz compinit && compinit; }
	compdef _kumi kumi -p '({{pattern}})'
fi

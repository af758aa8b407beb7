# Completes kumi and its programs. Each rule has a condition, so that a namesake is left to its own.
function __kumi_ask
    set -l word (commandline -ct)
    set -l plain (string unescape -- "$word"; or echo "$word")
    set -g __kumi_answer (command kumi __complete -- words (commandline -opc) "$plain" 2>/dev/null)
    contains -- "$__kumi_answer[1]" words folders
end

function __kumi_values
    if test "$__kumi_answer[1]" = folders
        __fish_complete_directories (commandline -ct) ''
    else if set -q __kumi_answer[2]
        printf '%s\n' $__kumi_answer[2..]
    end
end

if not set -q __kumi_loaded
    set -g __kumi_loaded
    for __kumi_name in {{names}}
        complete -c $__kumi_name -n __kumi_ask -f -a '(__kumi_values)'
    end
    set -e __kumi_name
end

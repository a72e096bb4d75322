set -g __headroom_binary @BINARY@
function __headroom_wrap
    if test -x "$__headroom_binary"
        $__headroom_binary run "--shell-streams=$HEADROOM_SHELL_STREAMS" "--wrapper=$argv[1]" -- $argv[2..-1]
    else
        command $argv[2..-1]
    end
end

if test -z "$HEADROOM_SHELL_STREAMS"
    $__headroom_binary init fish --identify-stdout 2>| read -g __headroom_stdout
    set -gx HEADROOM_SHELL_STREAMS "$__headroom_stdout,@STDERR@"
end

not command -q @NAME@; or

functions -q @NAME@; or function @NAME@; __headroom_wrap @KIND@ @NAME@ $argv; end

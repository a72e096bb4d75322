set -g __headroom_binary @BINARY@
function __headroom_watch
    status is-interactive; or return
    function __headroom_pass_interrupt --on-job-exit caller
        test "$fish_kill_signal" = 2; and command sh -c "kill -INT $fish_pid"
        functions -e __headroom_pass_interrupt
    end
end
function __headroom_wrap
    if test -x "$__headroom_binary"
        $__headroom_binary run "--shell-streams=$HEADROOM_SHELL_STREAMS" "--wrapper=$argv[1]" -- $argv[2..-1] (__headroom_watch)
    else
        command $argv[2..-1] (__headroom_watch)
    end
end

if test -z "$HEADROOM_SHELL_STREAMS"
    $__headroom_binary init fish --identify-stdout 2>| read -g __headroom_stdout
    set -gx HEADROOM_SHELL_STREAMS "$__headroom_stdout,@STDERR@"
end

not command -q @NAME@; or

functions -q @NAME@; or function @NAME@; __headroom_wrap @KIND@ @NAME@ $argv; end

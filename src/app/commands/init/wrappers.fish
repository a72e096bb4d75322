set -g __headroom_binary @BINARY@
function __headroom_watch
    status is-interactive; or return
    function __headroom_pass_interrupt --on-job-exit caller
        test "$fish_kill_signal" = 2; and command sh -c "kill -INT $fish_pid"
        functions -e __headroom_pass_interrupt
    end
end
function __headroom_is_background
    $__headroom_binary init fish --is-background; or return
    set -l caller (status stack-trace | string match -r "(?<=')[^' ]+(?=')" | string match -rv '^__headroom')[2]
    not functions -q -- "$caller"
    or functions -- $caller | string match -qr -- "\b\Q$argv[1]\E\b[^;]*[^&>]&(\s|;|\$)"
end
function __headroom_wrap
    set -l run $__headroom_binary run "--shell-streams=$HEADROOM_SHELL_STREAMS" "--wrapper=$argv[1]" -- $argv[2..-1]
    if not test -x "$__headroom_binary"
        command $argv[2..-1] (__headroom_watch)
    else if __headroom_is_background $argv[2]
        $run &
    else
        $run (__headroom_watch)
    end
end

if test -z "$HEADROOM_SHELL_STREAMS"
    $__headroom_binary init fish --identify-stdout 2>| read -g __headroom_stdout
    set -gx HEADROOM_SHELL_STREAMS "$__headroom_stdout,@STDERR@"
end

not command -q @NAME@; or

functions -q @NAME@; or function @NAME@; __headroom_wrap @KIND@ @NAME@ $argv; end

# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_headroom_global_optspecs
    string join \n strip-progress dedupe summarize= max-tokens= format= focus= since= keep= drop= threshold= idle= follow explain no-store q/quiet h/help V/version
end

function __fish_headroom_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_headroom_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_headroom_using_subcommand
    set -l cmd (__fish_headroom_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c headroom -n "__fish_headroom_needs_command" -l summarize -d 'Print at most N lines, markers included; implies --strip-progress and --dedupe' -r
complete -c headroom -n "__fish_headroom_needs_command" -l max-tokens -d 'Print at most N estimated tokens, markers included' -r
complete -c headroom -n "__fish_headroom_needs_command" -l format -d 'Read the input as this kind of content [default: auto]' -r -f -a "auto\t''
log\t''
json\t''
diff\t''
search\t''
list\t''
code\t''
table\t''
html\t''
text\t''"
complete -c headroom -n "__fish_headroom_needs_command" -l focus -d 'Prefer what matches these words or identifiers; errors still come first' -r
complete -c headroom -n "__fish_headroom_needs_command" -l since -d 'Set aside what an earlier run also printed; may be repeated' -r -F
complete -c headroom -n "__fish_headroom_needs_command" -l keep -d 'Keep the lines that match; may be repeated, and wins over --drop' -r
complete -c headroom -n "__fish_headroom_needs_command" -l drop -d 'Leave out the lines that match; may be repeated' -r
complete -c headroom -n "__fish_headroom_needs_command" -l threshold -d 'Pass shorter input through unchanged [default: 2000]' -r
complete -c headroom -n "__fish_headroom_needs_command" -l idle -d 'Print what is held after this much silence; 0 is off [default: 2, or 0 when CI is set]' -r
complete -c headroom -n "__fish_headroom_needs_command" -l strip-progress -d 'Only remove colour, redrawn frames and progress lines, line by line'
complete -c headroom -n "__fish_headroom_needs_command" -l dedupe -d 'Only fold repeated lines and groups of lines, with counts, line by line'
complete -c headroom -n "__fish_headroom_needs_command" -l follow -d 'For endless input: print what is new as it comes'
complete -c headroom -n "__fish_headroom_needs_command" -l explain -d 'Print every line, with why it is kept or left out'
complete -c headroom -n "__fish_headroom_needs_command" -l no-store -d 'Do not keep the original for `headroom show`'
complete -c headroom -n "__fish_headroom_needs_command" -s q -l quiet -d 'Print no savings line and no status line'
complete -c headroom -n "__fish_headroom_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c headroom -n "__fish_headroom_needs_command" -s V -l version -d 'Print version'
complete -c headroom -n "__fish_headroom_needs_command" -a "show" -d 'Print an original that was shrunk, or parts of it'
complete -c headroom -n "__fish_headroom_needs_command" -a "run" -d 'Run a command, shrink its output and exit with its status'
complete -c headroom -n "__fish_headroom_needs_command" -a "init" -d 'Print shell wrappers that shrink builds, tests and installs'
complete -c headroom -n "__fish_headroom_needs_command" -a "stats" -d 'Show the estimated tokens saved, and the time that took'
complete -c headroom -n "__fish_headroom_needs_command" -a "install" -d 'Make an agent\'s tool results pass through headroom'
complete -c headroom -n "__fish_headroom_needs_command" -a "uninstall" -d 'Remove an agent\'s adapter, and restore its settings'
complete -c headroom -n "__fish_headroom_needs_command" -a "doctor" -d 'Check the binary, the config, the store and each installed adapter'
complete -c headroom -n "__fish_headroom_needs_command" -a "hook" -d 'Answer an agent adapter: one JSON request on stdin, one reply on stdout'
complete -c headroom -n "__fish_headroom_needs_command" -a "proxy" -d 'Shrink the tool results in an agent\'s requests, on their way to the model'
complete -c headroom -n "__fish_headroom_needs_command" -a "completions" -d 'Print a completion script for a shell'
complete -c headroom -n "__fish_headroom_using_subcommand show" -l bytes -d 'Print this range of bytes' -r
complete -c headroom -n "__fish_headroom_using_subcommand show" -l grep -d 'Print only the lines that match' -r
complete -c headroom -n "__fish_headroom_using_subcommand show" -s A -l after-context -d 'Also print N lines after each match' -r
complete -c headroom -n "__fish_headroom_using_subcommand show" -s B -l before-context -d 'Also print N lines before each match' -r
complete -c headroom -n "__fish_headroom_using_subcommand show" -s C -l context -d 'Also print N lines around each match' -r
complete -c headroom -n "__fish_headroom_using_subcommand show" -s i -l ignore-case -d 'Let --grep ignore case'
complete -c headroom -n "__fish_headroom_using_subcommand show" -s n -l line-number -d 'Put its number before each line'
complete -c headroom -n "__fish_headroom_using_subcommand show" -l list -d 'List the most recent originals'
complete -c headroom -n "__fish_headroom_using_subcommand show" -l clear -d 'Delete all originals'
complete -c headroom -n "__fish_headroom_using_subcommand show" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c headroom -n "__fish_headroom_using_subcommand run" -l summarize -d 'Print at most N lines, markers included; implies --strip-progress and --dedupe' -r
complete -c headroom -n "__fish_headroom_using_subcommand run" -l max-tokens -d 'Print at most N estimated tokens, markers included' -r
complete -c headroom -n "__fish_headroom_using_subcommand run" -l format -d 'Read the input as this kind of content [default: auto]' -r -f -a "auto\t''
log\t''
json\t''
diff\t''
search\t''
list\t''
code\t''
table\t''
html\t''
text\t''"
complete -c headroom -n "__fish_headroom_using_subcommand run" -l focus -d 'Prefer what matches these words or identifiers; errors still come first' -r
complete -c headroom -n "__fish_headroom_using_subcommand run" -l since -d 'Set aside what an earlier run also printed; may be repeated' -r -F
complete -c headroom -n "__fish_headroom_using_subcommand run" -l keep -d 'Keep the lines that match; may be repeated, and wins over --drop' -r
complete -c headroom -n "__fish_headroom_using_subcommand run" -l drop -d 'Leave out the lines that match; may be repeated' -r
complete -c headroom -n "__fish_headroom_using_subcommand run" -l threshold -d 'Pass shorter input through unchanged [default: 2000]' -r
complete -c headroom -n "__fish_headroom_using_subcommand run" -l idle -d 'Print what is held after this much silence; 0 is off [default: 2, or 0 when CI is set]' -r
complete -c headroom -n "__fish_headroom_using_subcommand run" -l wrapper -d 'Set by a shell wrapper, which leaves it to us whether this use is shrunk' -r -f -a "usual\t''
named\t''"
complete -c headroom -n "__fish_headroom_using_subcommand run" -l shell-streams -d 'The streams of the agent\'s shell that the wrapper is in' -r
complete -c headroom -n "__fish_headroom_using_subcommand run" -l subshells -d 'How many subshells of a bash script the wrapper is in' -r
complete -c headroom -n "__fish_headroom_using_subcommand run" -l strip-progress -d 'Only remove colour, redrawn frames and progress lines, line by line'
complete -c headroom -n "__fish_headroom_using_subcommand run" -l dedupe -d 'Only fold repeated lines and groups of lines, with counts, line by line'
complete -c headroom -n "__fish_headroom_using_subcommand run" -l follow -d 'For endless input: print what is new as it comes'
complete -c headroom -n "__fish_headroom_using_subcommand run" -l explain -d 'Print every line, with why it is kept or left out'
complete -c headroom -n "__fish_headroom_using_subcommand run" -l no-store -d 'Do not keep the original for `headroom show`'
complete -c headroom -n "__fish_headroom_using_subcommand run" -s q -l quiet -d 'Print no savings line and no status line'
complete -c headroom -n "__fish_headroom_using_subcommand run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c headroom -n "__fish_headroom_using_subcommand init" -l agent -d 'For an agent\'s shell: also shrink what goes to that shell\'s own output'
complete -c headroom -n "__fish_headroom_using_subcommand init" -l identify-stdout -d 'Say on stderr which stream stdout is. Only the shell can ask, as it captures our script'
complete -c headroom -n "__fish_headroom_using_subcommand init" -l is-background -d 'Say by the exit status whether fish has started us for a job that ends in `&`'
complete -c headroom -n "__fish_headroom_using_subcommand init" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c headroom -n "__fish_headroom_using_subcommand stats" -l since -d 'Count only runs since then: 90m, 12h, 7d, 2w, today or a date such as 2026-03-01' -r
complete -c headroom -n "__fish_headroom_using_subcommand stats" -l session -d 'Count only the runs of this agent session' -r
complete -c headroom -n "__fish_headroom_using_subcommand stats" -l json -d 'Print JSON'
complete -c headroom -n "__fish_headroom_using_subcommand stats" -l reset -d 'Forget all runs'
complete -c headroom -n "__fish_headroom_using_subcommand stats" -s h -l help -d 'Print help'
complete -c headroom -n "__fish_headroom_using_subcommand install" -l project -d 'Use the project in the current folder, not your own config'
complete -c headroom -n "__fish_headroom_using_subcommand install" -l dry-run -d 'Print what would change, and change nothing'
complete -c headroom -n "__fish_headroom_using_subcommand install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c headroom -n "__fish_headroom_using_subcommand uninstall" -l project -d 'Use the project in the current folder, not your own config'
complete -c headroom -n "__fish_headroom_using_subcommand uninstall" -l dry-run -d 'Print what would change, and change nothing'
complete -c headroom -n "__fish_headroom_using_subcommand uninstall" -s h -l help -d 'Print help'
complete -c headroom -n "__fish_headroom_using_subcommand doctor" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c headroom -n "__fish_headroom_using_subcommand hook" -l copy-stdout -d 'Copy the file that stdout is, for Claude Code\'s result of the script on stdin'
complete -c headroom -n "__fish_headroom_using_subcommand hook" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c headroom -n "__fish_headroom_using_subcommand proxy" -l host -d 'The address to listen on' -r
complete -c headroom -n "__fish_headroom_using_subcommand proxy" -l port -d 'The port to listen on; 0 takes a free one' -r
complete -c headroom -n "__fish_headroom_using_subcommand proxy" -l upstream -d 'Forward everything to this server [default: each API\'s own provider]' -r
complete -c headroom -n "__fish_headroom_using_subcommand proxy" -l stall-timeout -d 'Give up on an upstream that sends no data for this long' -r
complete -c headroom -n "__fish_headroom_using_subcommand proxy" -l allow-host -d 'Also answer to this host name, such as a container\'s; may be repeated' -r
complete -c headroom -n "__fish_headroom_using_subcommand proxy" -l mode -r -f -a "token\t''"
complete -c headroom -n "__fish_headroom_using_subcommand proxy" -l stateless -d 'Write nothing to disk: no originals for `headroom show`, and no stats'
complete -c headroom -n "__fish_headroom_using_subcommand proxy" -l allow-remote -d 'Allow a --host other than loopback; whoever reaches it can use the proxy'
complete -c headroom -n "__fish_headroom_using_subcommand proxy" -l no-cache
complete -c headroom -n "__fish_headroom_using_subcommand proxy" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c headroom -n "__fish_headroom_using_subcommand completions" -s h -l help -d 'Print help'

__headroom_binary=@BINARY@
function __headroom_wrap {
  local __headroom_subshells=0
  [[ $- == *i* ]] || __headroom_subshells=${BASH_SUBSHELL-0}
  if [[ -x ${__headroom_binary-} && ( -t 1 || -n ${HEADROOM_SHELL_STREAMS-} ) ]]; then
    "$__headroom_binary" run "--shell-streams=${HEADROOM_SHELL_STREAMS-}" "--wrapper=$1" \
      "--subshells=$__headroom_subshells" -- "${@:2}"
  else
    command "${@:2}"
  fi
  return "$?"
}

if [[ -z ${HEADROOM_SHELL_STREAMS-} && ${BASH_ENV-} != */././* ]]; then
  { HEADROOM_SHELL_STREAMS="$("$__headroom_binary" init bash --identify-stdout 2>&1 >&3),@STDERR@"; } 3>&1
  export HEADROOM_SHELL_STREAMS
  [[ ${BASH_ENV-} != */* ]] || BASH_ENV=${BASH_ENV%/*}/././${BASH_ENV##*/}
fi

! command -v @NAME@ >/dev/null || [[ ${BASH_EXECUTION_STRING-} == *'$(command -v @NAME@)'* ]] ||

typeset -f @NAME@ >/dev/null || function @NAME@ { __headroom_wrap @KIND@ @NAME@ "$@"; }

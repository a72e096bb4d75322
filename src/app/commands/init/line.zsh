function __headroom_before_line {
  emulate -L zsh
  typeset -ga __headroom_set_aside
  local name text=" ${3-} "
  local -a words=(${(z)text}) need_a_program=(time '&' '&|' '&!')
  for name in ${(u)words}; do
    [[ -z ${functions[$name]-} ]] || text+=" $functions[$name] "
  done
  words=(${(z)text})
  for name in ${(u)${=text//[^[:alnum:]._+-]/ }}; do
    [[ ${functions[$name]-} == *__headroom_wrap\ (usual|named)\ $name\ * ]] || continue
    local kind=${${(z)functions[$name]}[2]}
    if [[ $text != *(\$\(|\`)(command -v|which)\ ${name}[\ \)\`]* ]]; then
      [[ -n ${words:*need_a_program} ]] || continue
      if [[ -x $__headroom_binary && $text != *command\ ${name}[^[:alnum:]._+-]* ]]; then
        export HEADROOM_STANDS_FOR="${HEADROOM_STANDS_FOR-} $name=$kind"
        hash $name=$__headroom_binary
      fi
    fi
    disable -f $name
    __headroom_set_aside+=($name)
  done
}
function __headroom_after_line {
  emulate -L zsh
  (( $#__headroom_set_aside )) || return 0
  enable -f $__headroom_set_aside 2>/dev/null
  unhash $__headroom_set_aside 2>/dev/null
  unset HEADROOM_STANDS_FOR
  __headroom_set_aside=()
}
() {
  emulate -L zsh
  typeset -ga preexec_functions=(${preexec_functions:#__headroom_*} __headroom_before_line)
  typeset -ga precmd_functions=(${precmd_functions:#__headroom_*} __headroom_after_line)
  local script=$ZSH_EXECUTION_STRING
  [[ ! -f $ZSH_SCRIPT ]] || script=$(<$ZSH_SCRIPT)
  __headroom_before_line '' '' "$script"
}

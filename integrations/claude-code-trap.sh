
# headroom: Claude Code drops most of a failed command's long output, so have it copied as the shell exits.
# This prints nothing and changes no status. Its sandbox lets no one read that output.
# shellcheck shell=bash
__headroom_exit() {
  # When bash is killed, the status is that of the command before the one that was running.
  case $1:${2-pwd} in 0:pwd* | 0:return* | 0:exit*) return 0 ;; esac
  printf %s "${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}" | command 'headroom' hook --copy-stdout || :
}
if [ -n "${SANDBOX_RUNTIME-}" ]; then
  :
elif [ -n "${ZSH_VERSION-}" ]; then
  __headroom_zsh_exit() { { __headroom_exit $?; } 2>/dev/null; }
  zshexit_functions+=(__headroom_zsh_exit)
  # Killed after a timeout, zsh would skip that.
  trap '{ __headroom_exit 143; trap - TERM; kill -TERM $$; } 2>/dev/null' TERM
elif [ -z "$(trap -p EXIT)" ]; then
  trap '{ __headroom_exit $? "$BASH_COMMAND"; } 2>/dev/null' EXIT
fi

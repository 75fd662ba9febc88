# Completion for unoref. It reads the program's help, so it is never out of date.
_unoref() {
  local typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=
  if ((COMP_CWORD == 1)); then
    words=$("$1" --help | sed -n 's/^  \([a-z]*\)   *[A-Z].*/\1/p')
  elif [[ $typed == -* ]]; then
    words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-h,\)\?\(--[a-z0-9-]*\).*/\2/p')
  else
    case $before in
      new | sdk) words='python typescript go java cpp' ;;
      agent) words='random careful search' ;;
      user) words='add revoke list' ;;
      --format) words='round-robin gauntlet swiss knockout' ;;
      --rules) words='classic official party' ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}
complete -o default -F _unoref unoref

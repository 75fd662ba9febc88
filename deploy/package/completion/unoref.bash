# Completion for bash. The program knows the words, so this is never out of date.
_unoref() {
  mapfile -t COMPREPLY < <("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -f 1)
}
complete -o default -F _unoref unoref

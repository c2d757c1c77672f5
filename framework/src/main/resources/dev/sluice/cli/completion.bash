# Completion of sluice for bash.

@SHARED@
_sluice() {
  local line=${COMP_LINE:0:COMP_POINT} wanted= part rest offer
  local -a parts=() offers=()
  # Bash also breaks words at = and :, so those with no space between them are joined again.
  for part in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    rest=${line#"${line%%[![:space:]]*}"}
    if [[ $rest != "$line" || ${#parts[@]} = 0 ]]; then parts+=(''); fi
    part=${rest:0:${#part}}
    parts[${#parts[@]} - 1]+=${part//[\\\"\']/}
    line=${rest:${#part}}
  done
  local typed=${parts[${#parts[@]} - 1]}
  parts=("${parts[@]:1:${#parts[@]}-2}")
  if [[ $typed = --*=* ]]; then parts+=("${typed%%=*}") && typed=${typed#*=}; fi

  _sluice_offer "$typed" "${parts[@]}"
  COMPREPLY=()
  for offer in "${offers[@]}"; do
    if [[ $offer = *\\:* ]]; then offer=${offer//\\:/:}; else offer=${offer%%:*}; fi
    # Bash replaces only $2, the part after its last break.
    if [[ $offer = "$typed"* ]]; then COMPREPLY+=("$2${offer#"$typed"}"); fi
  done
  case $wanted in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
  esac 2>/dev/null
}

complete -F _sluice sluice

# Takes the word being typed, then those before it. Fills offers with WORD:DESCRIPTION, or sets wanted
# to files or folders. An entry of flags is OPTION:LABEL:DESCRIPTION, with no label if it takes no value.
_sluice_offer() {
  local typed=$1 verb= project=. flag= label= word entry
  local -a flags verbs operands
  shift
  _sluice_syntax ''
  for word in "$@"; do
    if [[ -n $label ]]; then
      case $flag in -p | --project) project=${word/#\~/$HOME} ;; esac
      label=
    elif [[ $word = -* ]]; then
      flag=$word
      for entry in "${flags[@]}"; do
        if [[ $entry = "$word":* ]]; then label=${entry#*:} && label=${label%%:*}; fi
      done
      case $word in --project=*) project=${word#*=} ;; esac
    elif _sluice_syntax "$verb/$word"; then
      verb=$verb/$word
    else
      operands=("${operands[@]:1}")
    fi
  done

  if [[ -n $label ]]; then
    _sluice_values "$label"
  elif [[ $typed = -* || $((${#verbs[@]} + ${#operands[@]})) = 0 ]]; then
    for entry in "${flags[@]}"; do offers+=("${entry%%:*}:${entry#*:*:}"); done
  elif ((${#verbs[@]})); then
    offers=("${verbs[@]}")
  else
    _sluice_values "${operands[*]:0:1}"
  fi
}

# What a label of --help stands for. One in small letters lists the values itself.
_sluice_values() {
  local rest=$1'|'
  while [[ -n $rest ]]; do
    case ${rest%%|*} in
      DIR) wanted=${wanted:-folders} ;;
      PATH | FILE | JARS | URI) wanted=files ;;
      JOBS | TABLE) _sluice_tables ;;
      [[:lower:]]*) offers+=("${rest%%|*}") ;;
    esac
    rest=${rest#*|}
  done
}

# The project's files name its tables. In a list, what precedes the last name stays.
_sluice_tables() {
  local zone name before=
  if [[ $typed = *[,+]* ]]; then before=${typed%"${typed##*[,+]}"}; fi
  for zone in raw staged published; do
    while read -r name; do
      offers+=("${before//:/\\:}$zone.$name")
    done < <(find -L "$project/$zone/" -type f 2>/dev/null | sed -nE 's#.*/([A-Za-z0-9_]+)\.(conf|sql)$#\1#p' | sort -u)
  done
}

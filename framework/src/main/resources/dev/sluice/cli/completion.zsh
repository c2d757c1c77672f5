#compdef sluice

@SHARED@
_sluice() {
  local wanted=
  local -a offers parts
  parts=("${(@Q)words[2,CURRENT-1]}")
  if compset -P 1 '--*='; then parts+=("${IPREFIX%=}"); fi

  _sluice_offer "$PREFIX" "${parts[@]}"
  case $wanted in
    files) _files ;;
    folders) _files -/ ;;
    *) _describe sluice offers ;;
  esac
}

# This file is either found through fpath, or sourced.
if [[ $funcstack[1] = _sluice ]]; then _sluice "$@"; else compdef _sluice sluice; fi

# shellcheck shell=bash disable=SC2162
# macOS has bash 3.2, so no mapfile and no negative indexes.
_ralph() {
  local words line=${COMP_LINE:0:COMP_POINT} kind value head=
  # COMP_WORDS is also split at "=" and ":". Without -r, read undoes backslashes.
  IFS=$' \t' read -a words <<< "$line."
  local last=$((${#words[@]} - 1))
  local typed=${words[last]%.}
  words[last]=${typed#[\"\']}
  # Readline replaces only what follows the last of those two.
  [[ $typed == [^\"\']*[=:]* && $2 != *[=:]* ]] && head=${typed%"${typed##*[=:]}"}
  COMPREPLY=()
  {
    read -r kind
    [[ $kind == files ]] || compopt +o default 2>/dev/null
    while IFS=$'\t' read -r value _; do
      value=${value#"$head"}
      case $typed in
        \'*) value=${value//\'/"'\\''"} ;;
        \"*) value=$(printf %s "$value" | sed 's/[\\"$`]/\\&/g') ;;
        *) printf -v value %q "$value" ;;
      esac
      COMPREPLY+=("$value")
    done
  } < <(command ralph __complete -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _ralph ralph

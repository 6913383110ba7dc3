
# Adds built-in patterns, and files, wherever an input may stand.
_inlife() {
    _inlife_flags "$@"
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} word
    [[ $COMP_CWORD -ge 2 && $current != [-=:]* ]] || return 0
    [[ " @SUBCOMMANDS@ " == *" ${COMP_WORDS[1]} "* ]] || return 0
    [[ " = : @FLAGS_WITH_VALUES@ " != *" $previous "* ]] || return 0
    COMPREPLY=($(compgen -W "@PATTERNS@" -- "$current"))
    # If no name matches, bash completes files itself.
    [[ ${#COMPREPLY[@]} -gt 0 ]] || return 0
    while IFS= read -r word; do
        [[ -z $word || -z $current && $word == .* ]] || COMPREPLY+=("$word")
    done <<<"$(compgen -f -- "$current")"
    compopt -o filenames 2>/dev/null || true
}

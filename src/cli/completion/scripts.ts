// Each script hands tack the line up to the cursor, as text that no shell evaluates. The reply is a word and its
// description on each line, or else `:files` or `:folders`. So a saved script stays right through upgrades.

const bash = `_tack() {
  local line=\${COMP_LINE:0:COMP_POINT} word about
  # Bash replaces only what follows the last : or = of a word.
  local kept=\${line##*[[:space:]]}
  kept=\${kept%"$2"}
  COMPREPLY=()
  while IFS=$'\\t' read -r word about; do
    case $word in
      :files) compopt -o default 2>/dev/null ;;
      :folders) compopt -o dirnames 2>/dev/null ;;
      ?*) COMPREPLY+=("\${word#"$kept"}") ;;
    esac
  done <<<"$(command tack completion bash --line="$line" 2>/dev/null)"
}
# Bash 3, which macOS has, cannot ask for file names later.
if type compopt >/dev/null 2>&1; then complete -F _tack tack; else complete -o default -F _tack tack; fi`;

const zsh = `#compdef tack
_tack() {
  local reply="$(command tack completion zsh --line="\${words[1,CURRENT]}" 2>/dev/null)"
  local -a found
  case $reply in
    :files) compset -P '--*='; _files ;;
    :folders) compset -P '--*='; _files -/ ;;
    ?*)
      found=("\${(@f)\${reply//:/\\\\:}}")
      found=("\${(@)\${(@)found%$'\\t'}/$'\\t'/:}")
      _describe tack found ;;
    *) return 1 ;;
  esac
}
if [[ $funcstack[1] == _tack ]]; then
  _tack
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _tack tack
fi`;

const fish = `function __tack_complete
    set -l found (command tack completion fish --line=(commandline -cp | string collect) 2>/dev/null)
    switch "$found[1]"
        case :files
            __fish_complete_path (commandline -ct)
        case :folders
            __fish_complete_directories (commandline -ct)
        case '*'
            string join \\n -- $found
    end
end
complete -c tack -f -a '(__tack_complete)'`;

const powershell = `Register-ArgumentCompleter -Native -CommandName tack -ScriptBlock {
  param($word, $command, $cursor)
  $length = $cursor - $command.Extent.StartOffset
  $line = $command.Extent.Text.PadRight($length).Substring(0, $length)
  # On Windows the line passes through npm's .cmd launcher, which would act on these.
  $line = $line.Replace('"', "'") -replace '[&|<>^%]', '_'
  tack completion powershell "--line=$line" 2>$null | Where-Object { $_ -notlike ':*' } | ForEach-Object {
    $value, $about = $_ -split "\`t"
    $value = $value -replace '^.*,'
    [System.Management.Automation.CompletionResult]::new($value, $value, 'ParameterValue', "$about ")
  }
}`;

export const SCRIPTS = { bash, zsh, fish, powershell };
export const SHELLS = Object.keys(SCRIPTS) as (keyof typeof SCRIPTS)[];

function __ralph_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l plain (string unescape -- "$typed")
    set -e words[1]
    set -l answer (command ralph __complete -- $words "$plain" 2>/dev/null)
    if test "$answer[1]" = files
        set -l lead (string match -r -- '^--[^=]*=' "$typed")
        printf '%s\n' "$lead"(__fish_complete_path (string replace -r -- '^--[^=]*=' '' "$typed"))
    else if set -q answer[2]
        printf '%s\n' $answer[2..-1]
    end
end
complete -c ralph -f -k -a '(__ralph_complete)'

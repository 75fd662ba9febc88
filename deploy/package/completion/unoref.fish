function __unoref_words
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    $words[1] __complete $words[2..] "$typed" 2>/dev/null
end

complete -c unoref -f -n 'count (__unoref_words) >/dev/null' -a '(__unoref_words)'

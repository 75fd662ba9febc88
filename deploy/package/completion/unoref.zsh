#compdef unoref
local -a found=(${(f)"$($words[1] __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
found=(${found/$'\t'/:})
_describe unoref found || _files

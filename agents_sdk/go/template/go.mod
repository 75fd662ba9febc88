module bot

go 1.19

require unoref v0.0.0

// `unoref sdk go build` makes this link to the installed SDK.
replace unoref => ./build/sdk

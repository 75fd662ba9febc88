unoref_stage(go go.mod *.go)

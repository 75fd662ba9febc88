package unoref

import (
	"fmt"
	"os"
	"path"
	"reflect"
	"runtime"
	"strings"
)

// guard runs the author's code. If that panics, it prints the cause and the
// stack, and returns the cause. The referee knows such a note by its wording.
func guard(name string, call func()) (failure string) {
	returned := false // Since recover cannot tell panic(nil) from no panic.
	defer func() {
		if !returned {
			failure = fmt.Sprintf("%s threw an exception: %v", name, recover())
			fmt.Fprint(os.Stderr, failure+"\n"+authorStack())
		}
	}()
	call()
	returned = true
	return ""
}

// authorStack, called during a panic, lists the innermost calls between the
// panic and the SDK.
func authorStack() string {
	const ownFrames = 3 // Callers, authorStack and the deferred function.
	var counters [100]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(ownFrames, counters[:])])
	var stack strings.Builder
	for {
		frame, _ := frames.Next()
		if frame.PC == 0 || strings.HasPrefix(frame.Function, "unoref.") {
			return stack.String()
		}
		if !strings.HasPrefix(frame.Function, "runtime.") {
			fmt.Fprintf(&stack, "%s\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
		}
	}
}

// describe gives a function's name and place, for when it has already returned
// and so is in no stack. It goes into a public note, so it names no folder.
func describe(function any) string {
	code := runtime.FuncForPC(reflect.ValueOf(function).Pointer())
	file, line := code.FileLine(code.Entry())
	return fmt.Sprintf("%s (%s:%d)", code.Name(), path.Base(file), line)
}

// decideMethod returns the function behind bot.Decide.
func decideMethod(bot Bot) any {
	owner := reflect.TypeOf(bot)
	// A pointer has its value's methods only as wrappers, which have no source.
	if owner.Kind() == reflect.Pointer && owner.Elem().Implements(reflect.TypeOf(&bot).Elem()) {
		owner = owner.Elem()
	}
	method, _ := owner.MethodByName("Decide")
	return method.Func.Interface()
}

package unoref

import (
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"google.golang.org/grpc"
)

const (
	exitUsage       = 2
	exitEnvironment = 3
)

func serve(author *author, options ServeOptions) {
	options = withDefaults(options)
	fail := func(status int, format string, arguments ...any) {
		fmt.Fprintf(os.Stderr, "%s: %s\n", options.Name, fmt.Sprintf(format, arguments...))
		os.Exit(status)
	}
	if options.Address == "" {
		fail(exitUsage, "no address to listen on; let `unoref run` start this program, "+
			"or set UNOREF_ADDRESS, such as 127.0.0.1:50051")
	}
	listener, address, err := listen(options.Address)
	if err != nil {
		fail(exitEnvironment, "cannot listen on %s; it must be a free HOST:PORT or a unix:PATH (%v)",
			options.Address, err)
	}
	tuneRuntime()
	server := grpc.NewServer()
	newService(author, options).register(server)
	fmt.Fprintf(os.Stderr, "%s is listening on %s\n", options.Name, address)
	fail(exitEnvironment, "cannot serve on %s (%v)", address, server.Serve(listener))
}

// ballast is never touched, so it takes up no real memory.
var ballast []byte

func tuneRuntime() {
	// Even on one core, answers must go out while a busy decision runs.
	if runtime.GOMAXPROCS(0) == 1 {
		runtime.GOMAXPROCS(2)
	}
	// A small heap would be collected every few batches. A higher GOGC would
	// also prevent that, but multiply the memory of a bot with a large model.
	ballast = make([]byte, 16<<20)
}

func withDefaults(options ServeOptions) ServeOptions {
	if options.Name == "" {
		options.Name = "bot"
	}
	if options.Address == "" {
		options.Address = os.Getenv("UNOREF_ADDRESS")
	}
	if options.Capacity == 0 {
		options.Capacity = 1024
	}
	return options
}

// listen also returns the address, with the real port in place of port 0.
func listen(address string) (net.Listener, string, error) {
	if strings.HasPrefix(address, "unix:") {
		listener, err := listenUnix(strings.TrimPrefix(address, "unix:"))
		return listener, address, err
	}
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, "", err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, "", err
	}
	port := listener.Addr().(*net.TCPAddr).Port
	return listener, net.JoinHostPort(host, strconv.Itoa(port)), nil
}

func listenUnix(path string) (net.Listener, error) {
	if path == "" {
		return nil, errors.New("missing path")
	}
	// A bot that was stopped leaves its socket behind.
	if file, err := os.Lstat(path); err == nil && file.Mode()&os.ModeSocket != 0 {
		connection, err := net.Dial("unix", path)
		if err == nil {
			connection.Close()
		} else if errors.Is(err, syscall.ECONNREFUSED) {
			os.Remove(path)
		}
	}
	return net.Listen("unix", path)
}

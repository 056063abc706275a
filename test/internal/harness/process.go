package harness

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// Process is a child process, with all that it has printed.
type Process struct {
	command *exec.Cmd
	done    chan struct{}
	// result is how the process ended, once done is closed.
	result error

	mu     sync.Mutex
	output strings.Builder
}

// StartProcess starts a command, which gets the signal orphaned if the test process ends before it.
func StartProcess(command *exec.Cmd, orphaned syscall.Signal) (*Process, error) {
	p := &Process{command: command, done: make(chan struct{})}
	command.Stdout, command.Stderr = p, p
	if err := command.Start(); err != nil {
		return nil, err
	}
	// A panic or a timeout skips all clean-up, but it does close this shell's input.
	watchdog := exec.Command("sh", "-c", `read -r _; kill -"$0" "$1"`, strconv.Itoa(int(orphaned)), strconv.Itoa(command.Process.Pid))
	_, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err != nil {
		_ = command.Process.Kill()
		_ = command.Wait()
		return nil, err
	}
	go func() {
		defer close(p.done)
		p.result = command.Wait()
		_ = watchdog.Process.Kill()
		_ = watchdog.Wait()
	}()
	return p, nil
}

// Write records output.
func (p *Process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(data)
}

// Log returns what the process has printed so far, on both streams.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// PID returns the process id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// AwaitOutput waits until the process has printed some text.
func (p *Process) AwaitOutput(text string) error {
	await(func() bool { return p.Exited() || strings.Contains(p.Log(), text) })
	if !strings.Contains(p.Log(), text) {
		return fmt.Errorf("%s did not print %q, but:\n%s", p.command, text, p.Log())
	}
	return nil
}

// Stop sends a signal and waits for the process to end. Except after SIGKILL, an exit code other than 0 is an error.
func (p *Process) Stop(signal syscall.Signal) error {
	_ = p.command.Process.Signal(signal) // it may have ended already
	if !await(p.Exited) {
		_ = p.command.Process.Kill()
		return fmt.Errorf("%s did not stop on %v", p.command, signal)
	}
	if signal == syscall.SIGKILL {
		return nil
	}
	return p.result
}

// PeakMiB returns the most memory that the process has held, or 0 on a system that does not say.
func (p *Process) PeakMiB() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID()))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, _ = fmt.Sscan(peak, &kibibytes)
	return kibibytes / 1024
}

// Fakeagent is a custom agent for tests. It takes a prompt as its argument and messages
// as lines, prints "heard: " and each one, and does the script steps in it:
//
//	[[say TEXT]]         print TEXT, and end the turn with it
//	[[write FILE TEXT]]  write a file
//	[[run COMMAND]]      run a shell command
//	[[mcp TOOL JSON]]    call one of the board's tools and print the reply
//	[[await FILE]]       stay in the turn until the file exists
//	[[block TEXT]]       ask a question, and wait for a line
//	[[exit CODE]]        end the program
//
// It reports its turns through `kango hook`, unless it is given -silent.
package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/rig/script"
)

type agent struct {
	silent bool
	input  *bufio.Scanner
	reply  string
}

func main() {
	a := agent{input: bufio.NewScanner(os.Stdin)}
	flag.BoolVar(&a.silent, "silent", false, "call no hooks")
	flag.Parse()
	fmt.Printf("fake agent for task %s\n", os.Getenv(home.EnvTaskNumber))
	ctx := context.Background()
	for text := html.UnescapeString(flag.Arg(0)); ; text = a.input.Text() {
		if err := a.turn(ctx, text); err != nil {
			log.Fatal(err)
		}
		if !a.input.Scan() {
			return
		}
	}
}

func (a *agent) turn(ctx context.Context, text string) error {
	a.reply = ""
	if err := a.hook(ctx, "turn-start"); err != nil {
		return err
	}
	fmt.Println("heard:", text)
	for _, step := range script.Parse(text) {
		if err := a.do(ctx, step); err != nil {
			fmt.Printf("%s failed: %v\n", step.Verb, err)
		}
	}
	fmt.Print("> ")
	return a.hook(ctx, "turn-end")
}

func (a *agent) do(ctx context.Context, step script.Step) error {
	word, rest := step.Split()
	switch step.Verb {
	case "say":
		a.reply = step.Rest
		fmt.Println("said:", step.Rest)
	case "write":
		return os.WriteFile(word, []byte(rest+"\n"), 0o644)
	case "run":
		cmd := exec.CommandContext(ctx, "sh", "-c", step.Rest)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		return cmd.Run()
	case "mcp":
		return callTool(ctx, word, rest)
	case "await":
		for _, err := os.Stat(step.Rest); err != nil; _, err = os.Stat(step.Rest) {
			time.Sleep(10 * time.Millisecond)
		}
	case "block":
		fmt.Println("asks:", step.Rest)
		if err := a.hook(ctx, "blocked", step.Rest); err != nil {
			return err
		}
		a.input.Scan()
		fmt.Println("answer:", a.input.Text())
	case "exit":
		code, err := strconv.Atoi(step.Rest)
		if err != nil {
			return err
		}
		os.Exit(code)
	default:
		return fmt.Errorf("there is no step %q", step.Verb)
	}
	return nil
}

func (a *agent) hook(ctx context.Context, args ...string) error {
	if a.silent {
		return nil
	}
	cmd := exec.CommandContext(ctx, "kango", append([]string{"hook"}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(a.reply), os.Stderr
	return cmd.Run()
}

func callTool(ctx context.Context, name, arguments string) error {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv(home.EnvMCPURL), strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+os.Getenv(home.EnvToken))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	fmt.Printf("tool: %s %s\n", response.Status, reply)
	return err
}

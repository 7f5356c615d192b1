// Package shell fills in the variables of a user's script without letting their values become code.
package shell

import (
	"regexp"
	"strings"

	"github.com/kango/kango/server/machine"
)

var (
	variable  = regexp.MustCompile(`^\{\{\s*(\w+)\s*\}\}`)
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

// Command returns the command that runs a script with sh. Each value goes in an environment variable,
// such as KANGENTIC_TASK_TITLE for taskTitle, and {{taskTitle}} becomes a reference to that.
// No value is ever part of the script, so at worst an odd use of quotes splits it into words.
func Command(script, directory string, values map[string]string) machine.Command {
	command := machine.Command{Directory: directory}
	for name, value := range values {
		command.Environment = append(command.Environment, environmentName(name)+"="+value)
	}
	var text strings.Builder
	var quote byte
	for i := 0; i < len(script); i++ {
		if match := variable.FindStringSubmatch(script[i:]); match != nil {
			if _, known := values[match[1]]; known {
				text.WriteString(reference(match[1], quote))
				i += len(match[0]) - 1
				continue
			}
		}
		c := script[i]
		text.WriteByte(c)
		switch {
		case c == '\\' && quote != '\'' && i+1 < len(script):
			i++
			text.WriteByte(script[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
	}
	command.Arguments = []string{"sh", "-c", text.String()}
	return command
}

func environmentName(name string) string {
	return "KANGENTIC_" + strings.ToUpper(wordStart.ReplaceAllString(name, "${1}_${2}"))
}

func reference(name string, quote byte) string {
	expansion := "${" + environmentName(name) + "}"
	switch quote {
	case '"':
		return expansion
	case '\'':
		return `'"` + expansion + `"'`
	default:
		return `"` + expansion + `"`
	}
}

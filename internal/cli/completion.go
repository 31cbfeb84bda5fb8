package cli

import "fmt"

func init() {
	register(command{name: "completion", help: "Print the script that completes commands in a shell.", group: groupOther, grammar: &completionCommand{}})
}

// Each script makes the shell call notewire with COMP_LINE set, which Main answers.
var completionScripts = map[string]string{
	"bash": "complete -o default -C notewire notewire",
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\ncomplete -o default -C notewire notewire",
	"fish": `complete -c notewire -a '(COMP_LINE=(commandline -cp) notewire)'`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

func (*completionCommand) Help() string {
	return `Add this to the shell's start-up file: eval "$(notewire completion bash)"`
}

func (c *completionCommand) Run() error {
	_, err := fmt.Println(completionScripts[c.Shell])
	return err
}

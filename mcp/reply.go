package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/client"
	pb "github.com/kango/kango/proto/kango/v1"
)

// selector is the parameter that aims a tool at another project than the caller's own.
type selector struct {
	Project string `json:"project,omitempty" jsonschema:"Name or id. Default: your own"`
}

func (s selector) open(ctx context.Context, api *client.Client) (*pb.Project, error) {
	response, err := api.Projects.GetProject(ctx, &pb.GetProjectRequest{Project: s.Project})
	return response.GetProject(), err
}

// prefix lets a caller that chose a project see where its call landed.
func (s selector) prefix(project *pb.Project) string {
	if s.Project == "" {
		return ""
	}
	return fmt.Sprintf("[Project: %s (%.8s)]\n", project.GetName(), project.GetId())
}

func headline(task boards.Summary) string {
	text := fmt.Sprintf("#%d %s", task.Number, task.Title)
	if len(task.Labels) > 0 {
		text += " [" + strings.Join(task.Labels, ", ") + "]"
	}
	return text
}

func describe(task boards.Summary) string {
	facts := []string{"in " + task.Column, "id " + task.ID}
	for _, fact := range [][2]string{{"branch", task.Branch}, {"base", task.BaseBranch}, {"worktree", task.Worktree}} {
		if fact[1] != "" {
			facts = append(facts, fact[0]+" "+fact[1])
		}
	}
	return headline(task) + " (" + strings.Join(facts, ", ") + ")"
}

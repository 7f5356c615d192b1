package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"connectrpc.com/connect"
	"github.com/spf13/cobra"

	pb "github.com/kango/kango/proto/kango/v1"
)

type tokenSummary struct {
	Name     string    `json:"name"`
	Project  string    `json:"project,omitempty"`
	ReadOnly bool      `json:"readOnly"`
	Created  time.Time `json:"created"`
	Token    string    `json:"token,omitempty"`
}

func (t tokenSummary) right() string {
	if t.ReadOnly {
		return "read"
	}
	return "read and write"
}

func (t tokenSummary) reach() string { return cmp.Or(t.Project, "every project") }

func summarizeToken(token *pb.Token, projects []*pb.Project) tokenSummary {
	summary := tokenSummary{Name: token.GetName(), Project: token.GetProjectId(), ReadOnly: token.GetReadOnly(), Created: token.GetCreatedAt().AsTime()}
	for _, project := range projects {
		if project.GetId() == token.GetProjectId() {
			summary.Project = project.GetName()
		}
	}
	return summary
}

func (a *app) tokenCommand() *cobra.Command {
	return group("token", "Let other programs and machines use the board", a.tokenCreate(),
		a.printsData(command("list", "List the named tokens", "kango token list", 0, 0, a.withServer(func(ctx context.Context, c call) error {
			tokens, err := c.Tokens.ListTokens(ctx, &pb.ListTokensRequest{})
			projects, projectsErr := c.Projects.ListProjects(ctx, &pb.ListProjectsRequest{})
			if err := cmp.Or(err, projectsErr); err != nil {
				return err
			}
			return list(c, tokens.GetTokens(), func(t *pb.Token) tokenSummary { return summarizeToken(t, projects.GetProjects()) },
				"There is no named token. Make one with `kango token create NAME`.", []string{"MAY", "IN", "CREATED", "NAME"},
				func(t tokenSummary) []string {
					return []string{t.right(), t.reach(), t.Created.Local().Format(time.DateOnly), t.Name}
				})
		}))),
		command("revoke NAME", "End a token, and whatever is using it", "kango token revoke build-box", 1, 1, a.withServer(func(ctx context.Context, c call) error {
			_, err := c.Tokens.RevokeToken(ctx, &pb.RevokeTokenRequest{Name: c.args[0]})
			return err
		})))
}

func (a *app) tokenCreate() *cobra.Command {
	request, everywhere := new(pb.CreateTokenRequest), false
	cmd := command("create NAME", "Make a token for this project, or outside one for all, and print it once", "kango token create build-box --project shop --read-only", 1, 1,
		a.withServer(func(ctx context.Context, c call) error {
			if everywhere && a.projectName != "" {
				return errors.New("--all-projects and --project rule each other out")
			}
			if !everywhere {
				project, err := a.findProject(ctx, c.Client)
				if err != nil && (a.projectName != "" || connect.CodeOf(err) != connect.CodeNotFound) {
					return err
				}
				c.project = project
			}
			request.Name, request.Project = c.args[0], c.project.GetId()
			response, err := c.Tokens.CreateToken(ctx, request)
			if err != nil {
				return err
			}
			token := summarizeToken(response.GetToken(), []*pb.Project{c.project})
			token.Token = response.GetSecret()
			c.remark(fmt.Sprintf("This token may %s in %s. It is not shown again. `kango status` gives the address to use it at.", token.right(), token.reach()))
			return show(c.output, token, token.Token)
		}))
	cmd.Flags().BoolVar(&request.ReadOnly, "read-only", false, "let it change nothing")
	cmd.Flags().BoolVar(&everywhere, "all-projects", false, "let it reach every project")
	return a.printsData(cmd)
}

package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	pb "github.com/kango/kango/proto/kango/v1"
)

type projectSummary struct {
	ID            string   `json:"id"`
	Name          string   `json:"name"`
	Path          string   `json:"path"`
	BaseBranch    string   `json:"baseBranch"`
	Trusted       bool     `json:"trusted"`
	Group         string   `json:"group,omitempty"`
	DefaultAgent  string   `json:"defaultAgent,omitempty"`
	DefaultModel  string   `json:"defaultModel,omitempty"`
	DefaultEffort string   `json:"defaultEffort,omitempty"`
	Warnings      []string `json:"warnings,omitempty"`
}

func summarizeProject(p *pb.Project, groups []*pb.Group) projectSummary {
	summary := projectSummary{
		p.GetId(), p.GetName(), p.GetPath(), p.GetBaseBranch(), p.GetTrusted(), "", p.GetDefaultAgent(), p.GetDefaultModel(), p.GetDefaultEffort(), p.GetWarnings(),
	}
	for _, group := range groups {
		if group.GetId() == p.GetGroupId() {
			summary.Group = group.GetName()
		}
	}
	return summary
}

func (a *app) projectCommand() *cobra.Command {
	return group("project", "Add, list, trust and change repositories", a.projectAdd(), a.projectTrust(), a.projectEdit(),
		a.printsData(command("list", "List the projects", "kango project list --json", 0, 0, a.withServer(listProjects))),
		command("relocate PATH", "Tell Kango where a project's folder has moved to", "kango project relocate ~/work/shop --project shop", 1, 1,
			a.inProject(func(ctx context.Context, c call) error {
				path, err := filepath.Abs(c.args[0])
				if err != nil {
					return err
				}
				response, err := c.Projects.RelocateProject(ctx, &pb.RelocateProjectRequest{Project: c.project.GetId(), Path: path})
				return c.done(err, "%s is now at %s.", c.project.GetName(), response.GetProject().GetPath())
			})),
		command("remove", "Take a project off the list; adding it again brings its board back", "kango project remove --project shop", 0, 0,
			a.inProject(func(ctx context.Context, c call) error {
				_, err := c.Projects.RemoveProject(ctx, &pb.RemoveProjectRequest{Project: c.project.GetId()})
				return c.done(err, "%s is off the list. Its board and worktrees are kept.", c.project.GetName())
			})),
		command("export", "Write the board to kangentic.json, which then follows it", "kango project export", 0, 0,
			a.inProject(func(ctx context.Context, c call) error {
				response, err := c.Columns.ExportBoard(ctx, &pb.ExportBoardRequest{Project: c.project.GetId()})
				return c.done(err, "%s", response.GetPath())
			})))
}

func (a *app) projectAdd() *cobra.Command {
	request := new(pb.AddProjectRequest)
	cmd := command("add PATH", "Give a git repository a board", "kango project add ~/code/shop", 1, 1, a.withServer(func(ctx context.Context, c call) error {
		project, err := addProject(ctx, c, c.args[0], request)
		if err != nil {
			return err
		}
		return show(c.output, summarizeProject(project, nil), fmt.Sprintf("%s has a board, for %s.", project.GetName(), project.GetPath()))
	}))
	cmd.Flags().BoolVar(&request.Init, "init", false, "make the folder a repository and commit its files, as far as it lacks either")
	cmd.Flags().BoolVar(&request.Trust, "trust", false, "also approve what its board file holds, as kango project trust does")
	return a.printsData(cmd)
}

func addProject(ctx context.Context, c call, path string, request *pb.AddProjectRequest) (_ *pb.Project, err error) {
	if request.Path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	response, err := c.Projects.AddProject(ctx, request)
	if err != nil {
		return nil, err
	}
	project := response.GetProject()
	c.remarkOnWarnings(project)
	waiting, err := c.Projects.ListApprovals(ctx, &pb.ListApprovalsRequest{Project: project.GetId()})
	if count := len(waiting.GetApprovals()); count > 0 {
		c.remark(fmt.Sprintf("%d script(s), webhook(s), shortcut(s) or bypass(es) wait for your approval. See them with `kango project trust --list`.", count))
	}
	return project, err
}

func (o output) remarkOnWarnings(project *pb.Project) {
	for _, warning := range project.GetWarnings() {
		o.remark("Warning: " + warning)
	}
}

func listProjects(ctx context.Context, c call) error {
	response, err := c.Projects.ListProjects(ctx, &pb.ListProjectsRequest{})
	if err != nil {
		return err
	}
	return list(c, response.GetProjects(), func(p *pb.Project) projectSummary { return summarizeProject(p, response.GetGroups()) },
		"There is no project yet. Add one with `kango project add PATH`.", []string{"NAME", "BASE", "GROUP", "PATH"},
		func(p projectSummary) []string { return []string{p.Name, p.BaseBranch, p.Group, p.Path} })
}

type approval struct {
	Subject string `json:"subject"`
	Content string `json:"content"`
}

func (a *app) projectTrust() *cobra.Command {
	var onlyList bool
	cmd := command("trust", "Show what waits for your approval, and approve it", "kango project trust --list\nkango project trust", 0, 0,
		a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Projects.ListApprovals(ctx, &pb.ListApprovalsRequest{Project: c.project.GetId()})
			if err != nil {
				return err
			}
			request, shown, text := &pb.TrustProjectRequest{Project: c.project.GetId()}, []approval{}, ""
			for _, waiting := range response.GetApprovals() {
				request.Digests, shown = append(request.Digests, waiting.GetDigest()), append(shown, approval{waiting.GetSubject(), waiting.GetContent()})
				text += waiting.GetSubject() + ":\n    " + strings.ReplaceAll(waiting.GetContent(), "\n", "\n    ") + "\n"
			}
			text = cmp.Or(text, "Nothing waits for approval.\n")
			if !onlyList && len(shown) > 0 && !a.json && term.IsTerminal(int(os.Stdin.Fd())) {
				fmt.Fprint(os.Stderr, printable(text), "Approve all of this? [y/N] ")
				if answer, _ := bufio.NewReader(os.Stdin).ReadString('\n'); !strings.HasPrefix(strings.ToLower(answer), "y") {
					return errors.New("nothing was approved")
				}
				text = ""
			}
			if !onlyList {
				if _, err := c.Projects.TrustProject(ctx, request); err != nil {
					return err
				}
				text += fmt.Sprintf("Approved %d item(s). Agents may also load the agent settings in %s without asking.", len(shown), c.project.GetName())
			}
			return show(c.output, shown, text)
		}))
	cmd.Flags().BoolVar(&onlyList, "list", false, "only show what waits")
	return a.printsData(cmd)
}

func (a *app) projectEdit() *cobra.Command {
	request := new(pb.UpdateProjectRequest)
	cmd := command("edit", "Rename or group a project, or set its default agent", "kango project edit --name storefront --agent codex", 0, 0,
		a.inProject(func(ctx context.Context, c call) error {
			request.Project = c.project.GetId()
			_, err := c.Projects.UpdateProject(ctx, request)
			return err
		}))
	o := optionsOf(cmd)
	o.text(&request.Name, "name", "the new `name`")
	o.text(&request.Group, "group", "the `group` to put it in; \"\" for none")
	o.number(&request.Position, "position", positionUsage+", among the projects")
	o.text(&request.DefaultAgent, "agent", "the default `agent`; \"\" clears this and the next two")
	o.text(&request.DefaultModel, "model", "the default agent's `model`")
	o.text(&request.DefaultEffort, "effort", "the default agent's reasoning `level`")
	return cmd
}

func (a *app) groupCommand() *cobra.Command {
	request := new(pb.SaveGroupRequest)
	save := command("set GROUP", "Create a group, or rename or move it", "kango group set Work\nkango project edit --group Work", 1, 1,
		a.withServer(func(ctx context.Context, c call) error {
			request.Group = c.args[0]
			_, err := c.Projects.SaveGroup(ctx, request)
			return err
		}))
	optionsOf(save).text(&request.Name, "name", "the new `name`")
	optionsOf(save).number(&request.Position, "position", positionUsage+", among the groups")
	return group("group", "Sort projects into groups", save,
		a.printsData(command("list", "List the groups", "kango group list", 0, 0, a.withServer(func(ctx context.Context, c call) error {
			response, err := c.Projects.ListProjects(ctx, &pb.ListProjectsRequest{})
			if err != nil {
				return err
			}
			return list(c, response.GetGroups(), (*pb.Group).GetName, "There is no group. Create one with `kango group set NAME`.",
				[]string{"NAME"}, func(name string) []string { return []string{name} })
		}))),
		command("delete GROUP", "Delete a group, and leave its projects with none", "kango group delete Work", 1, 1,
			a.withServer(func(ctx context.Context, c call) error {
				_, err := c.Projects.DeleteGroup(ctx, &pb.DeleteGroupRequest{Group: c.args[0]})
				return err
			})))
}

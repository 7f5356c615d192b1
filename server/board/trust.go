package board

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/definition"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/shell"
	"github.com/kango/kango/server/store/global"
	db "github.com/kango/kango/server/store/project"
)

func taskApproval(card *pb.Task) *pb.Approval {
	return definition.BypassApproval(card.GetId(), fmt.Sprintf("for task %d, %s", card.GetNumber(), card.GetTitle()))
}

// Approvals lists what waits for the owner.
func (p *Project) Approvals(ctx context.Context) (waiting []*pb.Approval) {
	p.defining.Lock()
	defer p.defining.Unlock()
	p.syncFile(ctx)
	v := p.view.Load()
	for approval := range definition.Sensitive(v.definition) {
		if !v.approved[approval.GetDigest()] {
			waiting = append(waiting, approval)
		}
	}
	for _, card := range p.CardsWhere((*pb.Task).GetAwaitsApproval) {
		waiting = append(waiting, taskApproval(card))
	}
	return waiting
}

// Trust approves the things with these digests, and trusts the repository's own agent settings.
func (r *Registry) Trust(ctx context.Context, p *Project, digests []string) error {
	p.defining.Lock()
	defer p.defining.Unlock()
	err := p.Write(ctx, func(tx *Tx) (err error) {
		approved := maps.Clone(tx.nextView().approved)
		for _, digest := range digests {
			approved[digest] = true
		}
		for _, card := range p.CardsWhere((*pb.Task).GetAwaitsApproval) {
			if approved[taskApproval(card).GetDigest()] {
				err = cmp.Or(err, tx.EditTask(ctx, card.GetId(), func(task *db.Task) { task.BypassApproved = true }))
			}
		}
		return cmp.Or(err, tx.define(ctx, p.Definition(), approved))
	})
	if err != nil {
		return err
	}
	return r.editRows(ctx, func(rows map[*Project]*global.Project) error {
		rows[p].Trusted = true
		return nil
	})
}

// ShortcutCommand returns the command that runs an approved shortcut for a task.
func (p *Project) ShortcutCommand(name string, card *pb.Task) (machine.Command, error) {
	shortcut, err := definition.Shortcut(p.view.Load().inForce, name)
	if err != nil {
		return machine.Command{}, err
	}
	if shortcut.GetCommand() == "" {
		return machine.Command{}, fault.Refused("the shortcut %s has not been approved; review it with `kango project trust`", shortcut.GetLabel())
	}
	checkout := boards.Checkout(card)
	folder := cmp.Or(checkout.GetPath(), p.Repo().Dir)
	return shell.Command(shortcut.GetCommand(), folder, map[string]string{
		"cwd": folder, "branchName": checkout.GetBranch(), "taskTitle": card.GetTitle(), "projectPath": p.Repo().Dir,
	}), nil
}

// Package forms has the desktop's dialogs.
package forms

import (
	"fmt"

	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	labelHeight       = 22
	fieldGap          = 12
	descriptionHeight = 140
)

// labelled cuts a label and its input off the top of an area.
func labelled(pen *kit.Pen, area *kit.Area, label string, height float32) kit.Area {
	row := area.CutTop(labelHeight)
	row.CutBottom(4)
	pen.Text(&row, label, look.Small, look.MutedText)
	input := area.CutTop(height)
	area.CutTop(fieldGap)
	return input
}

// Task is the form for a new task. It keeps its text until the task is created, so a stray Escape loses nothing.
type Task struct {
	title, description *kit.Field
	column, agent      *kit.Choice
}

// NewTask returns a blank form.
func NewTask() *Task {
	return &Task{
		title:       kit.NewField("What should be done?"),
		description: kit.NewTextArea("What the agent needs to know. Its prompt is the title and this text."),
	}
}

// Show asks for a task. A nil column means the first.
func (f *Task) Show(canvas fyne.Canvas, project *pb.Project, column *pb.Column, agents model.Agents, create func(model.Draft, model.Done)) {
	f.column, f.agent = kit.NewChoice(columnOptions(project, column), column.GetId()), kit.NewChoice(agentOptions(agents), "")
	dialog := kit.ShowDialog(canvas, "New task", f, "Create task", kit.Primary, func(done model.Done) {
		draft := model.Draft{
			ProjectID: project.GetId(), ColumnID: f.column.Value(),
			Title: f.title.Text, Description: f.description.Text, Agent: f.agent.Value(),
		}
		create(draft, func(failure string) {
			if failure == "" {
				f.title.SetText("")
				f.description.SetText("")
			}
			done(failure)
		})
	})
	f.title.OnEnter, f.description.OnEnter = dialog.Submit, dialog.Submit
	canvas.Focus(f.title)
}

// columnOptions has the column whose button was pressed, even if that one is archived.
func columnOptions(project *pb.Project, asked *pb.Column) []kit.Option {
	columns := model.Destinations(project.GetColumns())
	if asked != nil && boards.ColumnAmong(columns, asked.GetId()) == nil {
		columns = append(columns, asked)
	}
	var options []kit.Option
	for _, column := range columns {
		if column.GetRole() != pb.ColumnRole_COLUMN_ROLE_DONE {
			options = append(options, kit.Option{Value: column.GetId(), Label: column.GetName()})
		}
	}
	return options
}

func agentOptions(agents model.Agents) []kit.Option {
	options := []kit.Option{{Label: "Default"}}
	if agents.Missing() {
		options[0].Label += " (none installed)"
	} else if agents.Default() != "" {
		options[0].Label += " (" + agents.Title(agents.Default()) + ")"
	}
	for _, agent := range agents.Installed() {
		options = append(options, kit.Option{Value: agent.GetName(), Label: agents.Title(agent.GetName())})
	}
	return options
}

// Height implements kit.Form.
func (f *Task) Height(float32) float32 {
	return 3*labelHeight + 2*fieldGap + 2*kit.InputHeight + descriptionHeight
}

// Draw implements kit.Form.
func (f *Task) Draw(pen *kit.Pen, area kit.Area) {
	pen.Place(labelled(pen, &area, "Title", kit.InputHeight), f.title)
	pen.Place(labelled(pen, &area, "Description", descriptionHeight), f.description)
	left := area.CutLeft((area.W - fieldGap) / 2)
	area.CutLeft(fieldGap)
	pen.Place(labelled(pen, &left, "Column", kit.InputHeight), f.column)
	pen.Place(labelled(pen, &area, "Agent", kit.InputHeight), f.agent)
}

// DeleteTask asks before a task is deleted.
func DeleteTask(canvas fyne.Canvas, task *pb.Task, remove func(model.Done)) {
	text := fmt.Sprintf("“%s” leaves the board.", task.GetTitle())
	switch {
	case boards.Checkout(task).GetPath() == "":
	case task.GetNoWorktree():
		text += " Its agent is stopped. The project's folder stays as it is."
	default:
		text += " Its agent is stopped, and its work is saved in the repository before the worktree is removed."
	}
	kit.ShowDialog(canvas, fmt.Sprintf("Delete task #%d?", task.GetNumber()), kit.Message(text), "Delete", kit.Destructive, remove)
}

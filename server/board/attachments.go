package board

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/google/uuid"

	"github.com/kango/kango/internal/upload"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

const (
	maxAttachments   = 50
	maxFilenameBytes = 200
)

// Content is the label colours and the files that a change brings. The files are in place already.
type Content struct {
	colors map[string]string
	files  []db.TaskAttachment
}

func (c *Content) prepare(ctx context.Context, p *Project, labels *pb.Labels, attachments []*pb.NewAttachment) (err error) {
	if c.colors, err = cleanColors(labels.GetColors()); err != nil {
		return err
	}
	if len(attachments) > maxAttachments {
		return tooManyAttachments()
	}
	for _, attachment := range attachments {
		file, err := p.copyIn(ctx, attachment)
		if err != nil {
			c.Close(&err)
			return err
		}
		c.files = append(c.files, file)
	}
	return nil
}

// Close deletes the copied files if the change ended in an error.
func (c *Content) Close(outcome *error) {
	if *outcome != nil {
		deleteFiles(c.files...)
	}
}

func deleteFiles(files ...db.TaskAttachment) {
	for _, file := range files {
		if err := os.RemoveAll(filepath.Dir(file.FilePath)); err != nil {
			slog.Warn("an attachment still takes disk space", "path", file.FilePath, "error", err)
		}
	}
}

func tooManyAttachments() error {
	return fault.Exhausted("a task or backlog item can have %d attachments; remove some first", maxAttachments)
}

// AttachmentFolder holds every attached file of the project.
func (p *Project) AttachmentFolder() string { return p.attachments }

func (p *Project) copyIn(ctx context.Context, attachment *pb.NewAttachment) (db.TaskAttachment, error) {
	file, data := db.TaskAttachment{ID: uuid.NewString(), CreatedAt: store.Now()}, attachment.GetData()
	name, err := check.Line("attachment's name", cmp.Or(attachment.GetFilename(), attachment.GetPath()), math.MaxInt)
	if err != nil {
		return file, err
	}
	if file.Filename = path.Base(strings.ReplaceAll(name, `\`, "/")); strings.Trim(file.Filename, "./") == "" || len(file.Filename) > maxFilenameBytes {
		return file, fault.Invalid("%q cannot name a file; give a filename of at most %d bytes", name, maxFilenameBytes)
	}
	if source := attachment.GetPath(); source != "" {
		if err := cmp.Or(requireLocal(ctx), p.registry.guardSecrets(ctx, source)); err != nil {
			return file, err
		}
		if data, err = upload.Read(source); err != nil {
			return file, fault.Invalid("%w", err)
		}
	}
	if err := upload.CheckSize(file.Filename, int64(len(data))); err != nil {
		return file, fault.Invalid("%w", err)
	}
	file.FilePath, file.SizeBytes = filepath.Join(p.attachments, file.ID, file.Filename), int64(len(data))
	file.MediaType = cmp.Or(mime.TypeByExtension(filepath.Ext(file.Filename)), http.DetectContentType(data))
	if err := os.MkdirAll(filepath.Dir(file.FilePath), 0o700); err != nil {
		return file, err
	}
	if err := renameio.WriteFile(file.FilePath, data, 0o600); err != nil {
		deleteFiles(file)
		return file, fmt.Errorf("copy %s: %w", file.Filename, err)
	}
	return file, nil
}

// guardSecrets keeps the server from reading its own tokens and keys for a caller that may be
// confined. /proc would show the server's view of files and environments.
func (r *Registry) guardSecrets(ctx context.Context, file string) error {
	file, data := RealPath(file), RealPath(string(r.Home))
	in := func(folder ...string) bool { return strings.HasPrefix(file, filepath.Join(folder...)+"/") }
	if auth.From(ctx).Kind != auth.Owner && (in("/proc") || in(data) && !in(data, "worktrees") && !in(data, "attachments")) {
		return fault.Denied("only the owner may attach %s, which can hold Kango's secrets; attach a file of the task's", file)
	}
	return nil
}

func (tx *Tx) attachToTask(ctx context.Context, taskID string, files []db.TaskAttachment) error {
	if len(files) == 0 {
		return nil
	}
	present, err := tx.ListTaskAttachments(ctx, taskID)
	if len(present)+len(files) > maxAttachments {
		return tooManyAttachments()
	}
	for _, file := range files {
		file.TaskID = taskID
		err = cmp.Or(err, tx.InsertTaskAttachment(ctx, db.InsertTaskAttachmentParams(file)))
	}
	return err
}

func (tx *Tx) attachToItem(ctx context.Context, itemID string, files []db.TaskAttachment) error {
	present, err := tx.ListItemAttachments(ctx, itemID)
	if len(present)+len(files) > maxAttachments {
		return tooManyAttachments()
	}
	for _, f := range files {
		err = cmp.Or(err, tx.InsertItemAttachment(ctx, db.InsertItemAttachmentParams{
			ID: f.ID, BacklogTaskID: itemID, Filename: f.Filename, FilePath: f.FilePath, MediaType: f.MediaType, SizeBytes: f.SizeBytes, CreatedAt: f.CreatedAt,
		}))
	}
	return err
}

// itemFiles gives a backlog item's attachments in the form that a task's have.
func itemFiles(ctx context.Context, q *db.Queries, itemID string) (files []db.TaskAttachment, err error) {
	rows, err := q.ListItemAttachments(ctx, itemID)
	for _, r := range rows {
		files = append(files, db.TaskAttachment{
			ID: r.ID, Filename: r.Filename, FilePath: r.FilePath, MediaType: r.MediaType, SizeBytes: r.SizeBytes, CreatedAt: r.CreatedAt,
		})
	}
	return files, err
}

// DescribeFiles gives attachments as clients see them.
func DescribeFiles(files ...db.TaskAttachment) (described []*pb.Attachment) {
	for _, f := range files {
		described = append(described, &pb.Attachment{Id: f.ID, Filename: f.Filename, MediaType: f.MediaType, SizeBytes: f.SizeBytes, Path: f.FilePath})
	}
	return described
}

// Attachment finds an attachment of a task or of a backlog item.
func (p *Project) Attachment(ctx context.Context, id string) (db.TaskAttachment, error) {
	file, err := p.Read.GetAttachment(ctx, strings.ToLower(strings.TrimSpace(id)))
	if store.Missing(err) {
		return file, fault.NotFound("%s has no attachment %q; look its id up on the task or backlog item", p.GetName(), id)
	}
	return file, err
}

// RemoveAttachment deletes an attachment.
func (p *Project) RemoveAttachment(ctx context.Context, file db.TaskAttachment) error {
	err := p.Write(ctx, func(tx *Tx) error {
		return cmp.Or(tx.DeleteTaskAttachment(ctx, file.ID), tx.DeleteItemAttachment(ctx, file.ID))
	})
	if err == nil {
		deleteFiles(file)
	}
	return err
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/home"
	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	repositoryFiles = 20_000
	startRounds     = 7
	startsAtOnce    = 8
	// spareSettle lets the disk finish what making a spare began.
	spareSettle = 1500 * time.Millisecond
)

// bigRepository is a project of repositoryFiles files, whose agent is cat.
type bigRepository struct {
	*installation
	root    string
	random  *rand.Rand
	counter int
}

func (k *installation) bigRepository(ctx context.Context) (*bigRepository, error) {
	b := &bigRepository{installation: k, root: k.path("big"), random: rand.New(rand.NewPCG(uint64(time.Now().UnixNano()), 0))}
	if _, err := k.run(ctx, "git", "init", "--initial-branch=main", b.root); err != nil {
		return nil, err
	}
	for n := range repositoryFiles {
		if err := b.write(b.root, n); err != nil {
			return nil, err
		}
	}
	err := os.WriteFile(home.Dir(k.path("home")).Config(), []byte(`{"agent":{"maxConcurrentSessions":100,"custom":{"cat":{"command":["cat"]}}}}`), 0o600)
	if err = cmp.Or(err, b.commit(ctx), b.git(ctx, "-C", b.root, "gc", "--quiet")); err == nil {
		_, err = k.client.Projects.AddProject(ctx, &pb.AddProjectRequest{Path: b.root})
	}
	return b, err
}

func (b *bigRepository) write(root string, n int) error {
	path := filepath.Join(root, fmt.Sprintf("d%d/e%d/f%d.txt", n%40, n/40%25, n))
	_, text := taskText(b.random.Int())
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(strings.Repeat(text+"\n", 1+b.random.IntN(6))), 0o644))
}

// touch rewrites twenty files.
func (b *bigRepository) touch(root string) (err error) {
	for range 20 {
		err = cmp.Or(err, b.write(root, b.random.IntN(repositoryFiles)))
	}
	return err
}

func (b *bigRepository) git(ctx context.Context, arguments ...string) error {
	_, err := b.run(ctx, "git", append([]string{"-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.auto=0"}, arguments...)...)
	return err
}

func (b *bigRepository) commit(ctx context.Context) error {
	return cmp.Or(b.git(ctx, "-C", b.root, "add", "--all"), b.git(ctx, "-C", b.root, "commit", "--quiet", "--no-gpg-sign", "-m", "More"))
}

func (b *bigRepository) awaitSpare() {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if ready, _ := filepath.Glob(b.path("home/worktrees/big-*/.spare/*")); len(ready) > 0 {
			break
		}
	}
	time.Sleep(spareSettle)
}

// timeAll runs some steps at once, and returns the milliseconds until the last has ended.
func timeAll(steps []func() error) (float64, error) {
	var all errgroup.Group
	start := time.Now()
	for _, step := range steps {
		all.Go(step)
	}
	err := all.Wait()
	return time.Since(start).Seconds() * 1000, err
}

// race times some starts at once, and then as many of `git worktree add`.
func (b *bigRepository) race(ctx context.Context, count int, moveBase bool) (kango, peer float64, err error) {
	var starts, adds []func() error
	for range count {
		created, err := b.client.Tasks.CreateTask(ctx, &pb.CreateTaskRequest{Project: "big", Title: "Start", Agent: "cat"})
		if err != nil {
			return 0, 0, err
		}
		starts = append(starts, func() error {
			_, err := b.client.Tasks.MoveTask(ctx, &pb.MoveTaskRequest{Project: "big", Task: created.GetTask().GetId(), Column: "Executing", Wait: true})
			return err
		})
		b.counter++
		name := fmt.Sprint("peer-", b.counter)
		adds = append(adds, func() error {
			// Git can trip over another git's half-written entry, which a user would simply retry.
			add := []string{"-C", b.root, "worktree", "add", "--quiet", "-B", name, b.path(name), "main"}
			if b.git(ctx, add...) == nil {
				return nil
			}
			return b.git(ctx, add...)
		})
	}
	if b.awaitSpare(); moveBase {
		err = cmp.Or(b.touch(b.root), b.commit(ctx))
	}
	kango, kangoErr := timeAll(starts)
	b.awaitSpare()
	peer, peerErr := timeAll(adds)
	return kango, peer, cmp.Or(err, kangoErr, peerErr)
}

func benchStart(ctx context.Context, r *report, k *installation) error {
	b, err := k.bigRepository(ctx)
	if err != nil {
		return err
	}
	for _, work := range []struct {
		name          string
		count, rounds int
		moveBase      bool
		goal          float64
	}{{"one", 1, startRounds, false, 10}, {"after the base moved", 1, startRounds, true, 10}, {"eight at once", startsAtOnce, 3, false, 1}} {
		kango, peer := make([]float64, work.rounds), make([]float64, work.rounds)
		for i := range work.rounds {
			if kango[i], peer[i], err = b.race(ctx, work.count, work.moveBase); err != nil {
				return err
			}
		}
		r.compare(comparison{work: work.name, unit: "ms", kango: median(kango), peerName: "git worktree add", peer: median(peer), lowerIsBetter: true, goal: work.goal})
	}
	return nil
}

func benchCheckpoint(ctx context.Context, r *report, k *installation) error {
	b, err := k.bigRepository(ctx)
	if err != nil {
		return err
	}
	created, err := k.client.Tasks.CreateTask(ctx, &pb.CreateTaskRequest{Project: "big", Title: "Save", Agent: "cat", Column: "Executing"})
	if err != nil {
		return err
	}
	idle, err := k.client.Tasks.WaitForTask(ctx, &pb.WaitForTaskRequest{Project: "big", Task: created.GetTask().GetId(), State: pb.AgentState_AGENT_STATE_IDLE})
	if err != nil {
		return err
	}
	tree := boards.Checkout(idle.GetTask()).GetPath()
	// The peer works on a copy of the index too, but keeps it from round to round.
	const bare = `cd "$0" && export GIT_INDEX_FILE="$1" && git add -A && git -c user.name=b -c user.email=b@localhost commit-tree -p HEAD -m Save "$(git write-tree)"`
	if _, err := k.run(ctx, "sh", "-c", `cd "$0" && git status && cp -p "$(git rev-parse --git-dir)/index" "$1"`, tree, k.path("index")); err != nil {
		return err
	}
	b.awaitSpare()
	var times [2][]float64
	for range 2 * startRounds {
		for i, step := range []func() error{
			func() error {
				_, err := k.client.Work.CreateCheckpoint(ctx, &pb.CreateCheckpointRequest{Project: "big", Task: created.GetTask().GetId()})
				return err
			},
			func() error { _, err := k.run(ctx, "sh", "-c", bare, tree, k.path("index")); return err },
		} {
			touchErr := b.touch(tree)
			took, err := timeAll([]func() error{step})
			if err := cmp.Or(touchErr, err); err != nil {
				return err
			}
			times[i] = append(times[i], took)
		}
	}
	r.compare(comparison{work: "20 files edited", unit: "ms", kango: median(times[0]), peerName: "bare git", peer: median(times[1]), lowerIsBetter: true, goal: 0.5})
	return nil
}

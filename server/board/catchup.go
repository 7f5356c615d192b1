package board

import (
	"context"
	"github.com/kango/kango/server/store/global"
)

func (r *Registry) catchUp(ctx context.Context, row global.Project, path string) ([]int64, error) {
	return nil, nil
}

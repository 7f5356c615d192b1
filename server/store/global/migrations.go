// Package global is the database of what all projects share.
package global

import "embed"

// Migrations holds the schema's history.
//
//go:embed migrations
var Migrations embed.FS

// Package e2e tests the built programs as their users do.
package e2e

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
)

// tool is a CLI with a session of its own.
type tool struct {
	program string
	flags   []string
	env     []string
	folder  string
}

func pagelensCLI(session string) tool {
	return tool{program: *binary, flags: []string{"--session", fmt.Sprint("bench-", os.Getpid(), "-", session)}}
}

func (t tool) run(args ...string) string {
	cmd := exec.Command(t.program, slices.Concat(t.flags, args)...)
	cmd.Env, cmd.Dir = append(os.Environ(), t.env...), t.folder
	output, err := cmd.CombinedOutput()
	if err != nil {
		log.Panicf("%v: %v\n%s", cmd, err, output)
	}
	return string(output)
}

package codex

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"kedge/internal/caller"
	"kedge/internal/project"
	"kedge/state"
)

// latestJobs is how many jobs are read to find the last. The store finds the jobs
// written last. Since the last one started, only those still at work can have been.
const latestJobs = 200

func isLast(name string) bool { return strings.EqualFold(strings.TrimSpace(name), "last") }

// JobFor returns one of a caller's jobs. The name is an id, the start of one, or
// "last" for the job that was started last.
func (r Runner) JobFor(c caller.Caller, name string) (state.Job, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	switch name {
	case "":
		return state.Job{}, errors.New("no job is named; give its id, or last")
	case "last":
		jobs, err := r.lastJobs(c)
		if err != nil {
			return state.Job{}, err
		}
		return jobs[0], nil
	}
	j, err := r.Job(name)
	if errors.Is(err, state.ErrNoJob) {
		return r.jobStartingWith(c, name)
	}
	if err == nil && !c.Owns(j) {
		return state.Job{}, fmt.Errorf("job %s was not started by this conversation; "+
			"the user can see it with `kedge jobs show %[1]s` in a terminal", j.ID)
	}
	return j, err
}

// JobForAction is JobFor for an action of `kedge jobs` or codex_job. If the action
// is on a job's changes, "last" passes over reviews, which may start by themselves.
func (r Runner) JobForAction(c caller.Caller, name, action string) (state.Job, error) {
	onChanges := slices.Contains([]string{"diff", "apply", "undo", "discard"}, action)
	if !onChanges || !isLast(name) {
		return r.JobFor(c, name)
	}
	jobs, err := r.JobsFor(c, latestJobs)
	jobs = slices.DeleteFunc(jobs, func(j state.Job) bool { return j.Review })
	if len(jobs) == 0 {
		return state.Job{}, errors.Join(fmt.Errorf("%w: none has changed a file", state.ErrNoJob), err)
	}
	return jobs[0], checkLastIsClear(c, jobs)
}

// jobToResume is JobFor for a job that is to go on.
func (r Runner) jobToResume(c caller.Caller, name string) (state.Job, error) {
	if !isLast(name) {
		return r.JobFor(c, name)
	}
	jobs, err := r.lastJobs(c)
	if err != nil {
		return state.Job{}, err
	}
	return jobs[0], checkLastIsClear(c, jobs)
}

// lastJobs returns at least one of a caller's latest jobs, newest first.
func (r Runner) lastJobs(c caller.Caller) ([]state.Job, error) {
	jobs, err := r.JobsFor(c, latestJobs)
	if len(jobs) == 0 {
		return nil, errors.Join(fmt.Errorf("%w: none has been started", state.ErrNoJob), err)
	}
	return jobs, nil
}

// checkLastIsClear returns an error if the user could mean two jobs by "last": the
// newest, which ran in another project, and the newest of the project that they are in.
func checkLastIsClear(c caller.Caller, jobs []state.Job) error {
	if c.Model {
		return nil // A model has only its own conversation's jobs.
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	here := project.Key(project.Root(dir))
	i := slices.IndexFunc(jobs, func(j state.Job) bool { return project.Key(project.Root(j.Dir)) == here })
	if i <= 0 {
		return nil
	}
	return fmt.Errorf("last could be %s, which ran in %s, or this project's %s; give the id", jobs[0].ID, jobs[0].Dir, jobs[i].ID)
}

func (r Runner) jobStartingWith(c caller.Caller, start string) (state.Job, error) {
	jobs, err := r.Store.Jobs(0, func(j state.Job) bool { return strings.HasPrefix(j.ID, start) && c.Owns(j) })
	switch len(jobs) {
	case 0:
		return state.Job{}, errors.Join(fmt.Errorf("%w: %q; `kedge jobs` lists them", state.ErrNoJob, start), err)
	case 1:
		return r.refresh(jobs[0])
	}
	var ids []string
	for _, j := range jobs {
		ids = append(ids, j.ID)
	}
	return state.Job{}, fmt.Errorf("%q could be any of %s; give more of the id", start, someOf(ids))
}

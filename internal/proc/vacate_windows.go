package proc

// VacateGroupOnExit has nothing to do on Windows, which has no zombies.
func VacateGroupOnExit() (vacate func()) { return func() {} }

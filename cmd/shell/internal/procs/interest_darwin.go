package procs

func interest(int, string) Interest { return Unknown }

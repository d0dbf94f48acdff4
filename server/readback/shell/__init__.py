"""What a shell command line does, judged from its text alone."""

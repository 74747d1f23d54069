"""Tasks that only some runs need. Each module has a `run(channel, submission, options)`."""

"""The script that the interpreter runs. It is this small because a script has no cached bytecode."""

from _grade import server, tasks

server.fork_on_demand()
tasks.serve()

"""The job queue.

A front end imports `contract` and `client`, and may share `connection`, `logs` and `settings`.
The rest is the worker's process.
"""

"""The job queue. A front end imports `contract` and `client`; the rest is the worker process."""

"""A club's schedules. `scheduler` finds what is due by `rounds`, and `posting` sees it through."""

"""Running a club: its schedules and themes, its channel, and its anthology."""

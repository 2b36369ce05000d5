"""One function for each job. The top of `neatbots` offers them, and each command calls one."""

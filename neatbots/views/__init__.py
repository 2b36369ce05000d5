"""What people see of a run and its bots: the dashboard, the report and the 3D viewer."""

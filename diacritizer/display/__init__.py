"""What people see: HTML for Jupyter, tables and progress."""

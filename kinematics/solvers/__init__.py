"""The compiled half of inverse kinematics. It works on tables, and knows no names or files."""

"""What the command and the workbench find out from a built project."""

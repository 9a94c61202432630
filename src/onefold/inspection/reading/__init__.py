"""The results of the last build as typed values, for the command and the workbench."""

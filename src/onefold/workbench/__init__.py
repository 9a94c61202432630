"""A local web page to browse entities and answer reviews."""

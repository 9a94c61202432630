"""One function for each Python model: tables in, a table out."""

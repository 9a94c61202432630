"""A module for each part of the site, with its routes."""

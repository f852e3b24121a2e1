"""The repository and Git Data parts of the GitHub REST API."""

"""The Canvas LMS REST API."""

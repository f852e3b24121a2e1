"""The reading side of the Canvas LMS REST API."""

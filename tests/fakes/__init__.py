"""Loopback stand-ins for Canvas, GitHub and Notion.

They refuse what the services' documentation says the services refuse. None was compared with a
live service, so the wording of an error is a likeness and no client should depend on it.
"""

from .budget import Budget
from .canvas.service import FakeCanvas
from .github.service import FakeGitHub
from .notion.service import FakeNotion

__all__ = ["Budget", "FakeCanvas", "FakeGitHub", "FakeNotion"]

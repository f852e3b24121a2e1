"""Loopback stand-ins for Canvas, GitHub, Notion and a chat model.

They refuse what the services' documentation says the services refuse. None was compared with a
live service, so the wording of an error is a likeness and no client should depend on it.
"""

from .budget import Budget
from .canvas.service import FakeCanvas
from .github.service import FakeGitHub
from .model import Answer, FakeModel
from .notion.service import FakeNotion

__all__ = ["Answer", "Budget", "FakeCanvas", "FakeGitHub", "FakeModel", "FakeNotion"]

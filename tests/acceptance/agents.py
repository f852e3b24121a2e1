"""Agents that a test can tell apart, and a model that answers for each."""

import json
import re

from driver import ROOT
from fakes import Answer

EXAMPLES = ROOT / "examples"
QUESTION = "What is six by seven?"


def node(id, asks=False):
    return {
        "id": id,
        "name": f"Agent {id.upper()}",
        "system_message": f"You are <<{id}>>.",
        "feedback_enabled": asks,
    }


def initialize(*ids, asking=()):
    return {"action": "initialize", "nodes": [node(id, id in asking) for id in ids]}


def execute(*flow, **fields):
    return {"action": "execute", "user_question": QUESTION, "execution_flow": list(flow)} | fields


def who(call):
    return re.search(r"<<(.+?)>>", call.system)[1]


def calls_by(model, id):
    return [call for call in model.calls if who(call) == id]


def script(model, **replies):
    """An agent gives its listed replies in turn and then repeats the last, or says `from-ID`.

    Each listed `Answer` must be given.
    """
    for listed in replies.values():
        for reply in listed:
            if isinstance(reply, Answer):
                model.expect(reply)

    def respond(call):
        listed = replies.get(who(call), [f"from-{who(call)}"])
        return listed[min(len(calls_by(model, who(call))), len(listed)) - 1]

    model.respond = respond


def hold(model, id):
    return model.hold_call(lambda call: who(call) == id)


def contents(ending):
    return [result["content"] for result in ending["results"]]


def example(name):
    return json.loads((EXAMPLES / name).read_text())

"""The `openai` package, written against the real service, works against the fake."""

import openai
import pytest
from pydantic import BaseModel

from fakes import Answer

from .client import TOKEN

ASK = {"model": "fake-model", "messages": [{"role": "user", "content": "What is six by seven?"}]}
CLOSED = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}


@pytest.fixture
def api(model):
    with openai.OpenAI(api_key=TOKEN, base_url=model.url, max_retries=0) as client:
        yield client


def strict(schema):
    named = {"name": "answer", "strict": True, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": named}}


def test_reads_a_whole_reply(api):
    reply = api.chat.completions.create(**ASK)
    assert reply.choices[0].message.content == "A short reply."
    assert reply.usage.prompt_tokens == 5
    assert [each.id for each in api.models.list()] == ["fake-model"]


def test_joins_a_stream(api):
    with api.chat.completions.stream(**ASK, stream_options={"include_usage": True}) as stream:
        reply = stream.get_final_completion()
    assert reply.choices[0].message.content == "A short reply."
    assert reply.usage.total_tokens == 8


def test_sends_a_schema_that_the_fake_takes_as_strict(model, api):
    class Part(BaseModel):
        points: int
        note: str | None

    class Review(BaseModel):
        parts: list[Part]

    model.respond = lambda call: {"parts": [{"points": 2, "note": call.schema_name}]}
    reply = api.chat.completions.parse(**ASK, response_format=Review)
    assert reply.choices[0].message.parsed == Review(parts=[Part(points=2, note="Review")])


def test_reaches_a_dated_azure_deployment(model):
    azure = {"azure_endpoint": model.origin, "api_key": TOKEN, "api_version": "2024-10-21"}
    with openai.AzureOpenAI(**azure) as api:
        chunks = list(api.chat.completions.create(**ASK, stream=True))
    assert chunks[0].choices == []
    assert chunks[-1].choices[0].finish_reason == "stop"
    assert model.requests[0].path == "/openai/deployments/fake-model/chat/completions"


def test_recognises_an_error_inside_a_stream(model, api):
    broken = model.expect(Answer("Forty-two.", error_after=1))
    model.respond = lambda call: broken
    with pytest.raises(openai.APIError, match="stopped working"):
        list(api.chat.completions.create(**ASK, stream=True))


def test_recognises_a_wrong_key(api):
    with pytest.raises(openai.AuthenticationError):
        api.with_options(api_key="other").chat.completions.create(**ASK)


@pytest.mark.parametrize(
    ("fields", "param"),
    [
        ({"colour": "red"}, "colour"),
        ({"reasoning_effort": None}, "reasoning_effort"),
        ({"stream_options": {"include_usage": True}}, "stream_options"),
        ({"messages": [{"role": "student", "content": ""}]}, "messages"),
        (strict({"type": "array", "items": CLOSED}), "response_format"),
        (strict({"type": "object"}), "response_format"),
        (strict(CLOSED | {"properties": {"a": {"type": "string"}}}), "response_format"),
        (
            strict(CLOSED | {"properties": {"a": {"type": ["object", "null"]}}, "required": ["a"]}),
            "response_format",
        ),
    ],
)
def test_a_malformed_request_is_refused(api, fields, param):
    with pytest.raises(openai.BadRequestError) as caught:
        api.chat.completions.create(**ASK, extra_body=fields)
    assert caught.value.param == param


def test_a_long_prompt_is_refused_or_silently_cut(model, api):
    model.context = 3
    with pytest.raises(openai.BadRequestError) as caught:
        api.chat.completions.create(**ASK)
    assert caught.value.type == "exceed_context_size_error"
    model.truncates = True
    assert api.chat.completions.create(**ASK).usage.prompt_tokens == 3

"""A Chat Completions server, at OpenAI's paths and at Azure's, whose answers a test decides."""

import json
from dataclasses import dataclass, field

from .faults import Fault, Hold
from .messages import Refusal, Reply, Request, Stream
from .model_rules import check_request, error, refuse
from .routes import Routes
from .server import FakeServer

PIECES = 3
route = Routes()


@dataclass
class Call:
    request: Request = field(repr=False)
    body: dict

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def system(self):
        return joined(m for m in self.messages if m["role"] in ("system", "developer"))

    @property
    def text(self):
        return joined(self.messages)

    @property
    def schema(self):
        return self._json_schema.get("schema")

    @property
    def schema_name(self):
        return self._json_schema.get("name")

    @property
    def _json_schema(self):
        return self.body.get("response_format", {}).get("json_schema", {})


@dataclass
class Answer:
    """The last four fields apply to a stream, and count its pieces of content."""

    content: str | dict | None = None  # A dict is sent as JSON text.
    finish_reason: str | None = "stop"
    refusal: str | None = None
    prompt_tokens: int | None = None
    cached_tokens: int = 0
    error_after: int | None = None  # Then an error event, and no [DONE].
    cut_after: int | None = None  # Then the connection drops.
    end_after: int | None = None  # Then the body ends in good order, with the reply unfinished.
    pause: Hold | None = None  # From `FakeModel.pause`: waits after the first piece.

    @property
    def text(self):
        return json.dumps(self.content) if isinstance(self.content, dict) else self.content

    @property
    def needs_stream(self):
        stops = (self.error_after, self.cut_after, self.end_after, self.pause)
        return any(stop is not None for stop in stops)


class Scripted(Fault):
    def __init__(self, answer):
        super().__init__(f"{answer!r:.300}")
        self.answer = answer


class CallHold(Hold):
    def __init__(self, wanted):
        super().__init__("POST", "/chat/completions", skip=0, after_effect=False)
        self._wanted = wanted

    def claims(self, request):
        is_call = request.method == "POST"
        return is_call and self._wanted(Call(request, request.json())) and super().claims(request)


class FakeModel(FakeServer):
    """Every option is an attribute that a test may change at any time."""

    routes = route

    def __init__(self, key=None):
        super().__init__()
        self.url = self.origin + "/v1"
        self.key = key
        self.respond = lambda call: "A short reply."  # Runs under `lock`, so it must not wait.
        self.calls = []
        self.models = ["fake-model"]
        self.context = None  # In tokens. A longer prompt is refused, as by llama.cpp,
        self.truncates = False  # or cut without a word, as by Ollama.
        self.reasons = False  # Refuses `max_tokens` and `temperature`, as reasoning models do.
        self.streams = True  # False answers in plain JSON whatever was asked.
        self._scripted = []

    def expect(self, answer):
        """Returns the `Answer`, which `respond` must then give at least once."""
        self._scripted.append(self._expect(Scripted(answer)))
        return answer

    def hold_call(self, wanted):
        """Keeps waiting the first call for which `wanted(call)` is true."""
        return self._keep(CallHold(wanted))

    def pause(self):
        """A hold for `Answer.pause`."""
        return self._keep(CallHold(lambda call: False))

    def error_body(self, status):
        if status == 429:
            return error("Rate limit reached.", "requests", "rate_limit_exceeded")
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return error("The request could not be completed.", kind)

    def check(self, request, route):
        dated = "/deployments/" in route.template
        given = request.headers.get("api-key") if dated else request.token
        if self.key and given != self.key:
            # Echoes the key, as some servers do, to catch a client that passes the message on.
            message = f"Incorrect API key provided: {given}."
            raise Refusal(401, error(message, code="invalid_api_key"))
        if dated and not request.param("api-version"):
            raise Refusal(404, error("Resource not found", code="404"))

    @route("GET", "/v1/models")
    @route("GET", "/openai/v1/models")
    def list_models(self, request):
        about = {"object": "model", "created": 0, "owned_by": "fake"}
        return {"object": "list", "data": [{"id": name} | about for name in self.models]}

    @route("POST", "/v1/chat/completions")
    @route("POST", "/openai/v1/chat/completions")
    @route("POST", "/openai/deployments/:deployment/chat/completions")
    def complete(self, request, deployment=None):
        try:
            body = request.json()
        except ValueError:
            raise refuse("The body is not valid JSON.") from None
        check_request(body, needs_model=not deployment, reasons=self.reasons)
        call = Call(request, body)
        self.calls.append(call)
        prompt_tokens = self._read(call)
        answer = self.respond(call)
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        usage = count(answer, prompt_tokens)
        head = {"id": f"chatcmpl-{len(self.calls)}", "created": 0}
        head["model"] = deployment or body["model"]
        streams = body.get("stream") and self.streams
        for scripted in self._scripted:
            if scripted.answer is answer and (streams or not answer.needs_stream):
                scripted.hits += 1
        if not streams:
            return whole(head, answer, usage)
        wants_usage = body.get("stream_options", {}).get("include_usage")
        azure = request.path.startswith("/openai/")
        return streamed(head, answer, usage if wants_usage else None, azure)

    def _read(self, call):
        """Returns how many tokens of the prompt the model sees."""
        tokens = len(call.text) // 4
        if self.context is None or tokens <= self.context:
            return tokens
        if self.truncates:
            return self.context
        message = f"request ({tokens} tokens) exceeds the available context size"
        body = error(message, "exceed_context_size_error", 400)
        body["error"] |= {"n_prompt_tokens": tokens, "n_ctx": self.context}
        raise Refusal(400, body)


def joined(messages):
    contents = (message["content"] for message in messages)
    return "\n".join(c if isinstance(c, str) else "".join(p["text"] for p in c) for c in contents)


def count(answer, prompt_tokens):
    prompt = prompt_tokens if answer.prompt_tokens is None else answer.prompt_tokens
    completion = len(answer.text or "") // 4
    return {
        "prompt_tokens": prompt,
        "completion_tokens": completion,
        "total_tokens": prompt + completion,
        "prompt_tokens_details": {"cached_tokens": answer.cached_tokens},
    }


def whole(head, answer, usage):
    message = {"role": "assistant", "content": answer.text, "refusal": answer.refusal}
    choice = {"index": 0, "message": message, "finish_reason": answer.finish_reason}
    return Reply(200, head | {"object": "chat.completion", "choices": [choice], "usage": usage})


def pieces(text):
    size = -(-len(text) // PIECES)
    return [text[start : start + size] for start in range(0, len(text), size or 1)]


def streamed(head, answer, usage, azure):
    def event(data):
        return f"data: {json.dumps(data, ensure_ascii=False)}\n\n".encode()

    def chunk(*choices, **more):
        return event(head | {"object": "chat.completion.chunk", "choices": choices} | more)

    def delta(finish_reason=None, **fields):
        return chunk({"index": 0, "delta": fields, "finish_reason": finish_reason})

    opening = [delta(role="assistant", content=None), delta(reasoning_content="Hmm."), delta()]
    if azure:
        opening.insert(0, chunk(prompt_filter_results=[]))
        opening.append(chunk({"index": 0, "finish_reason": None, "content_filter_results": {}}))
    middle = [delta(content=piece) for piece in pieces(answer.text or "")]
    middle += [delta(refusal=piece) for piece in pieces(answer.refusal or "")]
    ending = [delta(answer.finish_reason), *([chunk(usage=usage)] if usage else [])]
    ending.append(b"data: [DONE]\n\n")

    if answer.error_after is not None:
        middle = middle[: answer.error_after]
        ending = [event(error("The model stopped working.", "server_error", 500))]
    for stop in (answer.cut_after, answer.end_after):
        if stop is not None:
            middle, ending = middle[:stop], []
    if answer.pause:
        middle.insert(1, answer.pause)
    headers = {"Content-Type": "text/event-stream"}
    return Stream(200, [*opening, *middle, *ending], headers, cut=answer.cut_after is not None)

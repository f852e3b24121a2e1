"""What every fake shares: the request log, injected faults and dispatch."""

import threading
import traceback

from .faults import Chaos, Failure, Hold
from .messages import Refusal, Reply, Unsupported
from .routes import find_route
from .wire import Listener


class FakeServer:
    """Serves while its `with` block lasts. Handlers run one at a time, under `lock`.

    The end of the block fails the test if an injected fault has not fired.
    """

    routes = ()

    def __init__(self, prefix=""):
        self.requests = []
        self.unexpected = []
        self.errors = []
        self.delay = 0.0
        self.most_in_flight = 0
        self.lock = threading.RLock()
        self._in_flight = 0
        self.companions = []  # Other hosts of the service, which start, stop and are checked too.
        self._faults = []
        self._failures = []
        self._holds = []
        self._closed = threading.Event()
        self._listener = Listener(self._answer)
        self.prefix = prefix
        self.origin = "http://{}:{}".format(*self._listener.address)
        self.url = self.origin + prefix
        self.chaos = None

    def __enter__(self):
        for host in self._hosts:
            host._listener.start()
        return self

    def __exit__(self, exception, *_):
        for host in self._hosts:
            host._stop()
        complaints = [
            f"{type(host).__name__}: {complaint}"
            for host in self._hosts
            for fault in host._faults
            for complaint in fault.complaints
        ]
        # An exception on its way out says more than the faults that it cut short.
        assert exception or not complaints, "\n".join(complaints)

    @property
    def connections(self):
        """How many TCP connections clients have opened."""
        return self._listener.accepted

    @property
    def is_idle(self):
        return self._in_flight == 0

    def fail(
        self,
        method,
        path_regex,
        status=500,
        body=None,
        headers=None,
        times=1,
        skip=0,
        after_effect=False,
    ):
        """Answers `times` matching requests (None: all) with this reply, after `skip` of them.

        The regex is searched for in the path, and method `*` matches any. No status drops the
        connection. With `after_effect` the request is carried out first. A request that is
        repeated before its `Retry-After` has passed is refused again, and fails the test.
        """
        reply = None
        if status is not None:
            body = self.error_body(status) if body is None else body
            reply = Reply(status, body, dict(headers or {}))
        failure = Failure(method, path_regex, skip, times, after_effect, reply)
        with self.lock:
            self._failures.append(failure)
        return self._expect(failure)

    def hold(self, method="*", path_regex=".*", skip=0, after_effect=False):
        """Keeps one matching request waiting, before or after it is carried out."""
        return self._keep(Hold(method, path_regex, skip, after_effect))

    def disturb(self, random, share, hang_seconds):
        self.chaos = Chaos(random, share, hang_seconds, Reply(503, self.error_body(503)))
        return self.chaos

    def clear_failures(self):
        """Ends them. Each must have fired by now."""
        with self.lock:
            self._failures.clear()

    def assert_clean(self):
        assert not self.errors, "the fake crashed:\n" + "\n".join(self.errors)
        assert not self.unexpected, f"the fake does not model {self.unexpected}"
        for companion in self.companions:
            companion.assert_clean()

    # A service overrides what it needs of the next five.

    def error_body(self, status):
        return f"Error {status}"

    def arrive(self, request):
        """Runs before any delay or hold; `depart` always follows."""

    def depart(self, request):
        pass

    def check(self, request, route):
        """Refuses a request before its handler runs."""

    def finish(self, request, reply):
        """Amends any reply that was not injected."""

    @property
    def _hosts(self):
        return [self, *self.companions]

    def _stop(self):
        self._listener.stop()
        self._closed.set()
        for hold in self._holds:
            hold.release()

    def _expect(self, fault):
        with self.lock:
            self._faults.append(fault)
        return fault

    def _keep(self, hold):
        with self.lock:
            self._holds.append(hold)
        return self._expect(hold)

    def _answer(self, request):
        with self.lock:
            self.requests.append(request)
            holds = [hold for hold in self._holds if hold.claims(request)]
            failure = next((rule for rule in self._failures if rule.is_too_soon(request)), None)
            # Stops at the first, so that two rules for one path fire one after the other.
            failure = failure or next((r for r in self._failures if r.claims(request)), None)
            failure = failure or (self.chaos and self.chaos.draw())
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
            self.arrive(request)

        def survives_holds(after_effect):
            due = [hold for hold in holds if hold.after_effect == after_effect]
            for hold in due:
                hold.wait(request)
            return not (self._closed.is_set() or (due and request.client_is_gone()))

        try:
            self._closed.wait(self.delay + (failure.silence if failure else 0))
            if not survives_holds(after_effect=False):
                return None
            reply = self._carry_out(request) if not failure or failure.after_effect else None
            if not survives_holds(after_effect=True):
                return None
            request.reply = failure.reply_to(request) if failure else reply
            request.status = request.reply.status if request.reply else None
            return request.reply
        finally:
            with self.lock:
                self._in_flight -= 1
                self.depart(request)

    def _carry_out(self, request):
        with self.lock:
            try:
                reply = self._dispatch(request)
                self.finish(request, reply)
                reply.encode()  # A body that cannot be sent belongs in `errors`.
                return reply
            except Exception:
                self.errors.append(f"{request.method} {request.path}\n{traceback.format_exc()}")
                return Reply(500, self.error_body(500))

    def _dispatch(self, request):
        route = None
        if request.path.startswith(self.prefix):
            path = request.path.removeprefix(self.prefix)
            route, params = find_route(self.routes, request.method, path)
        if route is None:
            self.unexpected.append(request)
            return Reply(404, self.error_body(404))
        try:
            self.check(request, route)
            result = route.handler(self, request, **params)
        except Refusal as refusal:
            return refusal.reply
        except Unsupported as reason:
            self.unexpected.append(request)
            return Reply(501, f"The fake does not model {reason}")
        return result if isinstance(result, Reply) else Reply(200, result)

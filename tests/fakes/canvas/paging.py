"""Cuts a list into pages joined by Link headers."""

import math
import secrets
from urllib.parse import urlencode

from ..messages import Refusal, Reply
from .errors import messages


def paged(canvas, request, rows):
    size = min(request.number("per_page", 10), canvas.max_per_page)
    last = max(1, math.ceil(len(rows) / size))
    page = _requested_page(canvas, request)

    targets = {"current": page}
    if page < last:
        targets["next"] = page + 1
    if page > 1:
        targets["prev"] = page - 1
    targets["first"] = 1
    if not canvas.omit_last_link:
        targets["last"] = last

    def link(relation, number):
        # Random, so that a client can only get on by following the link.
        bookmark = f"bookmark:{secrets.token_urlsafe(9)}"
        canvas.bookmarks[bookmark] = number
        query = urlencode(request.query | {"page": bookmark, "per_page": size}, doseq=True)
        return f'<{canvas.url}{request.path}?{query}>; rel="{relation}"'

    header = ",".join(link(*target) for target in targets.items())
    return Reply(200, rows[(page - 1) * size : page * size], {canvas.link_header: header})


def _requested_page(canvas, request):
    page = request.param("page", "first")
    if page in ("first", "1"):
        return 1
    if page not in canvas.bookmarks:
        raise Refusal(400, messages("Invalid page; please restart iteration and follow `next`"))
    return canvas.bookmarks[page]

"""Short ways to write Notion blocks."""


def text(content="x", url=None):
    return {"text": {"content": content, "link": url and {"url": url}}}


def block(kind, **body):
    return {"type": kind, kind: body}


def paragraph(*items, **body):
    return block("paragraph", rich_text=list(items), **body)


def table(width, *rows):
    rows = [block("table_row", cells=[[text(cell)] for cell in row]) for row in rows]
    return block("table", table_width=width, children=rows)


def nested(levels, inner):
    return inner if levels == 1 else paragraph(children=[nested(levels - 1, inner)])

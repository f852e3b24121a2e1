"""Canvas's refusals, whose bodies share no one shape."""

from ..messages import Refusal


def messages(text):
    return {"errors": [{"message": text}]}


def not_found():
    return Refusal(404, messages("The specified resource does not exist."))


def bad_token(text):
    return Refusal(401, messages(text), {"WWW-Authenticate": 'Bearer realm="canvas-lms"'})


def missing_scope():
    return Refusal(401, messages("Insufficient scopes on access token."))


def not_permitted(canvas):
    body = {"status": "unauthorized"} | messages("user not authorized to perform that action")
    return Refusal(canvas.not_permitted_status, body)


def hidden_tab():
    return Refusal(404, {"message": "That page has been disabled for this course"})

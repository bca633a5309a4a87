"""The page's routes, and the guard in front of them."""

from functools import partial
from secrets import compare_digest
from threading import Lock
from typing import Literal
from urllib.parse import urlencode

from flask import Flask, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError
from werkzeug import Response

from sameas.audit import LARGEST_SAMPLE, SAMPLE
from sameas.explanation import PAIR, Explanation, label, percent
from sameas.review_page.desk import Decision, Desk, Keys, Selection, rotated
from sameas.review_page.layout import attribute_rows, neighbour_rows
from sameas_loaders.errors import SameasError
from sameas_loaders.names import local_name

LISTED = 25
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Answer(BaseModel):
    verb: Literal["accept", "reject", "undo"]
    source: str
    target: str
    runner_up: str | None = None


class Draw(BaseModel):
    size: int


def make_app(desk: Desk, token: str, ticket: str) -> Flask:
    """Every address starts with `token`. That of `ticket` leads to the page, but only once.

    A cookie would not do, since browsers send it to every other port of this host as well.
    """
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], SEND_FILE_MAX_AGE_DEFAULT=86_400)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(
        label=label, percent=percent, local_name=local_name, number="{:,}".format
    )
    tickets, page = {ticket}, _Page(desk)
    app.add_url_rule(f"/{token}/", view_func=page.show)
    for action in (page.decide, page.undo, page.draw):
        app.add_url_rule(f"/{token}/{action.__name__}", view_func=action, methods=["POST"])

    @app.before_request
    def guard() -> Response | None:
        if request.origin not in (None, request.host_url.rstrip("/")):
            abort(403, "Other sites cannot use this page.")
        given = request.path.split("/")[1]
        if given in tickets:
            tickets.clear()
            return redirect(f"/{token}/?{urlencode(request.args)}")
        if not compare_digest(given.encode(), token.encode()):
            abort(403, "Open the address that `sameas review` printed. It is new at each start.")
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @app.errorhandler(SameasError)
    def refuse(error: SameasError) -> ResponseReturnValue:
        return render_template("error.html", message=str(error)), 409

    @app.errorhandler(ValidationError)
    def refuse_input(error: ValidationError) -> ResponseReturnValue:
        problems = (f"{problem['loc'][0]}: {problem['msg']}." for problem in error.errors())
        return render_template("error.html", message=" ".join(problems)), 400

    return app


class _Page:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._lock = desk, Lock()
        self._latest: Decision | None = None

    def show(self) -> str:
        """The pair in the address. With `onward`, or without a pair, the next one that is open."""
        desk, selection, keys = self._desk, _selection(), _keys()
        with self._lock:
            desk.follow()
            exact = "onward" not in request.args
            pair = desk.explain(keys) if keys and exact else desk.first(selection, keys)
            keys = _keys_of(pair) if pair else None
            queue = rotated(desk.listed(selection), keys)
            latest, self._latest = self._latest, None
            return render_template(
                "page.html",
                desk=desk,
                selection=selection,
                address=partial(_address, selection),
                counts=desk.counts(selection),
                audit=desk.audit if selection.view == "audit" else None,
                sizes=(SAMPLE, LARGEST_SAMPLE),
                latest=latest,
                pair=pair,
                keys=keys,
                queue=queue.head(LISTED).to_dicts(),
                following=next((k for k in queue.head(2).select(PAIR).rows() if k != keys), None),
                preceding=next((k for k in queue.tail(1).select(PAIR).rows() if k != keys), None),
                attributes=pair and attribute_rows(pair),
                rows=pair and neighbour_rows(pair),
            )

    def decide(self) -> Response:
        """All is in the address, because a form would change the line breaks in a key."""
        selection, answer = _selection(), Answer.model_validate(request.args.to_dict())
        keys = answer.source, answer.target if answer.runner_up is None else answer.runner_up
        with self._lock:
            queue = rotated(self._desk.listed(selection), _keys()).select(PAIR)
            self._latest = self._desk.decide(answer.verb, keys)
            left = queue.join(
                self._desk.listed(selection), on=PAIR, how="semi", maintain_order="left"
            )
        if answer.verb == "undo" or selection.view == "decided":
            return redirect(_address(selection, keys), 303)
        following = next(left.iter_rows(), None)
        return redirect(_address(selection, following, onward=1), 303)

    def undo(self) -> Response:
        with self._lock:
            self._latest = undone = self._desk.undo()
            listed = (
                self._desk.listed(_selection()).filter(source=undone.keys[0]).select(PAIR).rows()
            )
        # After a runner-up was picked, it is the pair on show before that comes back.
        keys = listed[0] if listed and undone.keys not in listed else undone.keys
        return redirect(_address(_selection(), keys), 303)

    def draw(self) -> Response:
        with self._lock:
            self._desk.draw(Draw.model_validate(request.form.to_dict()).size)
        return redirect(_address(Selection(view="audit")), 303)


def _selection() -> Selection:
    return Selection.model_validate({name: value for name, value in request.args.items() if value})


def _keys() -> Keys | None:
    source, target = (request.args.get(end) for end in PAIR)
    return None if source is None or target is None else (source, target)


def _keys_of(pair: Explanation) -> Keys:
    return pair.sides[0].entity.key, pair.sides[1].entity.key


def _address(
    selection: Selection, keys: Keys | None = None, route: str = "./", **changes: object
) -> str:
    pair = dict(zip(PAIR, keys, strict=True)) if keys else {}
    return f"{route}?{urlencode(selection.model_dump(exclude_defaults=True) | pair | changes)}"

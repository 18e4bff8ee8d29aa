"""Puts the site together and serves it."""

import logging
import secrets
import socket
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from filelock import FileLock
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.sessions import SessionMiddleware

from app.answer.desk import Desk
from app.office import Office
from app.web import api, pages, signing_in
from app.web.access import SignInNeededError, Site
from app.web.rendering import render
from index.errors import SandarbhError

log = logging.getLogger(__name__)

_MOST_BODY_BYTES = 2**20
_SESSION_SECONDS = 12 * 3600
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src 'self'; style-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # A cached answer would outlive a withdrawal.
    "Cache-Control": "no-store",
}


def make_app(site: Site) -> FastAPI:
    app = FastAPI(title="Sandarbh", openapi_url=None)
    app.state.site = site
    for routes in (api, pages, signing_in):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(packages=[("templates", "static")]))
    key = _session_key(site.office.settings.data)
    app.add_middleware(SessionMiddleware, key, session_cookie="sandarbh", max_age=_SESSION_SECONDS)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=_MOST_BODY_BYTES)
    app.middleware("http")(_add_headers)
    for kind in (HTTPException, RequestValidationError, SandarbhError, SignInNeededError):
        app.add_exception_handler(kind, _explain)
    return app


def run(office: Office, host: str, port: int, say: Callable[[str], None]) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SandarbhError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try --port.") from error
    with listener, closing(Desk(office)) as desk:
        site = Site(office, desk)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        say(f"Sandarbh is at {address}\nSign in, once, with {address}/login?code={site.first_code}")
        # The access log would hold people's questions.
        uvicorn.Server(uvicorn.Config(make_app(site), access_log=False, log_level="warning")).run([listener])


def _session_key(data: Path) -> str:
    file = data / "session.key"
    with FileLock(file.with_suffix(".lock")):
        file.touch(0o600)
        if not file.stat().st_size:
            file.write_text(secrets.token_urlsafe(), "ascii")
    return file.read_text("ascii")


async def _add_headers(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await proceed(request)
    response.headers.update(_HEADERS)
    return response


def _explain(request: Request, error: Exception) -> Response:
    headers = None
    match error:
        case SignInNeededError():
            request.session.clear()
            wanted = f"{request.url.path}?{request.url.query}".rstrip("?")
            return RedirectResponse(f"/login?{urlencode({'then': wanted})}", 303)
        case HTTPException():
            status, detail, headers = error.status_code, error.detail, error.headers
        case RequestValidationError():
            status, detail = 422, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
        case _:
            log.error("%s", error)
            status, detail = 503, str(error)
    if request.url.path.startswith(("/api/", "/healthz")):
        return JSONResponse({"detail": detail}, status, headers)
    return render(request, "fault.html", status, detail=detail)

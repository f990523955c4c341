"""Put the routes, the pages and the guard together, and serve them."""

import logging
import os
import socket
from collections.abc import Callable, Sequence
from ipaddress import ip_address
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY

from daqs_cli import __version__
from daqs_cli.errors import DaqsError
from daqs_cli.service import exports, pages, routes
from daqs_cli.service.guard import MEGABYTE, Access, Guard, too_large
from daqs_cli.service.jobs import Jobs
from daqs_cli.service.log import UNEXPECTED, log
from daqs_cli.service.wording import for_client
from daqs_cli.wording import printable_lines

CLOSING_SECONDS = 3  # for requests that are under way when the server is told to stop


def refusal(request: Request, status: int, message: str) -> Response:
    message = printable_lines(message)
    if request.scope["path"].startswith(("/api/", "/openapi.json")):
        return JSONResponse({"message": for_client(request, message)}, status)
    return pages.problem(status, message)


async def _answer(request: Request, error: Exception) -> Response:
    match error:
        case DaqsError():
            return refusal(request, 400, str(error))
        case RequestValidationError():
            first = error.errors()[0]
            return refusal(request, 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
        case HTTPException(status_code=413):
            return refusal(request, 413, too_large(request.scope[MAX_BODY_SIZE_SCOPE_KEY]))
        case HTTPException():
            return refusal(request, error.status_code, error.detail)
        case OSError(strerror=str(cause)):
            return refusal(request, 500, f"the server cannot use its files: {cause}")
    return refusal(request, 500, UNEXPECTED)


def application(jobs: Jobs, access: Access) -> Guard:
    app = FastAPI(
        title="daqs",
        summary="Turn messy customer tables into one clean list.",
        version=__version__,
        docs_url=None,  # both of these pages load their scripts from the network
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        strict_content_type=False,  # the guard stops other sites' forms, and `curl -d` needs no header
        exception_handlers=dict.fromkeys(
            (DaqsError, RequestValidationError, HTTPException, Exception), _answer
        ),
    )
    app.state.jobs, app.state.access = jobs, access
    for router in (routes.router, exports.router, pages.router):
        app.include_router(router)
    return Guard(app, access, refusal)


def serve(
    opened: Path | None,
    *,
    store: Path,
    host: str,
    port: int,
    host_names: Sequence[str],
    upload_megabytes: int,
    token: str | None,
    on_ready: Callable[[str], None],
) -> None:
    """Serve until a signal comes. `on_ready` gets the address that lets a browser in."""
    jobs = Jobs(store, opened)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise DaqsError(f"cannot listen on {host}, port {port}: {cause}; change --port or --host") from None
    # asyncio does this only for its own sockets. Without it, each answer's body waits 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    number, port = listener.getsockname()[:2]
    address = ip_address(number)
    access = Access(
        own_token=token,
        is_loopback=address.is_loopback,
        host_names=[name.lower() for name in (host, *host_names)],
        upload_bytes=upload_megabytes * MEGABYTE,
    )
    os.umask(0o077)  # uploads and their results are for this user alone
    logging.basicConfig(format="daqs: %(message)s")
    log.setLevel(logging.INFO)
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it quotes the bytes that it refuses
    if not address.is_loopback:
        log.warning("other machines can connect, and nothing is encrypted; put a proxy with HTTPS in front")
    config = uvicorn.Config(
        application(jobs, access),
        log_config=None,
        access_log=False,  # addresses hold the token and what was searched for
        lifespan="off",
        ws="none",
        server_header=False,
        timeout_graceful_shutdown=CLOSING_SECONDS,
    )
    shown = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
    try:
        jobs.resume()
        on_ready(f"http://{shown}:{port}/?token={access.invitation}")
        uvicorn.Server(config).run([listener])
    finally:
        jobs.stop()

"""The web pages: plain files, served with a policy that lets them load nothing from anywhere else."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

# Resolved, because an editable install is a tree of links, and Starlette serves no link that leads out of its folder.
WEB = Path(__file__).resolve().parent.parent / "web"

PAGES = {
    "/": "table/index.html",
    "/ladon.js": "client/ladon.js",
    "/ladon.d.ts": "client/ladon.d.ts",
    "/join": "phone/join.html",
    "/label": "label/index.html",
    "/playground": "playground/index.html",
}
"""Those that have a short address of their own."""

PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; connect-src 'self' ws: wss:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # Revalidated on each load, so that an upgrade never mixes old modules with new ones.
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
}


class _Pages(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(PAGE_HEADERS)
        return response


def add_pages(app: FastAPI) -> None:
    # The Windows registry may call a .js file text/plain, and browsers refuse such a module.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/plain", ".ts")
    app.mount("/static", _Pages(directory=WEB, html=True))
    for address in PAGES:
        app.add_api_route(address, _page, include_in_schema=False)


async def _page(request: Request) -> FileResponse:
    return FileResponse(WEB / PAGES[request.scope["path"]], headers=PAGE_HEADERS)

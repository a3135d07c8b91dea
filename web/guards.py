"""What holds for every request: a limit on its size, and a page that can load nothing from elsewhere."""

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 100 * 10**6

_POLICY = "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'"
_DOCS_POLICY = _POLICY.replace("'self';", "'self' 'unsafe-inline';", 1)  # Swagger UI starts from an inline script


class Guards:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        stated, received = int(Headers(scope=scope).get("content-length", 0)), 0

        async def receive_within_limit() -> Message:
            nonlocal received
            if max(stated, received) > MAX_UPLOAD_BYTES:
                raise HTTPException(413, f"the upload is over {MAX_UPLOAD_BYTES // 10**6} MB")
            message = await receive()
            received += len(message.get("body", b""))
            return await receive_within_limit() if received > MAX_UPLOAD_BYTES else message

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = _DOCS_POLICY if scope["path"] == "/docs" else _POLICY
                MutableHeaders(scope=message).update(
                    {"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff"}
                )
            await send(message)

        return await self._app(scope, receive_within_limit, send_with_policy)

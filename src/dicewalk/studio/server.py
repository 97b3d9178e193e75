"""Listens on this computer alone, and serves the app until Ctrl-C."""

import asyncio
import errno
import socket
from contextlib import suppress

import uvicorn

from dicewalk.core.errors import InputError, whole_number
from dicewalk.studio.app import build_app
from dicewalk.studio.lanes import Lane, open_lanes


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", whole_number(port, "the port", 0, 65_535)))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is in use. If the studio is running already, open "
                f"http://127.0.0.1:{port}/. Otherwise choose another port, or any with --port 0."
            ) from None
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise InputError(f"cannot listen on port {port}: {cause}. Choose another.") from None


def serve(listener: socket.socket) -> None:
    # Each line of an answer should leave at once, and not wait to fill a packet.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(listener))


class _Server(uvicorn.Server):
    lanes: dict[str, Lane]

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """The work ends first, or its requests would hold the server open."""
        await asyncio.gather(*(lane.close() for lane in self.lanes.values()))
        await super().shutdown(sockets)


async def _serve(listener: socket.socket) -> None:
    lanes = await open_lanes()
    config = uvicorn.Config(
        build_app(lanes), log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=2
    )
    server = _Server(config)
    server.lanes = lanes
    await server.serve([listener])

"""Ends TLS in front of a server, with a certificate from a private CA."""

import asyncio
import ssl
import threading
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import trustme


async def _pump(reader, writer):
    with suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
            await writer.drain()
    writer.close()


async def _relay(port, context, started, stop):
    async def serve(reader, writer):
        back_reader, back_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(_pump(reader, back_writer), _pump(back_reader, writer))

    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=context)
    started.set_result(server.sockets[0].getsockname()[1])
    await asyncio.to_thread(stop.wait)
    server.close()


@contextmanager
def behind_tls(url, ca_file):
    """Yields the origin that leads to `url`, and writes the CA's certificate to `ca_file`."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(ca_file)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    started, stop = Future(), threading.Event()
    relay = _relay(urlsplit(url).port, context, started, stop)
    thread = threading.Thread(target=asyncio.run, args=[relay])
    thread.start()
    try:
        yield f"https://127.0.0.1:{started.result(timeout=30)}"
    finally:
        stop.set()
        thread.join()

"""The HTTP front: aiohttp holds the connections, and threads run the WSGI application.

A request gets a thread only when all of it has come, and gives it back before the reply is sent.
So a slow or silent client costs a socket, and holds up nobody.
"""

import os
from importlib import import_module

# On import aiohttp reads the system's certificates for its client, which the server never uses.
# That is a tenth of the start-up, unless OpenSSL is shown an empty file.
_certificates = os.environ.get("SSL_CERT_FILE")
os.environ["SSL_CERT_FILE"] = os.devnull
import_module("aiohttp")
if _certificates is None:
    del os.environ["SSL_CERT_FILE"]
else:
    os.environ["SSL_CERT_FILE"] = _certificates

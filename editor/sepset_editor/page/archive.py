"""Many files as one gzip stream, which static/boot/archive.js unpacks without copying."""

import gzip
import json
from collections.abc import Mapping


def pack(files: Mapping[str, bytes]) -> bytes:
    r"""A line of JSON with each file's path and size, then all their contents.

    >>> gzip.decompress(pack({"a.txt": b"one", "b/c.txt": b"three"}))
    b'[["a.txt", 3], ["b/c.txt", 5]]\nonethree'
    """
    index = json.dumps([[path, len(content)] for path, content in files.items()])
    return gzip.compress(b"".join([index.encode(), b"\n", *files.values()]), mtime=0)

"""A view as a short piece of text for the end of a URL. docs/formats.md describes it."""

import base64
import re
import zlib

from capsule_core.errors import InputError
from dashboard.view import Message, Name, View

FORMAT_VERSION = 1
_MAX_BYTES = 2**19  # unpacked


class Link(Message):
    weights: Name  # the hash of the model that it was made with
    view: View


def encode(link: Link) -> str:
    text = link.model_dump_json(by_alias=True, exclude_defaults=True)
    packed = base64.urlsafe_b64encode(zlib.compress(text.encode(), 9))
    return f"{FORMAT_VERSION}.{packed.decode().rstrip('=')}"


def decode(token: str) -> Link:
    version, _, rest = token.partition(".")
    packed = re.split(r"[^A-Za-z0-9_-]", rest)[0]  # a sentence's punctuation may stick to a link
    try:
        if int(version) <= FORMAT_VERSION:
            unpacker = zlib.decompressobj()
            text = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), _MAX_BYTES)
            if not unpacker.eof:  # the checksum comes last
                raise ValueError("cut short, or too long")
            return Link.model_validate_json(text)
    except (ValueError, zlib.error) as error:
        raise InputError("damaged_link", "The link is damaged or cut short.") from error
    raise InputError("newer_link", "The link was made by a newer Capsule Lab.")

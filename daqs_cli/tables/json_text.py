"""JSON in and out, within the limits."""

import json
from typing import Any


def encode_json(value: Any) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode()

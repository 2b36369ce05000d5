"""Hypothesis strategies that damage a stored file, as a disk, an editor or another program might."""

import gzip
import json

from hypothesis import strategies as st

JUNK = st.sampled_from(
    [None, True, -1, 0, 7, 10**12, 10**400, 0.5, float("nan"), float("inf"), 1e308, "", "junk", [], [[]], {}, {"a": 1}]
)


@st.composite
def damaged(draw, data):
    """The bytes of a JSON file, packed or not, with one part replaced, removed or doubled, or cut short."""
    packed = data[:2] == b"\x1f\x8b"
    if draw(st.integers(0, 9)) == 0:
        return data[: draw(st.integers(0, len(data) - 3))]
    content = node = json.loads(gzip.decompress(data) if packed else data)
    while True:
        key = draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and draw(st.integers(0, 5))):
            break
        node = node[key]
    how = draw(st.sampled_from(["replace", "replace", "remove", "double"]))
    if how == "remove":
        del node[key]
    elif how == "double" and isinstance(node, list):
        node.append(node[key])
    else:
        node[key] = draw(JUNK)
    text = json.dumps(content).encode()
    return gzip.compress(text) if packed else text


@st.composite
def mistyped(draw, text):
    """A text with one word replaced or removed."""
    words = text.split(" ")
    words[draw(st.integers(0, len(words) - 1))] = draw(
        st.sampled_from(["", "0", "-1", "1e99", "nan", "1,5", "junk", "[", "\n", "~"])
    )
    return " ".join(words)

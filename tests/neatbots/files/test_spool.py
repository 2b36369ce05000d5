"""Data that waits on the disk, and JSON that is written a piece at a time."""

import errno
import gzip
import io
import json
import random
import tempfile

from hypothesis import given, settings
from hypothesis import strategies as st

from neatbots.files.json_stream import encoded, stream_json
from neatbots.files.spool import Spool
from neatbots.files.writing import as_json


class SmallDisk(io.BytesIO):
    """A file that takes what fits in its `room`, as a real one does, and then fails."""

    room = 0

    def write(self, data):
        if self.tell() >= self.room:
            raise OSError(errno.ENOSPC, "No space left on device")
        return super().write(data[: min(self.room - self.tell(), 7)])


@given(st.lists(st.tuples(st.binary(max_size=60), st.integers(0, 300)), max_size=8))
def test_a_spool_gives_everything_back_however_room_comes_and_goes(tmp_path_factory, monkeypatch, steps):
    disk = SmallDisk()
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **options: disk)
    spool, blocks = Spool(tmp_path_factory.getbasetemp()), []
    for data, room in steps:
        disk.room = room
        blocks.append(spool.add(data))
        assert spool.read(blocks[0]) == steps[0][0]
    assert [spool.read(block) for block in blocks] == [data for data, _ in steps]
    disk.room = 10**6
    spool.add(b"")
    assert all(block.waiting is None for block in blocks)
    assert [spool.read(block) for block in blocks] == [data for data, _ in steps]


def test_a_spool_leaves_no_file_behind(tmp_path):
    spool, data = Spool(tmp_path), random.Random(0).randbytes(50_000)
    block = spool.add(data)
    assert block.waiting is None and spool.read(block) == data
    spool.close()
    assert list(tmp_path.iterdir()) == []


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3) | st.integers(), inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=20)
@given(st.lists(VALUES, max_size=4), VALUES)
def test_streamed_json_is_byte_for_byte_what_would_be_written_whole(tmp_path_factory, items, other):
    folder = tmp_path_factory.mktemp("stream")
    whole = as_json("test", 3, {"lazy": items, "finished": items, "other": other})
    for name in ("it.json", "it.json.gz"):
        stream_json(folder / name, "test", 3, {"lazy": iter(items), "finished": map(encoded, items), "other": other})
    packed = (folder / "it.json.gz").read_bytes()
    assert (folder / "it.json").read_bytes() == gzip.decompress(packed) == whole
    assert json.loads(whole)["version"] == 3
    assert packed[4:8] == bytes(4) and packed[9] == 0xFF  # It has neither a time nor a system.

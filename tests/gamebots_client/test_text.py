import codecs
import gzip
import os
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.documents.text import DamagedGzip, DocumentError, decode, read_bytes, read_text

MB = 2**20
WESTERN = bytes(range(128, 256)).decode("cp1252", "ignore")
UNICODE_FORMS = [
    (b"", "utf-8"),
    (b"", "utf-16-le"),
    (b"", "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]


@pytest.mark.parametrize(("mark", "encoding"), [*UNICODE_FORMS, (b"", "cp1252")])
def test_a_short_file_with_one_accented_letter_is_read_as_it_was_typed(mark, encoding):
    for letter in WESTERN:
        for text in (f"name: Zo{letter}", f"# {letter}\r\nseed: 1\r\n"):
            assert decode(mark + text.encode(encoding)) == text


@given(st.text(st.characters(categories=["L", "N"]), max_size=12), st.sampled_from(UNICODE_FORMS))
def test_a_name_in_any_script_is_read_from_any_form_of_unicode(name, form):
    mark, encoding = form
    text = f"population:\n  size: 12  # {name}\n"
    assert decode(mark + text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accented_letter_may_come_after_a_long_stretch_of_ascii(encoding):
    text = "1,2,3\n" * 100_000 + "Zoë\n"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["", "print('\x1b[31m')", "a: b+AGE-c ~{ab~}\n", "# coding: cp1251\nname: é\n"])
def test_utf_8_that_looks_like_something_else_is_still_utf_8(text):
    assert decode(text.encode()) == text


@given(st.binary(max_size=40))
def test_any_bytes_become_text_that_can_be_written_again(data):
    assert len(decode(data).encode()) <= 3 * len(data)


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("gzipped", [False, True])
def test_memory_follows_the_file_and_not_the_limit(tmp_path, gzipped):
    (tmp_path / "it").write_bytes(gzip.compress(b"small") if gzipped else b"small")
    assert peak_memory(lambda: read_bytes(tmp_path / "it", 500 * MB, gzipped=gzipped)) < 3 * MB


@pytest.mark.parametrize("gzipped", [False, True])
def test_a_file_past_the_limit_is_refused_without_being_held(tmp_path, gzipped):
    content = bytes(8 * MB + 1)
    (tmp_path / "it").write_bytes(gzip.compress(content, 1) if gzipped else content)

    def refuse():
        with pytest.raises(DocumentError, match="over the limit of 8 MB"):
            read_bytes(tmp_path / "it", 8 * MB, gzipped=gzipped)

    assert peak_memory(refuse) < MB
    assert read_bytes(tmp_path / "it", 8 * MB + 1, gzipped=gzipped) == content


def test_a_packed_file_that_is_cut_short_is_damaged(tmp_path):
    (tmp_path / "it").write_bytes(gzip.compress(b"seed: 1")[:-4])
    with pytest.raises(DamagedGzip, match="truncated"):
        read_bytes(tmp_path / "it", MB, gzipped=True)


@pytest.mark.skipif(sys.platform == "win32", reason="a pipe has no path there")
def test_a_pipe_is_read(tmp_path):
    reader, writer = os.pipe()
    os.write(writer, b"seed: 1")
    os.close(writer)
    (tmp_path / "it").symlink_to(f"/dev/fd/{reader}")
    with open(reader):
        assert read_text(tmp_path / "it", MB) == "seed: 1"

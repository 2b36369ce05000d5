"""Archives are unpacked within their limits, and what is wrong in one student's part harms nobody else."""

import errno
import io
import shutil
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatbots.errors import BadInput
from neatbots.tournaments.faults import MachineFault
from neatbots.tournaments.submissions import unpacking
from neatbots.tournaments.submissions.file_tree import files_under
from neatbots.tournaments.submissions.reading import read_submission
from tests.support.classes import entrants_of, hand_in, script, zipped

BOT = script("self.turn(10)")
MEGABYTE = bytes(1 << 20)


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(unpacking, "SUBMISSION", unpacking.SizeLimit(20, 3))
    monkeypatch.setattr(unpacking, "CLASS", unpacking.SizeLimit(200, 9))


def causes_in_zip(tmp_path, files):
    (file := tmp_path / "class.zip").write_bytes(zipped(files))
    return {name: one.forfeit for name, one in entrants_of(tmp_path, file).items()}


def unpacked_bytes(tmp_path):
    return sum(path.stat().st_size for path in (tmp_path / "scratch").rglob("*") if path.is_file())


@pytest.mark.parametrize("form", ["zip", "gztar", "tar", "xztar"])
def test_an_archive_gives_the_same_entrants_as_its_folder(tmp_path, form):
    folder = hand_in(tmp_path / "class", **{"Zoë": BOT, "b": {"bot.py": BOT, "data/x": "1"}})
    packed = tmp_path / shutil.make_archive(tmp_path / "packed", form, tmp_path, "class")
    digests = [{name: one.digest for name, one in entrants_of(tmp_path, place).items()} for place in (folder, packed)]
    assert digests[0] == digests[1] and len(set(digests[0].values())) == 2


def test_names_from_macos_and_from_windows_are_read_side_by_side(tmp_path):
    data = zipped({"Zoe11/bot.py": BOT, "Ren2/bot.py": BOT, "Ren2/r2sum2.pdf": ""})
    data = data.replace(b"Zoe11", "Zoe\u0308".encode()).replace(b"Ren2", "René".encode("cp437"))
    (file := tmp_path / "class.zip").write_bytes(data.replace(b"r2sum2", "résumé".encode("cp437")))
    found = entrants_of(tmp_path, file)
    assert list(found) == ["René", "Zoë"] and (found["René"].folder / "résumé.pdf").exists()


@pytest.mark.parametrize("name", ["../out.py", "/out.py", "a/../../out.py", "C:\\out.py", "..\\out.py"])
def test_an_archive_writes_nothing_outside_its_folder(tmp_path, name):
    (file := tmp_path / "a.zip").write_bytes(zipped({"bot.py": BOT, name: "?"}))
    assert "outside its folder" in read_submission(file, tmp_path, {}).forfeit
    assert list(tmp_path.iterdir()) == [file]


def test_links_are_left_out_of_archives_and_folders(tmp_path):
    with tarfile.open(file := tmp_path / "a.tar", "w") as archive:
        archive.add(hand_in(tmp_path, mine=BOT) / "mine" / "bot.py", "bot.py")
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        archive.addfile(link)
    folder = read_submission(file, tmp_path, {}).folder
    assert [path.name for path in folder.iterdir()] == ["bot.py"]
    (folder / "loop").symlink_to(tmp_path)
    assert files_under(folder) == [folder / "bot.py"]


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"d/" * 1500 + "x": ""}, "nested over 40 deep"),
        ({"n" * 300: ""}, "over 255 bytes long"),
        ({"a/../../../x": ""}, "outside its folder"),
        ({f"part{number}": MEGABYTE for number in range(4)}, "holds over 3 MB"),
        ({f"part{number}": MEGABYTE for number in range(12)}, "holds over 3 MB"),
        ({f"part{number}": "" for number in range(300)}, "has over 20 files"),
    ],
)
def test_one_students_bad_files_are_that_students_forfeit(tmp_path, small_limits, files, cause, nested):
    own = {"bot.py": BOT} | files
    theirs = {"bad.zip": zipped(own)} if nested else {f"bad/{path}": content for path, content in own.items()}
    found = causes_in_zip(tmp_path, {"pat/bot.py": BOT, "zoe/bot.py": BOT} | theirs)
    assert cause in found.pop("bad") and found == {"pat": None, "zoe": None}
    assert unpacked_bytes(tmp_path) < 100_000


def test_a_member_that_is_damaged_or_locked_is_only_its_students_forfeit(tmp_path):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in ("pat", "torn", "locked", "zoe"):
            archive.writestr(f"{name}/bot.py", f"{BOT}# by {name}")
        archive.getinfo("locked/bot.py").flag_bits |= 1
    (file := tmp_path / "class.zip").write_bytes(data.getvalue().replace(b"by torn", b"by TORN"))
    found = {name: one.forfeit for name, one in entrants_of(tmp_path, file).items()}
    assert "CRC" in found.pop("torn") and "password" in found.pop("locked") and found == {"pat": None, "zoe": None}


def test_what_cannot_be_unpacked_is_named(tmp_path):
    assert causes_in_zip(tmp_path, {"six.rar": "Rar!", "seven.zip": "not a zip", "five/": ""}) == {
        "five": "it has no bot.py and no bot file",
        "six": "six.rar is a kind of archive that cannot be read; hand in a zip",
        "seven": "seven.zip cannot be unpacked: File is not a zip file",
    }


@pytest.mark.parametrize("mark", ["pyvenv.cfg", "conda-meta/history"])
def test_an_environment_of_any_name_does_not_count_towards_the_limits(tmp_path, small_limits, mark):
    environment = {f"mine/py/lib/{number}.py": MEGABYTE[:200_000] for number in range(30)} | {f"mine/py/{mark}": ""}
    found = causes_in_zip(tmp_path, {"pat/a.zip": zipped({"mine/bot.py": BOT} | environment), "zoe/bot.py": BOT})
    assert found == {"pat": None, "zoe": None} and unpacked_bytes(tmp_path) < 100_000


@pytest.mark.parametrize("layers", [1, 2])
def test_archives_that_together_pass_the_classs_limit_are_refused_before_they_are_unpacked(
    tmp_path, small_limits, layers
):
    packed = zipped({"bot.py": BOT, "zeros": MEGABYTE * 2})
    packed = zipped({"inner.zip": packed}) if layers == 2 else packed
    with pytest.raises(BadInput, match=r"class\.zip, with the archives in it, holds over 9 MB"):
        causes_in_zip(tmp_path, {f"student{number}.zip": packed for number in range(5)})
    assert unpacked_bytes(tmp_path) < 100_000


def test_one_students_many_archives_share_one_limit(tmp_path, small_limits):
    bombs = {f"bad/{number}.zip": zipped({"zeros": MEGABYTE * 2}) for number in range(8)}
    found = causes_in_zip(tmp_path, bombs | {"pat/bot.py": BOT})
    assert found == {"bad": "with 1.zip it holds over 3 MB, which is the limit", "pat": None}


def test_a_full_disk_while_unpacking_is_nobodys_forfeit(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", fail)
    with pytest.raises(MachineFault, match=r"No space left on device\. Nobody forfeits"):
        causes_in_zip(tmp_path, {"pat/bot.py": BOT, "zoe/bot.py": BOT})


@given(st.integers(0, 400), st.binary(min_size=1, max_size=4), st.booleans())
def test_a_damaged_archive_plays_or_forfeits_with_a_cause(tmp_path_factory, place, junk, cut):
    data, folder = zipped({"a/bot.py": BOT, "b": "12"}), tmp_path_factory.mktemp("damaged")
    (folder / "a.zip").write_bytes(data[:place] + junk + (b"" if cut else data[place + len(junk) :]))
    entrant = read_submission(folder / "a.zip", folder, {})
    assert entrant.forfeit or entrant.script.file.read_text() == BOT

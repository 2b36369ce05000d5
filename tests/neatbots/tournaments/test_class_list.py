"""Every student of a class gets one row, whatever site the class was exported from."""

import shutil

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from neatbots.errors import BadInput
from neatbots.reports.grade_book import entrant_rows
from neatbots.tournaments.entrant import Student
from neatbots.tournaments.submissions.scripts import starter_bytes
from tests.support.classes import entrants_of, hand_in, notebook, script, zipped

BOT = script("self.turn(10)")
JAVA = {"": ("java", "-Dport={port}", "-jar", "bot.jar")}


def bot(number):
    return script(f"self.turn({number})")


@pytest.fixture(params=["folder", "zip", "wrapped folder", "wrapped zip", "zip in a folder"])
def read(request, tmp_path):
    """Reads a class in each of the forms in which a teacher may have it."""

    def read_files(files, commands=None, name="class"):
        if request.param.startswith("wrapped"):
            files = {f"{name}/{path}": content for path, content in files.items()} | {"marks.csv": "name,mark"}
            name = "download"
        if request.param.endswith("zip"):
            (place := tmp_path / f"{name}.zip").write_bytes(zipped(files))
        elif request.param == "zip in a folder":
            place = hand_in(tmp_path, download={f"{name}.zip": zipped(files)}) / "download"
        else:
            place = hand_in(tmp_path, **{name: files}) / name
        return entrants_of(tmp_path, place, commands)

    return read_files


def played(entrants):
    """Each student's script, or the cause of the forfeit."""
    return {name: one.forfeit or one.script.file.read_text() for name, one in entrants.items()}


def test_moodle_gives_a_student_one_row_for_files_and_typed_text_together(read):
    found = read(
        {
            "Pat One_11_assignsubmission_file/bot.py": bot(1),
            "Pat One_11_assignsubmission_onlinetext/onlinetext.html": "Enjoy",
            "Pat One_11_assignfeedback_file/bot.py": bot(99),
            "Zoë Two_12_assignsubmission_file_/mine.zip": zipped({"mine\\bot.py": bot(2), "__MACOSX/mine/bot.py": "?"}),
            "Lee Three_13_assignsubmission_file_fighter.py": bot(3),
            "Lee Three_13_assignsubmission_file_report.pdf": "%PDF",
            "Max Four_14_assignsubmission_onlinetext/onlinetext.html": "I was ill",
            "Pat One_15_assignsubmission_file/bot.py": bot(5),
        }
    )
    assert played(found) == {
        "Lee Three": bot(3),
        "Max Four": "it has no bot.py and no bot file, only onlinetext.html",
        "Pat One (11)": bot(1),
        "Pat One (15)": bot(5),
        "Zoë Two": bot(2),
    }
    assert (found["Zoë Two"].students, found["Zoë Two"].file) == ((Student("Zoë Two", "12"),), "mine.zip/mine/bot.py")


def test_canvas_gives_a_student_one_row_and_the_files_their_own_names_back(read, tmp_path):
    packed = shutil.make_archive(tmp_path / "work", "gztar", hand_in(tmp_path, work=bot(3)) / "work")
    found = read(
        {
            "onepat_11_501_bot-2.py": bot(1),
            "onepat_11_502_aim-1.py": "",
            "onepat_11_503_level-1.txt": "",
            "twozoe_LATE_12_511_bot.py": bot(99),
            "twozoe_LATE_12_512_bot-1.py": bot(2),
            "threelee_13_521_work.tar-1.gz": (tmp_path / packed).read_bytes(),
            "fourmax_14_text.html": "I was ill",
            "fivekim_15_531_bot.py": "",
            "sixjo_16_541_bot.py.txt": bot(6),
            "sevenal_17_551_report.pdf": "%PDF",
            "eightbo_18_561_bot.ipynb": notebook(bot(8)),
        }
    )
    assert played(found) == {
        "onepat": bot(1),
        "twozoe": bot(2),
        "threelee": bot(3),
        "fourmax": "it has no bot.py and no bot file, only text.html",
        "fivekim": "bot.py is empty",
        "sixjo": bot(6),
        "sevenal": "it has no bot.py and no bot file, only report.pdf",
        "eightbo": notebook(bot(8)),
    }
    assert {"aim.py", "bot.py", "level-1.txt"} <= {file.name for file in found["onepat"].folder.iterdir()}
    assert set(found["twozoe"].notes) == {"Canvas marks it late", "the latest upload of bot.py counts"}


def test_blackboard_gives_the_latest_attempt_under_the_user_name(read):
    found = read(
        {
            "Lab_2_p_one_attempt_2027-01-09-23-00-00.txt": "Name: Pat One (p_one)\r\nAssignment: Lab_2",
            "Lab_2_p_one_attempt_2027-01-09-23-00-00_bot.py": bot(99),
            "Lab_2_p_one_attempt_2027-01-09-23-00-00_stale.py": "",
            "Lab_2_p_one_attempt_2027-01-10-08-00-00.txt": "Name: Pat One (p_one)\r\nAssignment: Lab_2",
            "Lab_2_p_one_attempt_2027-01-10-08-00-00_bot(1).py": bot(1),
            "Lab_2_ztwo_poging_2027-01-08-10-00-00_work.zip": zipped({"bot.py": bot(2)}),
            "Lab_2_mfour_attempt_2027-01-08-11-00-00.txt": "Comments: I was ill",
        }
    )
    assert played(found) == {"p_one": bot(1), "ztwo": bot(2), "mfour": "it has no bot.py and no bot file"}
    assert [file.name for file in found["p_one"].folder.iterdir()] == ["bot(1).py"]
    assert found["p_one"].notes == ("the latest of 2 attempts counts, from 2027-01-10",)


def test_gradescope_names_students_by_its_metadata_and_gives_each_of_a_group_a_row(read):
    def submitters(*people):
        return {":submitters": [{":name": name, ":sid": sid, ":email": None} for name, sid in people], ":score": 0}

    metadata = {
        "submission_71": submitters(("Pat One", "007")),
        "submission_72": submitters(("Zoë Two", "2"), ("Lee Three", "3")),
        "submission_73": submitters(("Max Four", "4")),
    }
    files = {f"submission_{number}/mybot/bot.py": bot(number) for number in (71, 72, 74)}
    found = read(files | {"submission_metadata.yml": yaml.safe_dump(metadata)}, name="assignment_9_export")
    assert played(found) == {
        "Pat One": bot(71),
        "Zoë Two & Lee Three": bot(72),
        "Max Four": "it has no bot.py and no bot file",
        "submission_74": bot(74),
    }
    rows = [(row["name"], row["id"]) for entrant in found.values() for row in entrant_rows(entrant)]
    assert rows == [("Max Four", "4"), ("Pat One", "007"), ("Zoë Two", "2"), ("Lee Three", "3"), ("submission_74", "")]


def test_damaged_metadata_stops_the_class_by_name(read):
    files = {"submission_1/bot.py": BOT, "submission_2/bot.py": BOT, "submission_metadata.yml": "submission_1: [{"}
    with pytest.raises(BadInput, match=r"submission_metadata\.yml is damaged"):
        read(files)


def test_github_classroom_names_students_by_their_accounts_and_passes_over_the_starter_that_they_share(read):
    starter = bot(0) + "    def unused(self):\n        return [1, 2, 3, 4]\n"
    files = {"lab-pat-one/bot.py": starter, "lab-pat-one/work/bot.py": bot(1), "lab-pat-one/.git/bot.py": "?"}
    files |= {"lab-zoe/bot.py": starter, "lab-zoe/fighter.py": bot(2), "lab-lee/bot.py": bot(3)}
    found = read(files, name="lab-submissions")
    assert played(found) == {"pat-one": bot(1), "zoe": bot(2), "lee": bot(3)}
    assert found["pat-one"].notes == ("doubtful: it also has bot.py",)


def test_a_starter_beside_the_submissions_is_no_student_and_never_plays_for_one(read, caplog):
    files = {"bot.py": bot(0), "pat.zip": zipped({"bot.py": bot(0), "mine.py": bot(1)}), "zoe/deep/er/bot.py": bot(2)}
    found = read(files | {"lee.zip": zipped({"bot.py": bot(0)}), "starter.zip": zipped({"bot.py": bot(0)})})
    assert played(found) == {"pat": bot(1), "zoe": bot(2), "lee": bot(0)}
    assert found["lee"].notes == ("it is the unchanged starter",) and found["pat"].notes == ()
    assert "bot.py, starter.zip" in caplog.text


def test_where_students_hand_in_loose_scripts_an_empty_or_broken_one_is_a_students(read, caplog):
    files = {"pat.py": bot(1), "zoe.ipynb": notebook(bot(2)), "lee.py": "", "max.py": "print('hi')", "kim.py": bot(5)}
    assert list(read(files | {"grade.py": "print('marks')", "task.pdf": ""})) == ["kim", "lee", "max", "pat", "zoe"]
    assert "grade.py, task.pdf" in caplog.text


def test_the_exports_of_two_sections_make_one_class(read):
    first = {f"{name}_1{number}_5{number}_bot.py": BOT for number, name in enumerate(("pat", "zoe"))}
    second = {f"monday/{name}_2{number}_assignsubmission_file/bot.py": BOT for number, name in enumerate(("Al", "Bo"))}
    assert list(read({"friday.zip": zipped(first), "late/bot.py": BOT} | second)) == ["Al", "Bo", "late", "pat", "zoe"]


def test_folders_of_sections_and_of_late_work_hold_students_and_are_none(read, caplog):
    files = {"section A/pat/bot.py": BOT, "section A/zoe.zip": zipped({"bot.py": BOT}), "late/lee.py": BOT}
    files |= {f"thursday/{name}/bot.py": BOT for name in "abcde"}
    found = read(files | {"solution/bot.py": BOT, "feedback/pat.txt": ""})
    assert list(found) == [*"abcde", "lee", "pat", "solution", "zoe"] and "feedback" in caplog.text


def test_canvas_with_anonymous_marking_gives_a_row_for_each_id(read):
    files = {"LATE_anon_aB3x9_501_bot.py": BOT, "LATE_anon_aB3x9_502_aim.py": "", "anon_Zz000_503_report.pdf": ""}
    assert list(read(files | {"LATE_14_504_bot.py": BOT, "15_text.html": ""})) == [
        "14",
        "15",
        "anon_Zz000",
        "anon_aB3x9",
    ]


def test_plain_names_with_two_numbers_in_them_are_not_one_canvas_student(read):
    files = {f"lab_3_100{number}_bot.py": bot(number) for number in range(3)}
    assert len(read(files | {"pat_4_2001_bot.py": BOT})) == 4


def test_plain_names_that_all_begin_alike_are_not_one_canvas_student(read):
    assert len(read({f"lab_2027_100{number}_{name}.py": BOT for number, name in enumerate(("pat", "zoe"))})) == 2


def test_a_second_download_takes_the_place_of_the_first_and_a_look_alike_is_named(read):
    files = {"pat.zip": zipped({"bot.py": bot(9)}), "pat (1).zip": zipped({"bot.py": bot(1)})}
    found = read(files | {"zoe/bot.py": bot(2), "zoe_v2/bot.py": bot(3)})
    assert played(found) == {"pat": bot(1), "zoe": bot(2), "zoe_v2": bot(3)}
    assert found["zoe_v2"].notes == ("doubtful: this may be zoe again",)


def test_a_student_who_is_there_by_the_site_and_by_hand_stops_the_class_with_both_places(read):
    files = {f"{name}_1{len(name)}_assignsubmission_file/bot.py": BOT for name in ("Pat", "Jo")}
    with pytest.raises(BadInput, match="Pat would be entered twice, by Pat in late and by Pat_13_assignsub"):
        read(files | {"late/Pat/bot.py": BOT})


def test_each_loose_jar_is_an_entrant_and_gets_the_name_that_the_command_has(read):
    found = read({"pat_11_51_bot-1.jar": "1", "zoe_12_52_Fighter-1.0.jar": "2", "lee.jar": "3"}, JAVA)
    assert [(name, one.command, one.file) for name, one in found.items()] == [
        ("lee", JAVA[""], "lee.jar"),
        ("pat", JAVA[""], "bot.jar"),
        ("zoe", JAVA[""], "Fighter-1.0.jar"),
    ]
    assert [*map(str, found["zoe"].renaming)] == ["Fighter-1.0.jar", "bot.jar"] and found["pat"].renaming is None


def test_without_a_command_a_jar_forfeits_and_the_argument_is_named_once(read, caplog):
    assert all("a command that starts it" in one.forfeit for one in read({"pat.jar": "1", "zoe/bot.jar": "2"}).values())
    assert caplog.text.count("`programs=`") == 1


def test_a_zip_and_the_folder_it_was_unpacked_to_are_one_student(read):
    found = read({"pat.zip": zipped({"bot.py": bot(1)}), "pat/bot.py": bot(1), "zoe/bot.py": bot(2)})
    assert played(found) == {"pat": bot(1), "zoe": bot(2)} and found["pat"].notes == ()


def test_two_different_things_under_one_name_are_both_named(read):
    found = read({"pat.zip": zipped({"bot.py": bot(1)}), "pat/bot.py": bot(3), "zoe/bot.py": bot(2)})
    assert found["pat"].forfeit == "it has several bots, and should have one: pat.zip/bot.py, pat/bot.py"


def test_a_bot_among_other_loose_bots_stops_with_the_cause_unless_it_is_the_starter(tmp_path):
    folder = hand_in(tmp_path, unclear={"bot.py": bot(1), "pat.py": bot(2), "zoe.py": bot(3)}) / "unclear"
    with pytest.raises(BadInput, match="may be one submission or a class"):
        entrants_of(tmp_path, folder)
    assert list(entrants_of(tmp_path, folder / "bot.py")) == ["unclear"]
    (folder / "bot.py").write_bytes(starter_bytes())
    assert list(entrants_of(tmp_path, folder)) == ["pat", "zoe"]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": BOT, "aim.py": "# ScriptedBot"},
        {"bot.py": BOT, "old/bot.py": bot(2), "v1/bot.py": bot(3), "bot_backup.py": bot(4)},
        {"bot.py": BOT, "maps.zip": zipped({"a.txt": ""}), "sounds.zip": zipped({"b.txt": ""})},
        {"bot.py": BOT, "scores_2027_01_01.csv": "", "times_2027_01_02.csv": ""},
        {"bot.py": starter_bytes(), "work/bot.py": BOT},
        {"src/bot.py": BOT, "data/gain.txt": "3"},
        {"mybot/bot.py": BOT},
    ],
)
def test_one_submission_is_told_from_a_class(tmp_path, files, packed):
    place = hand_in(tmp_path, pat=files) / "pat"
    if packed:
        (place := tmp_path / "pat.zip").write_bytes(zipped(files))
    assert played(entrants_of(tmp_path, place)) == {"pat": BOT}


def test_a_class_of_one_or_of_few_bots_is_still_a_class(tmp_path):
    folder = hand_in(tmp_path / "class", pat={"one/bot.py": bot(1), "two/bot.py": bot(2)}, zoe={"report.pdf": ""})
    assert list(entrants_of(tmp_path, folder)) == ["pat", "zoe"]
    assert list(entrants_of(tmp_path, hand_in(tmp_path / "small", pat=BOT))) == ["pat"]


NAMES = st.lists(st.text("abé_ -.'李", min_size=1, max_size=6).map("s{}x".format), min_size=2, max_size=5, unique=True)
LAYOUTS = st.sampled_from(
    [
        "{name}_{id}_assignsubmission_file/{file}",
        "{name}_{id}_assignsubmission_file_{file}",
        "{name}_{id}_9{upload}_{file}",
        "{name}_LATE_{id}_9{upload}_{file}",
        "Lab 1_{id}{name}_attempt_2027-01-09-23-00-00_{file}",
        "{id}{name}/{file}",
    ]
)


@given(NAMES, LAYOUTS, st.sampled_from(["bot.py", "my_2_3_bot.py", "bot (1).py"]))
def test_whatever_the_names_each_student_has_one_row_with_their_own_work(tmp_path_factory, names, layout, file):
    files = {}
    for number, name in enumerate(names):
        for upload, (own, content) in enumerate({file: bot(number), "notes.txt": ""}.items()):
            files[layout.format(name=name, id=number + 10, upload=upload, file=own)] = content
    folder = tmp_path_factory.mktemp("class")
    (folder / "class.zip").write_bytes(zipped(files))
    assert sorted(played(entrants_of(folder, folder / "class.zip")).values()) == [*map(bot, range(len(names)))]

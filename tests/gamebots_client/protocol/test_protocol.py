import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.errors import ProtocolError
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.codec import MAX_LINE_BYTES, LineBuffer, encode
from gamebots_client.protocol.commands import parse_command
from gamebots_client.protocol.messages import parse_message

SELF = (
    "SLF {Id SELF_DM-X.ObservedRemoteBot0} {BotId DM-X.ObservedRemoteBot0} {Vehicle False} {Location 1.00,-2.50,44.00} "
    "{Rotation 65278,16384,0} {Velocity 0.00,0.00,0.00} {Name my bot} {Team 255} {Health 100} {Weapon DM-X.AssaultRifle} "
    "{Shooting True} {UDamageTime 31.50} {PrimaryAmmo 100} {SecondaryAmmo 4}"
)


def test_a_message_is_read_by_name_and_type():
    me = parse_message(SELF)
    assert (me.location, me.rotation, me.name, me.health) == ((1, -2.5, 44), (65278, 16384, 0), "my bot", 100)
    assert (me.shooting, me.vehicle, me.udamage_time, me.alt_firing) == (True, False, 31.5, False)


def test_unknown_words_and_odd_values_are_passed_over():
    assert parse_message("FLG {Id x}").word == "FLG"
    shot = parse_message("PRJ {ImpactTime 1.#J} {Speed nan} {Location None} {Novel 3} {Type } {Velocity 1,2,3}")
    assert (shot.impact_time, shot.speed, shot.location, shot.type, shot.velocity) == (0, 0, (0, 0, 0), "", (1, 2, 3))


@pytest.mark.parametrize(
    ("text", "value"), [("True", True), ("false", False), ("Falso", False), ("Vero", True), ("1", True)]
)
def test_booleans_come_in_several_spellings(text, value):
    assert parse_message(f"NAV {{Visible {text}}}").visible is value


def test_a_players_name_cannot_override_what_came_before_it():
    assert parse_message("PLR {Id DM-X.P1} {Name a} {Id DM-X.P2} {Team 255}").id == "DM-X.P1"


def test_commands_are_written_as_the_reference_shows():
    move = commands.Move(first_location=(0, 300, 44), focus_location=(3000, 0, 82.004))
    assert encode([str(move), str(commands.Shoot(location=(1e-17, 0, 0), alt=False))]) == (
        b"MOVE {FirstLocation 0.00,300.00,44.00} {FocusLocation 3000.00,0.00,82.00}\r\n"
        b"SHOOT {Location 0.00,0.00,0.00} {Alt False}\r\n"
    )


@pytest.mark.parametrize(
    ("line", "raw"),
    [
        ("move {firstlocation 1,2,3} {FirstLocation 4,5,6}", {"FirstLocation": "1,2,3"}),
        ("INIT {Name } {Team 1}", {"Team": "1"}),
        ("INIT {Name a b {c} {Team 1}", {"Name": "a b {c"}),
        ("INIT {Flag} {Name x}", {}),
        ("CONF {Name a} {Name b}", {"Name": "b"}),
    ],
)
def test_commands_are_read_as_the_server_reads_them(line, raw):
    assert parse_command(line).raw == raw


@pytest.mark.parametrize("line", [" MOVE {FirstLocation 1,2,3}", "MOVE{FirstLocation 1,2,3}", "DMOVE", ""])
def test_the_server_ignores_these(line):
    assert parse_command(line) is None


def test_a_bare_line_feed_ends_no_line():
    assert LineBuffer().feed(b"READY\nINIT\r\nSTOP\r") == ["READY\nINIT", "STOP"]


def test_an_endless_line_is_refused():
    with pytest.raises(ProtocolError):
        LineBuffer().feed(b"x" * (MAX_LINE_BYTES + 1))


@given(st.lists(st.text(st.characters(min_codepoint=32, max_codepoint=255), max_size=20)), st.data())
def test_lines_survive_being_split_anywhere(lines, data):
    wire, buffer = encode(lines), LineBuffer()
    cuts = [0, *sorted(data.draw(st.lists(st.integers(0, len(wire))))), len(wire)]
    assert [line for start, end in pairwise(cuts) for line in buffer.feed(wire[start:end])] == lines


@given(st.text())
def test_no_name_can_become_a_command_or_an_attribute(name):
    (line,) = LineBuffer().feed(encode([str(commands.Init(name=name, team=3))]))
    assert parse_command(line).raw.keys() <= {"Name", "Team"}
    assert parse_command(line).team == 3


@given(st.sampled_from(sorted(messages.Message.by_word)), st.text("0123456789.,-e {}naifTrueNone"))
def test_any_value_of_any_attribute_can_be_read(word, value):
    fields = messages.Message.by_word[word].fields
    message = parse_message(word + "".join(f" {{{field.name} {value}}}" for field in fields.values()))
    assert [type(getattr(message, name)) for name in fields] == [type(field.default) for field in fields.values()]


@given(st.tuples(*[st.floats(-1e6, 1e6)] * 3))
def test_a_vector_comes_back_within_the_wires_precision(point):
    assert parse_command(str(commands.TurnTo(location=point))).location == pytest.approx(point, abs=0.00501)


def test_the_real_link_that_was_captured_is_read(shared):
    link = parse_message((shared / "captures" / "DM-Compressed-one-link.wire.txt").read_text().strip())
    assert (link.flags, link.needed_jump, link.only_translocator) == (256, (313.82, 308.41, 563.48), False)


def test_importing_the_codec_loads_neither_numba_nor_a_reactor():
    program = "import sys, gamebots_client.protocol.messages, gamebots_client.protocol.commands; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "twisted"} & set(loaded)

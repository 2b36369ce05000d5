"""The command `team` puts bots together, and refuses a team that could not play."""

import pytest

from neatbots import __version__
from neatbots.cli.team import team
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot, save_bot
from neatbots.runs.bot_lookup import find_bot


def made(file, *roles, **options):
    team(list(roles), file, **options)
    return find_bot(str(file))


def members(bot):
    return [(one.role, one.copies, one.player["type"]) for one in bot.members]


def test_each_role_gets_its_own_bot_and_the_file_says_where_each_came_from(tmp_path, capsys):
    source = tmp_path / "lr=3.json"
    save_bot(source, Bot("lr=3", {"type": "hunter"}, {"seed": 4}))
    bot = made(tmp_path / "mixed.json", f"lead={source}", "wing=random")
    assert (bot.mode, bot.player["type"]) == ("team", "hunter")
    assert members(bot) == [("lead", 1, "hunter"), ("wing", 1, "random")]
    roles = {"lead": {"bot": "lr=3", "seed": 4}, "wing": {"bot": "random"}}
    assert bot.origin == {"neatbots": __version__, "roles": roles}
    assert "mixed.json" in capsys.readouterr().out.partition("neatbots eval")[2].replace("\n", "")


def test_a_collector_and_a_protector_make_a_team_for_defend_and_gather_unless_told_otherwise(tmp_path):
    roles = "collector=hunter", "protector=random"
    bot = made(tmp_path / "a.json", *roles)
    assert (bot.mode, members(bot)) == ("gather", [("collector", 4, "hunter"), ("protector", 1, "random")])
    bot = made(tmp_path / "b.json", *roles, mode="team")
    assert (bot.mode, members(bot)) == ("team", [("collector", 1, "hunter"), ("protector", 1, "random")])


def test_a_role_that_is_taken_from_another_team_is_that_teams_member_of_the_role(tmp_path):
    made(tmp_path / "old.json", "lead=hunter", "wing=random")
    assert members(made(tmp_path / "new.json", f"wing={tmp_path / 'old.json'}")) == [("wing", 1, "random")]


def test_eight_roles_are_the_most_and_no_file_is_replaced(tmp_path):
    roles = [f"role{number}=hunter" for number in range(9)]
    with pytest.raises(BadInput, match="9 roles; the limit is 8"):
        made(tmp_path / "a.json", *roles)
    assert len(made(tmp_path / "a.json", *roles[:8]).members) == 8
    with pytest.raises(BadInput, match="exists"):
        made(tmp_path / "a.json", *roles[:2])


@pytest.mark.parametrize(
    ("roles", "words"),
    [
        (["hunter"], "give ROLE=BOT, .* not 'hunter'"),
        (["../up=hunter"], "a role is a word"),
        (["lead=hunter", "lead=random"], "given twice"),
        (["collector=hunter"], "are collector and protector"),
    ],
)
def test_roles_that_make_no_team_are_refused_and_nothing_is_written(tmp_path, roles, words):
    with pytest.raises(BadInput, match=words):
        made(tmp_path / "a.json", *roles)
    assert not list(tmp_path.iterdir())

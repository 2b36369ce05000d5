"""The command `fight`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

import neatbots
from gamebots_client.play.modes import TEAM_NAMES
from neatbots.cli import options, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between
from neatbots.cli.pages import show_page

if TYPE_CHECKING:
    from neatbots.api.fighting import FightMatch, SavedFiles

MOST_BOTS = 31


def fight(
    context: Context,
    bots: Annotated[
        list[str] | None,
        Argument(
            metavar="[BOT...]",
            help=f"The bots to play against. With none, you choose them on the page. {options.BOT_FORMS}",
        ),
    ] = None,
    map: options.BotsMap = None,
    count: Annotated[
        int,
        between(
            1,
            MOST_BOTS,
            "N",
            "How many copies of each bot play. With two teams, a single bot makes a team of 4 by default. "
            "With no BOT, it is the number of opponents.",
        ),
    ] = 1,
    seconds: Annotated[float, between(1, 3600, "S", "The length of a match, in real seconds.")] = 300.0,
    frags: Annotated[int, between(0, 10_000, "N", "The score that ends a match early. 0 means no limit.")] = 0,
    save: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Save the match as NAME.replay.json.gz for watch, and your own play as NAME.recording.json.gz for "
            "imitate.",
        ),
    ] = None,
    host: Annotated[
        str,
        Option(
            metavar="H",
            help="The network address to listen on. Use 0.0.0.0 to let people on other machines join, with a code "
            "that is printed.",
        ),
    ] = "127.0.0.1",
    port: options.PagePort = 8080,
    no_browser: options.NoBrowser = False,
    plugins: options.Plugins = None,
    difficulty: options.LiveDifficulty = None,
    limits: options.Limits = None,
    traces: options.Traces = None,
    blind: Annotated[
        bool,
        Option(
            "--blind",
            help="Play a blind test by the rules of the BotPrize contest: everybody has an alias, and people judge "
            "who is human.",
        ),
    ] = False,
    people: Annotated[
        int,
        between(1, MOST_BOTS, "N", "How many people a blind match waits for. Votes count only if two or more play."),
    ] = 1,
    votes: options.Votes = options.VOTES,
    mode: options.Mode = None,
    allies: Annotated[
        int | None,
        between(
            0,
            15,
            "N",
            "With two teams, how many copies of the first bot join your team.  [default: enough to make the teams "
            "even]",
        ),
    ] = None,
    friendly_fire: options.FriendlyFire = 0.0,
    role: Annotated[options.GatherRole, Option(help="In Defend and Gather, the role that you play.")] = "protector",
) -> None:
    """Play against bots yourself, in the browser.

    The command opens a first-person game in the simulator, which needs WebGL 2 and a mouse. It runs until Ctrl-C.

    With no BOT, the page opens with a lobby. There you choose the game, the level, the opponents and their difficulty.
    """
    on_match = partial(_show_match, votes.expanduser())
    page = neatbots.fight(**given(context), on_match=on_match, on_saved=_show_files)
    show_page(page, in_browser=not no_browser)


def _show_match(votes_file: Path, match: "FightMatch") -> None:
    headings = [match.map, "score", "deaths"]
    if any(player.gathered is not None for player in match.players):
        headings.append("gathered")
    if any(player.humanness for player in match.players):
        headings += ["who", "is", "called human", "judged right"]
    rows = []
    for player in match.players:
        row = [player.name, str(player.score), str(player.deaths)]
        if player.gathered is not None:
            row.append(str(player.gathered))
        if player.humanness and player.accuracy:
            row += [player.humanness.name, player.humanness.kind, player.humanness.shown(), player.accuracy.shown()]
        rows.append(row)
    with terminal.if_open():
        terminal.table(headings, rows)
        if match.ending:
            terminal.say(f"It ended: {match.ending}.")
        if match.team_scores:
            scores = [f"{name} {score}" for name, score in zip(TEAM_NAMES, match.team_scores)]
            terminal.say(", ".join(scores).capitalize())
        for sentence in match.notes:
            terminal.say(sentence)
        if match.saved_votes:
            terminal.say(f"To add up all the votes: {terminal.command_line('votes', votes_file)}")
        if match.difficulty is not None:
            terminal.say(f"The difficulty ended at {match.difficulty:.2f}.")


def _show_files(saved: "SavedFiles") -> None:
    with terminal.if_open():
        terminal.say(f"Wrote {', '.join(map(str, saved.replays + saved.recordings))}. Next:")
        if saved.replays:
            terminal.say(f"  {terminal.command_line('watch', saved.replays[-1])}")
        if saved.recordings:
            first = saved.recordings[0]
            terminal.say(f"  {terminal.command_line('imitate', first, '--out', first.with_name('me.json'))}")

"""A blind match and a round of clips in headless Chromium, with all their traffic read for leaks."""

import json
import math
import re
import signal
import subprocess

import numpy as np
import pytest
from twisted.internet.task import Clock

from gamebots_client.level.catalogue import LINK_GUN
from gamebots_sim.maps.loading import load_level
from neatbots.pages.fight.disguise import ALIASES
from neatbots.pages.fight.match import FightSettings, LocalGame
from neatbots.pages.fight.saving import MatchSaver
from neatbots.recordings.people.votes import read_votes
from neatbots.runs.bot_lookup import find_bot
from tests.neatbots.pages.fight.test_command import play_out
from tests.support.browser import Pilot, page_at, pages_at
from tests.support.configs import load_config
from tests.support.fighting import HOSTILE, a_game, in_reactor
from tests.support.rig import PROGRAM, neatbots

pytestmark = pytest.mark.slow
SMALL = 480, 300
SECRETS = re.compile(r"hunter|random|\bAnn\b|img|person|GBx|Remote|native|human|\bbot\b", re.IGNORECASE)


def tapped(page):
    """Returns a list that gets every message of the page's socket, and every body that it fetches."""
    heard = []
    page.on("websocket", lambda socket: socket.on("framereceived", heard.append))
    page.on("response", lambda response: "json" in response.url and heard.append(response.text()))
    page.reload()
    return heard


def test_a_blind_match_is_played_to_its_results_and_its_traffic_gives_nobody_away(tmp_path):
    bots = [find_bot("random").seat()] * 2
    with (
        a_game(bots=bots, frags=20, votes=tmp_path / "votes.json", people=2) as game,
        pages_at(game.address, 2, *SMALL) as (one, other),
    ):
        heard, ann, bob = tapped(one), Pilot(one), Pilot(other)
        ann.sees("#rules", "judging gun")
        one.click("#play")
        ann.sees("#hint", "Give a name")
        ann.join("Ann", "#waiting")
        ann.sees("#waiting", "Waiting for 1 more")
        bob.join(HOSTILE)
        ann.sees("#standing", "of 4")
        members = game.local_game.host.members
        names = [who.identity.name for who in game.local_game._participants]
        me, friend = (members[names.index(name)] for name in ("Ann", HOSTILE))
        bot = next(member for member in members.values() if not member.controls)
        for member in members.values():
            in_reactor(lambda member=member: game.local_game.host.set_rules(member, invulnerable=True))
        one.keyboard.press("5")
        ann.sees("#weapon", "judging gun")
        assert me.pawn.arms.weapon == LINK_GUN

        def judge(target, button):
            """Everybody is held in place, and the others out of the line of fire."""

            def hold():
                for member in members.values():
                    place = {me: (-1000, 0), target: (-850, 0)}.get(member, (1000, 300 * member.slot - 600))
                    member.pawn.location, member.pawn.velocity = (*place, 44), (0, 0, 0)

            game.local_game.tick_listeners.append(hold)
            ann.face(me.pawn, 0)
            ann.sees("#aimed", target.name)
            with ann.firing(button):
                ann.wait(lambda: target.pawn.deaths)
            game.local_game.tick_listeners.remove(hold)

        judge(bot, "left")
        ann.sees("#verdicts", f"{bot.name} is a bot")
        assert [vote.said for vote in read_votes(tmp_path / "votes.json")] == ["bot"]
        judge(friend, "right")
        ann.sees("#verdict", "You win")
        bob.sees("#final", f"{me.name}human Ann20no votes100% (34% to 100%) of 2")
        ann.sees("#final", f"{friend.name}human {HOSTILE}0100% (21% to 100%) of 1")
        assert one.locator("img").count() == 0 and (one.errors, one.abroad, other.errors) == ([], [], [])

    told = [json.loads(text) for text in heard]
    end = next(place for place, message in enumerate(told) if message.get("phase") == "over")
    frames = [message for message in told[:end] if message.get("type") == "frame"]
    outcomes = [own.pop("verdicts") for message in frames if (own := message["own"])]
    assert outcomes[0] == [] and outcomes[-1] == [[bot.slot, "bot", True]]
    assert len(frames) > 50 and any("triangles" in message for message in told[:end])
    for message in told[:end]:
        plain = {key: value for key, value in message.items() if key not in ("token", "triangles", "light")}
        assert not SECRETS.search(json.dumps(plain))
    playing = [message["frame"] for message in frames if message["frame"]["time"] > 0]
    assert {tuple(frame["names"]) for frame in playing} == {tuple(member.name for member in members.values())}
    assert set(playing[0]["names"]) <= set(ALIASES)
    poses = np.array([frame["poses"] for frame in playing])
    # The level has two starts, so not all spawn at once. When each does, all but its footing is like the others'.
    spawns = (poses[..., 5].astype(int) & 1).argmax(axis=0)
    assert len({tuple(poses[frame, slot, 5:].astype(int) & ~8) for slot, frame in enumerate(spawns)}) == 1
    assert (poses[..., 7] == -1).all()
    calm = np.abs(np.diff(poses[..., :3], axis=0)).max(axis=2) < 50
    turns = (
        np.abs(np.angle(np.exp(1j * np.diff(poses[..., 3], axis=0))))
        / np.diff([one["time"] for one in playing])[:, None]
    )
    assert turns[calm & (np.diff(poses[..., 5], axis=0) == 0)].max() < math.radians(335)


def test_a_round_of_clips_is_voted_on_to_its_results_and_no_clip_says_whose_it_is(tmp_path):
    assert "neatbots fight" in neatbots("judge", cwd=tmp_path, expect=2).stderr
    clock, saver = Clock(), MatchSaver(tmp_path / "me", load_config(preset="imitation").layout())
    settings = FightSettings(load_level("DM-Cloister"), (find_bot("random").seat(),), 90)
    (local_game := LocalGame(clock, settings, saver, lambda host: None, pytest.fail)).clock.start()
    play_out(local_game, clock)
    saver.save()
    words = "judge", "hunter", "--people", ".", "--clips", "12", "--seconds", "3", "--port", "0", "--no-browser"
    with subprocess.Popen([*PROGRAM, *words], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            with page_at(re.search(r"http\S+", process.stdout.readline())[0], 640, 400) as page:
                heard, judge = tapped(page), Pilot(page)
                page.click("#start")
                judge.sees("#hint", "Give a name")
                page.fill("#name", HOSTILE)
                page.click("#start")
                for number in range(12):
                    if number == 5:
                        page.evaluate("sessionStorage.clear()")
                        page.reload()
                        judge.sees("#start", "Go on")
                        assert page.input_value("#name") == HOSTILE
                        page.click("#start")
                    judge.sees("#which", f"Clip {number + 1} of 12")
                    page.click("#say-bot" if number % 2 else "#say-human")
                    judge.wait(lambda: (tmp_path / "votes.json").exists())
                    judge.wait(lambda number=number: len(read_votes(tmp_path / "votes.json")) == number + 1)
                cast = read_votes(tmp_path / "votes.json")
                judge.sees("#verdict", f"{sum(vote.is_right for vote in cast)} of 12 right")
                page.wait_for_timeout(1000)
                page.reload()
                judge.sees("#judges", HOSTILE)
                assert page.locator("img").count() == 0 and (page.errors, page.abroad) == ([], [])
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0 and "of 12 right" in process.stdout.read()
        finally:
            process.kill()
    assert {(vote.player, vote.player_is) for vote in cast} <= {("Ann", "human"), ("hunter", "bot")}
    assert {(vote.judge, vote.kept_apart) for vote in cast} == {(HOSTILE, None)}
    clips = [message for message in map(json.loads, heard) if message.get("type") == "clip"][-12:]
    assert not SECRETS.search(json.dumps(clips))

    def outline(clip):
        """All that a clip says besides the play itself."""
        poses = np.array([frame["poses"] for frame in clip["frames"]])
        rest = [{key: frame[key] for key in frame.keys() - {"poses", "effects"}} for frame in clip["frames"]]
        rounded = (poses[..., :3] % 1 == 0).all() and np.allclose(poses[..., 3:5], poses[..., 3:5].round(2))
        return json.dumps([rest, poses.shape, poses[0, :, 7:].tolist(), bool(rounded)], sort_keys=True)

    assert len(set(map(outline, clips))) == 1

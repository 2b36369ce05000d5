"""Records a player on a server, through the observer port."""

from collections.abc import Callable
from contextlib import ExitStack

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import vec
from gamebots_client.net import reactor_thread
from gamebots_client.net.onlooker import Onlooker
from gamebots_client.world.navgraph import NavGraph, nearest_point
from neatbots.arenas.server import reach
from neatbots.imitation.lessons import Recording
from neatbots.imitation.scribe import Scribe


def observe(server: str, recording: Recording, matches: int, seconds: float, on_match: Callable[[], None]) -> None:
    """Each stretch of `seconds` counts as a match. However this ends, `recording` has all that was seen."""
    Scribe(recording.layout, NavGraph.empty(), 0)  # compiles now, since the game would not wait
    with ExitStack() as cleanup:
        onlooker = Onlooker(reactor_thread.get_reactor(), reach(server, [], cleanup))
        cleanup.callback(lambda: reactor_thread.run(onlooker.close()))
        reactor_thread.run(take_lessons(onlooker, recording, matches, seconds, on_match))


async def take_lessons(
    onlooker: Onlooker, recording: Recording, matches: int, seconds: float, on_match: Callable[[], None]
) -> None:
    await onlooker.connect(recording.teacher)
    scribe, nav = Scribe(recording.layout, onlooker.graph, 0), onlooker.graph.arrays

    def note(percepts: Array) -> None:
        percepts["nav_point"] = nearest_point(nav, vec(percepts["location"][0]), 0)
        scribe.note(percepts)

    for _ in range(matches):
        try:
            await onlooker.watch(seconds, scribe.needs.rays, note)
        finally:
            if len((lesson := scribe.take_lesson()).idle):
                recording.matches.append(lesson)
        on_match()

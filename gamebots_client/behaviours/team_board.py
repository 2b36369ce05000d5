"""The team board: what a bot has learnt of its teammates and of the flags, by sight and from its teammates' reports.

A report is a call whose signals have fixed meanings. It usually gives the caller's own place. A bot that sees a flag
away from its base gives the flag's place in every other report instead. The scripted teams and the `report` motor send
the same reports, so they can play side by side.
"""

from enum import IntEnum

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import Vec, is_within, offset, put, vec
from gamebots_client.level.navgraph import Nav, nearest_point
from gamebots_client.play.calls import LEVELS
from gamebots_client.play.flags import FlagState, enemy_flag, own_flag
from gamebots_client.play.percepts import MAX_SEEN

# The signals of a report: whether the caller carries the flag, the enemies that it sees, its duty, and the topic.
CARRYING, ENEMIES, DUTY, TOPIC = range(4)
# The topic says whose place the report gives. Any other value, such as that of a plain call, means the caller's own.
OWN_FLAG_TOPIC, ENEMY_FLAG_TOPIC = -1.0, -8 / LEVELS
MANY_ENEMIES = 3.0  # This many enemies in view are reported as 1.
MATE_LIFE = 2.0  # A teammate stays on the board for this many seconds after it was last seen or heard.
SEARCH_RANGE = 250.0  # A flag is in plain sight within this many UU, so one that is not seen there is elsewhere.


class Duty(IntEnum):
    """What a bot says that it is doing. It is sent as this many ninths."""

    OTHER = 0
    ATTACK = 1
    DEFEND = 2
    ESCORT = 3
    RECOVER = 4


MATE = record(id=INT, known_at=REAL, location=VECTOR, point=INT, carrying=BOOL, enemies=REAL, duty=INT)
# Where a flag is believed to be. `is_sure` says that it has been seen or reported there in its present state.
FLAG_TRACK = record(state=INT, is_sure=BOOL, is_lost=BOOL, known_at=REAL, location=VECTOR, point=INT)
TEAM_BOARD = record(
    read_at=REAL,  # The time of the previous tick. Calls from then on are new.
    reported_flag=BOOL,  # Whether the bot's last report gave a flag's place.
    mate_count=INT,
    mates=(MATE, MAX_SEEN),
    own_flag=FLAG_TRACK,
    enemy_flag=FLAG_TRACK,
)


@inner
def update_board(nav: Nav, board: Record, percept: Record) -> None:
    """Bring a TEAM_BOARD up to date with a fresh percept, which must have flags. Call it once a tick."""
    _forget_mates(board, percept.time)
    _follow_state(board.own_flag, own_flag(percept), percept.time)
    _follow_state(board.enemy_flag, enemy_flag(percept), percept.time)
    for call in percept.calls[: percept.call_count]:
        if call.time >= board.read_at:
            _hear(nav, board, percept, call)
    for seen in percept.teammates[: percept.teammate_count]:
        mate = _entry_of(board, seen.id, percept.time)
        _move(nav, mate, vec(seen.location))
    _look(nav, board.own_flag, own_flag(percept), percept)
    _look(nav, board.enemy_flag, enemy_flag(percept), percept)
    board.read_at = percept.time


@inner
def _forget_mates(board: Record, now: float) -> None:
    kept = 0
    for number in range(board.mate_count):
        if now - board.mates[number].known_at <= MATE_LIFE:
            board.mates[kept] = board.mates[number]
            kept += 1
    board.mate_count = kept


@inner
def _entry_of(board: Record, player_id: int, now: float) -> Record:
    """Return a teammate's entry, making one if need be, and note that it is known now."""
    number = 0
    while number < board.mate_count and board.mates[number].id != player_id:
        number += 1
    mate = board.mates[min(number, MAX_SEEN - 1)]
    if number == board.mate_count:
        board.mate_count = min(number + 1, MAX_SEEN)
        mate.id, mate.carrying, mate.enemies, mate.duty = player_id, False, 0.0, Duty.OTHER.value
    mate.known_at = now
    return mate


@inner
def _move(nav: Nav, entry: Record, place: Vec) -> None:
    put(entry.location, place)
    entry.point = nearest_point(nav, place, entry.point)


@inner
def _follow_state(track: Record, flag: Record, now: float) -> None:
    """Note a change of a flag's state. A flag that has left its base, or its carrier, is still near where it was."""
    if track.state != flag.state:
        track.is_sure = track.is_lost = False
    if flag.state == FlagState.HOME or track.state == FlagState.ABSENT:
        put(track.location, vec(flag.base_location))
        track.point, track.known_at, track.is_sure = flag.base_point, now, flag.state == FlagState.HOME
    elif track.state == FlagState.DROPPED and flag.state == FlagState.HELD:
        track.known_at = now
    track.state = flag.state


@inner
def _hear(nav: Nav, board: Record, percept: Record, call: Record) -> None:
    topic, place = call.signals[TOPIC], vec(call.location)
    if topic == OWN_FLAG_TOPIC:
        _place_flag(nav, board.own_flag, place, percept.time)
    elif topic == ENEMY_FLAG_TOPIC:
        _place_flag(nav, board.enemy_flag, place, percept.time)
    else:
        mate = _entry_of(board, call.id, percept.time)
        _move(nav, mate, place)
        mate.carrying, mate.enemies = call.signals[CARRYING] > 0, call.signals[ENEMIES]
        mate.duty = round(call.signals[DUTY] * LEVELS)
        if mate.carrying and board.enemy_flag.state == FlagState.HELD:
            _place_flag(nav, board.enemy_flag, place, percept.time)


@inner
def _place_flag(nav: Nav, track: Record, place: Vec, now: float) -> None:
    if track.state != FlagState.HOME:
        _move(nav, track, place)
        track.known_at, track.is_sure, track.is_lost = now, True, False


@inner
def _look(nav: Nav, track: Record, flag: Record, percept: Record) -> None:
    if flag.visible:
        _place_flag(nav, track, vec(flag.location), percept.time)
    elif flag.state != FlagState.HOME and is_within(offset(percept.location, track.location), SEARCH_RANGE):
        track.is_lost = not track.is_sure or percept.nav_point == track.point


@inner
def write_report(board: Record, percept: Record, duty: int, place: Array, signals: Array) -> None:
    """Write the place and the signals of this tick's report. The percept must have flags."""
    ours, theirs = own_flag(percept), enemy_flag(percept)
    signals[CARRYING] = theirs.held_by_me
    signals[ENEMIES] = min(percept.player_count / MANY_ENEMIES, 1.0)
    signals[DUTY] = duty / LEVELS
    signals[TOPIC] = 0.0
    put(place, vec(percept.location))
    if not board.reported_flag and ours.visible and ours.state != FlagState.HOME:
        signals[TOPIC] = OWN_FLAG_TOPIC
        put(place, vec(ours.location))
    elif not board.reported_flag and theirs.visible and theirs.state == FlagState.DROPPED:
        signals[TOPIC] = ENEMY_FLAG_TOPIC
        put(place, vec(theirs.location))
    board.reported_flag = signals[TOPIC] != 0

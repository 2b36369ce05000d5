"""What the sensors for capture the flag share: each bot's team board, and the places of its flag goals."""

from functools import partial

import numpy as np

from gamebots_client.behaviours.flag_goals import find_flag_goal
from gamebots_client.behaviours.goals import FIRST_FLAG_GOAL, FLAG_GOAL_COUNT
from gamebots_client.behaviours.team_board import TEAM_BOARD, update_board
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import INT, VECTOR, Array, record
from gamebots_client.kernels.vectors import ZERO, put
from gamebots_client.level.navgraph import NO_POINT, Nav
from gamebots_client.play.flags import has_flags
from sensors.bank import SensorBank

FLAG_GOAL = record(point=INT, place=VECTOR)
SHARED_NAME = "team_board"


def flag_memories(bank: SensorBank) -> tuple[Array, Array]:
    """Return each row's TEAM_BOARD, and a FLAG_GOAL for each row and flag goal. The bank keeps both up to date."""
    if SHARED_NAME not in bank.shared:
        bank.shared[SHARED_NAME] = bank.memory(TEAM_BOARD), bank.memory(FLAG_GOAL, FLAG_GOAL_COUNT)
        bank.prepare_with(partial(_update, bank.nav, *bank.shared[SHARED_NAME]))
    boards, flag_goals = bank.shared[SHARED_NAME]
    return boards, flag_goals


def no_flag_goals() -> Array:
    """Return an empty table of flag goals, for a kernel that is given one and will not read it."""
    return np.zeros((0, FLAG_GOAL_COUNT), FLAG_GOAL)


@kernel
def _update(nav: Nav, boards: Array, flag_goals: Array, percepts: Array, rows: Array) -> None:
    for row in rows:
        percept = percepts[row]
        if has_flags(percept):
            update_board(nav, boards[row], percept)
        for number in range(FLAG_GOAL_COUNT):
            point, place = NO_POINT, ZERO
            if has_flags(percept):
                point, place = find_flag_goal(nav, boards[row], percept, FIRST_FLAG_GOAL + number)
            flag_goals[row, number].point = point
            put(flag_goals[row, number].place, place)

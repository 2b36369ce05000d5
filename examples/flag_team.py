"""A hand-written team for capture the flag, with one defender and three attackers.

Run this file to play it against the team that only rushes. `neatbots watch raiders --plugin flag_team.py --mode ctf`
shows a match.
"""

import neatbots
from gamebots_client import FlagState, ScriptedBot, WeaponName

GUNS: list[WeaponName] = ["minigun", "flak_cannon", "link_gun", "shock_rifle"]


class Raiders(ScriptedBot, name="raiders", roles={"defender": 1, "attacker": 3}):
    """Every player fetches a gun, and shoots as it runs. Where it runs depends on its role."""

    def think(self) -> None:
        """Choose where to go, and then whom to shoot."""
        ours, theirs = self.own_flag(), self.enemy_flag()
        guns = [gun for gun in GUNS if self.has(gun)]
        if ours.state == FlagState.DROPPED and ours.located:
            self.go_to(ours)
        elif self.has_flag():
            self.go_to(self.own_base())
        elif not guns and self.items(*GUNS):
            self.go_to(self.items(*GUNS)[0])
        elif self.role == "defender" and ours.state == FlagState.HOME:
            self.guard()
        elif ours.state != FlagState.HOME and (self.role == "defender" or theirs.state == FlagState.HELD):
            self.go_to(ours if ours.visible else self.enemy_base())
        elif theirs.state == FlagState.HELD:
            self.go_to(self.own_base())  # A teammate has the flag, and is going the same way.
        else:
            self.go_to(theirs)
        if guns:
            self.use(guns[0])
        if self.enemy is not None:
            self.shoot_at(self.enemy)

    def guard(self) -> None:
        """Stay at the base, and look around."""
        if self.distance_to(self.own_base()) > 300:
            self.go_to(self.own_base())
        else:
            self.turn("right")


if __name__ == "__main__":
    result = neatbots.evaluate(Raiders, "ctf-rush", mode="ctf", matches=4, seconds=120, teamwork=False)
    print(f"The teams' mean captures are {result['team_scores']}, and the win rate is {result.win_rate.show()}.")

import numpy as np

from gamebots_client.level.catalogue import FLAK_CANNON
from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_sim.host.host import Control
from gamebots_sim.host.scorecard import Scorecard
from gamebots_sim.state.effects import EFFECT, EffectKind
from gamebots_sim.weapons.tables import DamageType
from tests.support.rig import Range


def test_a_shot_is_one_hit_however_many_chunks_land_and_harm_to_ones_own_side_is_none():
    host = Range(mode="team").host
    me, mate, foe = (host.join(Seat(EXTERNAL, team=team), Control.PERSON) for team in (0, 0, 1))
    shot = (EffectKind.SHOT, 0, FLAK_CANNON, 0)
    chunks = [(EffectKind.HIT, victim.slot, DamageType.FlakChunk, 13) for victim in (foe, foe, foe, mate, me)]
    happened = [shot, *chunks[:3], shot, *chunks[3:], shot, (EffectKind.KILL, foe.slot, DamageType.FlakShell, 0)]
    effects = np.zeros(len(happened), EFFECT)
    effects["kind"], effects["other"], effects["what"], effects["amount"] = zip(*happened)
    scorecard = Scorecard(host)
    scorecard.note_effects(effects)
    assert scorecard.card_of(me).as_data() == [{"weapon": FLAK_CANNON, "shots": 3, "hits": 1, "kills": 1, "damage": 39}]
    assert scorecard.card_of(foe).as_data() == []

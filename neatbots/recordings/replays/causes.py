"""What a kill list calls each cause of death."""

from gamebots_sim.weapons.tables import DamageType

# A damage type goes by the first of these with which its name begins.
_BY_START = {
    "ShieldImpact": "shield gun",
    "AssaultGrenade": "grenade",
    "Assault": "assault rifle",
    "Bio": "bio rifle",
    "ShockCombo": "shock combo",
    "Shock": "shock rifle",
    "Link": "link gun",
    "Minigun": "minigun",
    "Flak": "flak cannon",
    "Rocket": "rocket",
    "SniperHeadShot": "lightning headshot",
    "Sniper": "lightning gun",
    "ClassicHeadshot": "sniper headshot",
    "Classic": "sniper rifle",
    "Redeemer": "redeemer",
    "FellLava": "lava",
    "Fell": "fall",
    "Crushed": "stomp",
    "Verdict": "verdict",
}
CAUSES = [next((cause for start, cause in _BY_START.items() if kind.name.startswith(start)), "") for kind in DamageType]

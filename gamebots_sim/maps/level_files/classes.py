"""What we know of the game's classes: each one's parent, and those of its defaults that matter to a level.

The game's script files have these too, but behind compiled code that we do not read. A class that is not here is
traced to one that is, through the parents that its script file names.
"""

from typing import Any

from gamebots_sim.state import rules

STATIC_MESH = 8  # A value of `DrawType`.
_SOLID = {"bCollideActors": True, "bBlockActors": True}
_NAV_SIZE = {"CollisionRadius": 40, "CollisionHeight": 43}

# Each class's parent, and the defaults in which it differs from that parent.
_CLASSES: dict[str, tuple[str, dict[str, Any]]] = {
    "Actor": (
        "",
        {
            "DrawScale": 1.0,
            "DrawScale3D": (1.0, 1.0, 1.0),
            "bBlockZeroExtentTraces": True,
            "bBlockNonZeroExtentTraces": True,
        },
    ),
    "StaticMeshActor": ("Actor", _SOLID | {"bWorldGeometry": True, "DrawType": STATIC_MESH}),
    "TerrainInfo": ("Actor", {}),
    "Mover": (
        "Actor",
        _SOLID | {"MoveTime": 1, "StayOpenTime": 4, "NumKeys": 2, "MoverGlideType": 1, "InitialState": "BumpOpenTimed"},
    ),
    "ClientMover": ("Mover", {}),
    "Trigger": ("Actor", {"CollisionRadius": 40, "CollisionHeight": 40}),
    "Brush": ("Actor", {}),
    "Volume": ("Brush", {"bCollideActors": True}),
    "BlockingVolume": ("Volume", {"bBlockActors": True, "bWorldGeometry": True, "bBlockZeroExtentTraces": False}),
    "HitScanBlockingVolume": ("BlockingVolume", {"bWorldGeometry": False, "bBlockZeroExtentTraces": True}),
    "PhysicsVolume": ("Volume", {"Gravity": (0.0, 0.0, -rules.GRAVITY)}),
    "DefaultPhysicsVolume": ("PhysicsVolume", {}),
    "LadderVolume": ("PhysicsVolume", {}),
    "WaterVolume": ("PhysicsVolume", {"bWaterVolume": True}),
    "LavaVolume": ("PhysicsVolume", {"bPainCausing": True, "DamagePerSec": 40}),
    "xFallingVolume": ("PhysicsVolume", {"bPainCausing": True, "DamagePerSec": 100}),
    "ZoneInfo": ("Actor", {"KillZ": rules.KILL_Z}),
    "LevelInfo": ("ZoneInfo", {}),
    "SkyZoneInfo": ("ZoneInfo", {}),
    "RockingSkyZoneInfo": ("SkyZoneInfo", {}),
    "NavigationPoint": ("Actor", _NAV_SIZE),
    "PlayerStart": ("NavigationPoint", {"bEnabled": True}),
    "Teleporter": ("NavigationPoint", {"bEnabled": True}),
    "UTJumpPad": ("JumpPad", {}),
    "JumpSpot": ("JumpDest", {}),
    "Pickup": ("Actor", {}),
    "xPickUpBase": ("Actor", {}),
    "xWeaponBase": ("xPickUpBase", {"SpawnHeight": 50}),
    "NewWeaponBase": ("xWeaponBase", {}),
    "WildcardBase": ("xPickUpBase", {"SpawnHeight": 50}),
    "HealthCharger": ("xPickUpBase", {"SpawnHeight": 45}),
    "NewHealthCharger": ("HealthCharger", {}),
    "ShieldCharger": ("xPickUpBase", {"SpawnHeight": 45}),
    "SuperHealthCharger": ("xPickUpBase", {"SpawnHeight": 60}),
    "SuperShieldCharger": ("xPickUpBase", {"SpawnHeight": 60}),
    "UDamageCharger": ("xPickUpBase", {"SpawnHeight": 60}),
}
_NAV_POINTS = """
    PathNode FlyingPathNode RoadPathNode HoverPathNode InventorySpot JumpDest JumpPad LiftCenter LiftExit Door Ladder
    AutoLadder AIMarker AssaultPath xRedFlagBase xBlueFlagBase
"""
# Classes that have no bearing on play.
_DECORATIONS = """
    Light Sunlight Spotlight TriggerLight Emitter xEmitter NetworkEmitter Projector DynamicProjector AmbientSound Camera
    AntiPortalActor InterpolationPoint LookTarget SceneManager CameraTextureClient FluidSurfaceInfo Note SpectatorCam
    FluidSurfaceOscillator xWeatherEffect xProcMesh UnrealScriptedSequence ScriptedSequence AttractCamera
"""
_CLASSES |= {name: ("NavigationPoint", {}) for name in _NAV_POINTS.split()}
_CLASSES |= {name: ("Actor", {}) for name in _DECORATIONS.split()}
_BY_LOWER_CASE = {name.lower(): facts for name, facts in _CLASSES.items()}


def is_known(class_name: str) -> bool:
    """Return whether a class is in the table."""
    return class_name.lower() in _BY_LOWER_CASE


def ancestry(class_name: str) -> list[str]:
    """Return a known class and its ancestors, in lower case, with `actor` last."""
    names = []
    while class_name:
        names.append(class_name.lower())
        class_name = _BY_LOWER_CASE[names[-1]][0]
    return names


def defaults_of(class_name: str) -> dict[str, Any]:
    """Return a known class's defaults, with those that it inherits."""
    defaults: dict[str, Any] = {}
    for name in reversed(ancestry(class_name)):
        defaults |= _BY_LOWER_CASE[name][1]
    return defaults

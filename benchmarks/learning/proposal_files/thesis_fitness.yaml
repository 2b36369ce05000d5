# The thesis's fitness.
fitness: {hits: 1, frags: 10, times_hurt: -0.5, deaths: -4, ammo_pickups: 2, health_pickups: 2, armor_pickups: 2, weapon_pickups: 2}

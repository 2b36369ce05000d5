version: 1
name: CTF-Outpost
about: For capture the flag. Small, for up to four a side. Two keeps across a yard, with a gate and a side walk each.
symmetric: true

flags: {red: [-2450, 250, 96]}

rooms:
  keep:      {x: [-2700, -1500], y: [-700, 700], z: [0, 520]}
  gate:      {x: [-1500, -900], y: [-480, -160], z: [0, 280]}
  yard:      {x: [-900, 900], y: [-800, 800], z: [0, 760]}
  side_door: {x: [-2000, -1700], y: [700, 1100], z: [0, 280]}
  side_walk: {x: [-2000, 300], y: [1100, 1420], z: [0, 460]}
  side_exit: {x: [0, 300], y: [800, 1100], z: [160, 440]}
  armory:    {x: [-2700, -1900], y: [-1400, -900], z: [0, 320]}
  armory_in: {x: [-2440, -2160], y: [-900, -700], z: [0, 260]}

blocks:
  dais:      {x: [-2700, -2250], y: [-50, 700], z: [0, 96]}
  screen:    {x: [-1880, -1820], y: [-380, 60], z: [0, 520]}
  high_walk: {x: [-700, 300], y: [1100, 1420], z: [0, 160]}
  balcony:   {x: [-200, 400], y: [540, 800], z: [0, 160]}
  tower:     {x: [-420, -260], y: [-260, -100], z: [0, 760]}

ramps:
  dais:      {x: [-2250, -2000], y: [100, 400], z: [0, 96], rises: -x}
  dais_side: {x: [-2620, -2330], y: [-300, -50], z: [0, 96], rises: +y}
  side_walk: {x: [-1200, -700], y: [1100, 1420], z: [0, 160], rises: +x}
  balcony:   {x: [-620, -200], y: [540, 800], z: [0, 160], rises: +x}

starts:
  - [-2560, -1260, 0, 45]
  - [-2040, -1260, 0, 135]
  - [-2560, -1030, 0, 0]
  - [-2040, -1030, 0, 135]
  - [-1650, -580, 0, 90]
  - [-1620, 560, 0, -120]

items:
  minigun: [[-2300, -1150, 0]]
  shock_rifle: [[-1660, 200, 0]]
  flak_cannon: [[-1450, 1260, 0]]
  link_gun: [[-1200, -320, 0]]
  rocket_launcher: [[150, 1260, 160]]
  minigun_ammo: [[-2100, -520, 0]]
  shock_ammo: [[-740, 300, 0]]
  flak_ammo: [[-1850, 1260, 0]]
  rocket_ammo: [[-200, 1260, 160]]
  health: [[-2560, -540, 0], [-740, -660, 0], [-500, 1260, 160]]
  shield: [[0, 0, 0]]

"""The page of weapons and pickups has the game's published numbers."""

import pytest

from docgen import weapons


@pytest.mark.parametrize(
    "row",
    [
        "| 1 | `assault_rifle` | 100 and 4 grenades | 200 and 8 grenades | `assault_ammo` |",
        "| `flak_cannon` | Primary | 13 for each of 9 | 0.89 | Flies at 2,500 UU/s |",
        "| `flak_cannon` | Secondary | 90 | 1.11 | Lobbed at 1,200 UU/s, with a splash of 220 UU |",
        "| `lightning_gun` | Primary | 70, or 140 to the head | 1.60 | Hits at once, up to 17,000 UU away |",
        "| `minigun` | Secondary | 14 to 16 | 0.20 | Hits at once, up to 10,000 UU away |",
        "| `super_health` | 100 health, up to 199 | 30 s | 60 s |",
    ],
)
def test_the_page_has_the_row(row):
    (page,) = weapons.pages()
    assert row in page.body.splitlines()


def test_a_zoom_is_not_listed_as_a_fire_mode():
    (page,) = weapons.pages()
    assert "| `lightning_gun` | Secondary" not in page.body

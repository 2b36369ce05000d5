"""A network's sensors and motors as files hold them, and the check that a genome fits them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, StrictStr

from evolution.network import check_network
from evolution.optimiser import Genome
from neatbots.files.writing import DamagedFile, checking
from neatbots.players.layout import Layout


class SavedLayout(BaseModel):
    sensors: list[StrictStr | dict[str, dict[str, Any]]] = Field(min_length=1)
    motors: list[StrictStr | dict[str, dict[str, Any]]] = Field(min_length=1)
    inputs: list[StrictStr] | None = None
    outputs: list[StrictStr] | None = None

    def usable(self, path: Path, genomes: Iterable[Genome] = ()) -> Layout:
        """A part that is missing or has changed is not damage, since a plugin may be the cause. A bad genome is."""
        layout = Layout(self.sensors, self.motors)
        with checking(path):
            layout.check()
            inputs, outputs = layout.names()
            if self.inputs not in (None, inputs) or self.outputs not in (None, outputs):
                raise ValueError("its sensors or motors no longer give the signals that it was saved with")
        for genome in genomes:
            try:
                check_network(genome, len(inputs), len(outputs))
            except ValueError as error:
                raise DamagedFile(f"{path} is damaged: genome {genome.get('id', 0)}: {error}") from None
        return layout

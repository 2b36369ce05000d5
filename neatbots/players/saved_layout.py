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
    """The sensors and motors of a network, whose signals are its inputs and outputs."""

    sensors: list[StrictStr | dict[str, dict[str, Any]]] = Field(min_length=1)
    """The sensors in order. Each is a name, or a mapping from a name to options. Every option is saved."""
    motors: list[StrictStr | dict[str, dict[str, Any]]] = Field(min_length=1)
    """The motors in order, in the same form as the sensors."""
    inputs: list[StrictStr] | None = None
    """The names of the sensors' signals. The file is refused if its sensors give other signals when loaded."""
    outputs: list[StrictStr] | None = None
    """The names of the motors' signals, which are checked in the same way."""

    def usable(self, path: Path, genomes: Iterable[Genome] = ()) -> Layout:
        """Return the layout, after checking that its parts exist and that these genomes fit it.

        A genome that does not fit raises DamagedFile. A missing or changed part is reported as an ordinary error, since
        the cause may be a plugin and not the file.
        """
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

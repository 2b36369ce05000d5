"""Fits what neatbots ships of people's movement: the gait's `gait.json` and the classifier's `people.json.gz`.

Every fifth recording is held out of both, so that the benchmark `humanlike` can test on recordings that shaped nothing.
"""

import json
import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from benchmarks.people.gait_examples import Examples, examples_of
from benchmarks.people.traces import read_plays, split, windows_by_recording
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import BATCH_PERIOD
from motors.humanlike.gait_model import HIDDEN, LEAPS, PACES, SLANTS, TURNS, GaitModel
from neatbots.recordings.humanness import reference
from neatbots.recordings.humanness.features import describe

STATISTICS_FILE = Path("neatbots", "recordings", "humanness", reference.FILE)
GAIT_FILE = Path("motors", "humanlike", "gait.json")
CREDIT = (
    "Fitted to traces of people recorded by the authors of the UT^2 bot and those who played for them: Karpov, Schrum "
    "and Miikkulainen, Believable Bot Navigation via Playback of Human Traces, in Believable Bots (Springer, 2012). "
    "The traces are in the MM-NEAT repository, (c) 2014 The University of Texas at Austin and 2016 Southwestern "
    "University, under a BSD-style licence."
)
CLASS_COUNTS = ((len(PACES) - 1) * LEAPS, len(TURNS) - 1, len(SLANTS) - 1)  # For each network.
EPOCHS = 12
STYLES = 200
# The people at hand jump less than others in the same source, who were measured at up to 22 jumps a minute. So this
# many of the styles get 20 a minute.
JUMPY_STYLES = 30
JUMPY = (20 * BATCH_PERIOD / 60) ** 0.5


def fit_people(traces: Path, checkout: Path) -> list[Path]:
    """Fit both files to a folder of traces, write them into a checkout, and return them."""
    fitted, held_out = split(read_plays(traces))
    features = [describe(windows) for windows in windows_by_recording(fitted)]
    reference.save_statistics(checkout / STATISTICS_FILE, features, CREDIT)
    gait = _fit_gait(examples_of(fitted), examples_of(held_out))
    (checkout / GAIT_FILE).write_text(json.dumps(gait, separators=(",", ":")) + "\n")
    return [checkout / STATISTICS_FILE, checkout / GAIT_FILE]


def _fit_gait(fitted: Examples, held_out: Examples) -> dict[str, object]:
    """Return the content of `gait.json`, and print how well each network predicts the held-out recordings."""
    gait: dict[str, object] = {"credit": CREDIT}
    for number, (name, class_count) in enumerate(zip(GaitModel._fields, CLASS_COUNTS)):
        classes = fitted.classes[:, number]
        network = _fit_network(fitted.inputs[:, number], classes, class_count)
        layers = [np.vstack(pair).ravel() for pair in zip(network.intercepts_, network.coefs_)]
        gait[name] = np.concatenate(layers).astype(float).round(3).tolist()

        truth = held_out.classes[:, number]
        predicted = network.predict_proba(held_out.inputs[:, number])[np.arange(len(truth)), truth]
        by_frequency = (np.bincount(classes, minlength=class_count) + 1)[truth] / len(classes)
        loss, plain_loss = -np.log(predicted).mean(), -np.log(by_frequency).mean()
        print(f"{name}: the held-out loss is {loss:.3f}, and would be {plain_loss:.3f} with no inputs")
    styles = np.random.default_rng(0).choice(fitted.styles, STYLES)
    styles[:JUMPY_STYLES, 1] = JUMPY
    return gait | {"styles": styles.round(2).tolist()}


def _fit_network(inputs: Array, classes: Array, class_count: int) -> MLPClassifier:
    network = MLPClassifier((HIDDEN, HIDDEN), batch_size=256, alpha=1e-3, random_state=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for epoch in range(EPOCHS):
            network.learning_rate_init = 3e-3 * (1 - epoch / EPOCHS) ** 2
            # scikit-learn reads the rate only when it makes an optimiser, so the last epoch's is dropped.
            vars(network).pop("_optimizer", None)
            network.partial_fit(inputs, classes, classes=np.arange(class_count))
    return network

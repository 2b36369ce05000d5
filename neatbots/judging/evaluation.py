"""Keeps a path of release 0.1.0 working. The code is in `neatbots.evaluation.trials`."""

from neatbots.evaluation.trials import Evaluation, Trial, evaluate

__all__ = ["Evaluation", "Trial", "evaluate"]

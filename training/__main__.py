"""Train the learned stage, and replace extraction/data/network.npz.

    python -m training

It needs the `training` extra, and the real posts in the folder CROWDSURVEY_SHARED.
"""

import numpy as np

from extraction import network
from training import examples, validation
from training.fitting import fit_cues, fit_network
from training.lessons import Course

taught = [example for example in examples.everything() if not example.validates]
course = Course(taught, list(examples.commentary()))
weights = fit_cues(course) | fit_network(course)
np.savez_compressed(
    network.FILE,
    word_names=course.words,
    class_names=course.classes,
    **{name: values.astype(np.float16) for name, values in weights.items()},
)
validation.report()

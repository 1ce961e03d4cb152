"""Train the learned stage, and replace extraction/data/network.npz.

    python -m training

It needs the `training` extra, the real posts in the folder CROWDSURVEY_SHARED, and a pretrained
model, which it downloads from Hugging Face.
"""

import numpy as np

from extraction import network
from training import examples, validation
from training.cues import fit_cues
from training.lessons import Course
from training.teaching import fit_network

taught = [example for example in examples.everything() if not example.validates]
course, unlabelled = Course(taught), list(examples.unlabelled())
# Nearly all the real posts that promise a forecast are labelled, so the cues take the rest as none.
weights = fit_cues(course, taught + unlabelled) | fit_network(course, taught, unlabelled)
np.savez_compressed(
    network.FILE,
    word_names=course.words,
    class_names=course.classes,
    **{name: values.astype(np.float16) for name, values in weights.items()},
)
validation.report()

"""Have the model read the vocabulary, and store its vectors in the package."""

import numpy as np

from tui_nav.descriptor import pack_subjects
from tui_nav.library.vocabulary.naming import VECTORS
from tui_nav.library.vocabulary.words import WORDS
from tui_nav.model.towers import text_tower

np.save(VECTORS, pack_subjects(text_tower()([it.phrase for it in WORDS])))

"""Under nbval, every frame of a slider is drawn, and a false statement is an error."""

import os

os.environ.update(EVIDENCE_TUTORIAL_STATIC="1", EVIDENCE_TUTORIAL_STRICT="1")

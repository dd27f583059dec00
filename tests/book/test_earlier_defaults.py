"""The troubleshooting page's settings give the results of release 0.1.0."""

import re
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from evidence_tutorial import load_dataset

PAGE = Path(__file__).parents[2] / "book/reference/troubleshooting.md"
#: What that release gives for the first three of Diabetes' test rows.
RELEASED = {
    "network": [0.7233284, 0.06524625, 0.04397228],
    "committee": [0.74479027, 0.05493307, 0.03629331],
}


@pytest.mark.parametrize("name", RELEASED)
def test_the_settings_bring_back_its_probabilities(name):
    (code,) = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    models = {}
    exec(code, models)
    data = load_dataset("diabetes")
    model = models[name].fit(data.X_train, data.y_train)
    assert_allclose(
        model.predict_proba(data.X_test[:3])[:, 1], RELEASED[name], atol=1e-4
    )

import pytest

from tests.models_ml.ctrl.made_up import word_count_encoder


@pytest.fixture(scope="package")
def encoder(tmp_path_factory):
    return word_count_encoder(tmp_path_factory.mktemp("encoder"))

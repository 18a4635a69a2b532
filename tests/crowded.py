"""Someone else's project, with every name and setting that could get in our way."""


def crowd(folder):
    files = {
        "pytest.ini": "[pytest]\naddopts = --strict-markers --theirs\npython_functions = check_*\n"
        "filterwarnings = error\npythonpath = .\ntestpaths = tests\n",
        "conftest.py": "import pytest, scenarios\nassert scenarios.THEIRS\n"
        "def pytest_addoption(parser):\n    parser.addoption('--theirs', action='store_true')\n"
        "@pytest.fixture\ndef world():\n    return 'theirs'\n"
        "@pytest.fixture\ndef alice():\n    return 'theirs'\n",
        "scenarios/__init__.py": "THEIRS = True\n",
        "conformance/__init__.py": "raise RuntimeError('theirs')\n",
        "reference_server/__init__.py": "raise RuntimeError('theirs')\n",
        "tests/test_theirs.py": "def check_theirs(world):\n    assert world == 'theirs'\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder

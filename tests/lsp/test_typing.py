"""A seeded slice of the typing replay."""
from pathlib import Path

from fixture import EXECUTABLE, Fixture
from replay import Replay


class Typing(Fixture):
    def test_replay(self):
        replay = Replay(EXECUTABLE, 1, self.env)
        paths = sorted((Path(__file__).resolve().parents[1] / "programs").rglob("*.slang"))
        for path in replay.random.sample(paths, 12):
            replay.run(path, stretches=2, length=8, requests=6)
        self.assertEqual(replay.faults[:1], [])
        self.assertGreater(replay.requests, 1000)

"""The supplier's two samples, from IMG Gaming's exercise."""

from tests.support.needs import ROOT

SAMPLE_1, SAMPLE_2 = ((ROOT / f"tests/samples/sample{n}.txt").read_text().split() for n in (1, 2))

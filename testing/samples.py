"""Where other people's sample files lie. They are read in place, and may be absent."""

from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples"
PUBLISHED = SAMPLES / "published"

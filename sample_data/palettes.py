"""Color ramps from light to dark. Their names become the names of the files."""

import numpy as np
from canvas import Array, Field, mix

RAMPS = {
    "ember": "fff0b3 ffb347 f2552c 9c1c3d 260b24",
    "coral": "fff1d0 ffb490 f5707c 8c4380 261c47",
    "ruby": "ffd9b8 ff7a66 d91e42 7a0f35 1f0719",
    "amber": "fff8cf ffd257 f29122 a8451a 33140f",
    "honey": "fffbdc ffe873 e8bc2e 94701c 2e260f",
    "sand": "fdf3df f0d2a4 d19c6b 8c5c47 36242b",
    "clay": "fbe9dc e8b8a0 bf7a6b 774a52 2b1f2e",
    "linen": "faf5ea e0d7c6 b0a594 6e665e 27242a",
    "lemon": "ffffdb f2f57d bfcc3b 63852b 1a2e1c",
    "lime": "fbffd1 cdf06b 78c43b 27803f 0a2e26",
    "moss": "f5f3d5 c9d199 8a9e63 486444 15261f",
    "fern": "f0ffd9 9fe396 40ad66 14664a 06241f",
    "sage": "f2f5e9 c6d6c3 8ba896 4e6e66 1a2b2e",
    "jade": "eaffe6 8ff0bf 26b88f 0d6b66 05212e",
    "lagoon": "f0fff2 8cf0e0 1fb8bf 0b668a 071f40",
    "mist": "f5f7f2 c8dcdc 8aadb3 4b6b7a 182736",
    "azure": "f2fcff 9ee0ff 389ee8 1a54a8 0a1947",
    "cobalt": "e3f4ff 85b3ff 3d5ee0 1f268c 090b30",
    "slate": "f7f0eb c9ccd9 8d96b3 515a7d 1a1e33",
    "iris": "ffe8ed c4b0fa 806be0 43339c 130f3b",
    "violet": "ffe0e6 e89cf0 a34fd6 571f94 190a38",
    "heather": "fceee8 dcc2d6 a587b0 63507d 221c38",
    "orchid": "ffe9d9 ff9ed2 d945b5 781f85 210a33",
    "rose": "fff2e6 ffbac7 f2669c 9c2b6b 2e0f30",
    "blush": "fff5ee f7d2d2 d197a5 875a73 2e2033",
    "dawn": "fff3c9 ffc2a1 c78fb3 57609e 141d42",
    "neon": "fff0a8 ff8f7d c93f96 48278f 0d0c2e",
    "dusk": "ffe9ad f5b87a 7d9c9c 245c73 091c30",
    "indigo": "fdeee6 b5b8f2 6d6ec9 34357f 101133",
    "olive": "fffbdc dcdca0 a3a364 5c6140 1e2419",
    "lichen": "fbfaec d8d9c6 a0a38f 5d6359 1d2221",
    "taupe": "fff5ec dfd2cd a89b99 655b60 211d26",
    "pewter": "fdf8f0 d3d6d9 989ea5 565d68 191d26",
    "smoke": "fff4ee d8d0d8 9f98a6 5d586b 1d1b28",
    "pine": "f8fbea cbdcc4 8aa587 48664f 13241d",
    "silver": "ffffff d0d0d0 909090 4c4c4c 101010",
    "ink": "f0f0f0 8c8c8c 484848 222222 050505",
    "chalk": "ffffff f0f0f0 cfcfcf 8f8f8f 2b2b2b",
}


class Palette:
    """Maps a shade from 0 (lightest) to 1 (darkest) to a color."""

    def __init__(self, name: str, muting: float = 0, tint: Field = 0) -> None:
        stops = np.array([list(bytes.fromhex(stop)) for stop in RAMPS[name].split()]) / 255
        self.stops = mix(stops, stops.mean(axis=1, keepdims=True), muting)
        self.stops[1:-1] += tint

    def __call__(self, shade: Field) -> Array:
        shades = np.linspace(0, 1, len(self.stops))
        return np.stack([np.interp(shade, shades, channel) for channel in self.stops.T], axis=-1)


def any_of(rng: np.random.Generator, names: str) -> Palette:
    return Palette(rng.choice(names.split()))

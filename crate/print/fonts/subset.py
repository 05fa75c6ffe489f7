"""Cuts the fonts in this folder from those of the page, and from Debian's fonts-dejavu-core.

Run it from the project's root, after `npm ci` and `pip install fonttools brotli`.
"""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont

INTER = "node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2"
MONO = "node_modules/@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2"
GREEK = "node_modules/@fontsource/stix-two-text/files/stix-two-text-greek-700-italic.woff2"
SYMBOLS = "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"

LATIN = "20-7e,a0-ff,2013,2014,2018,2019,201c,201d,2026,2032,2033,2212"
SIGNS = "100-17f,391-3c9,400-45f,1d64,2070-208e,2190-2195,21d2,2200-222b,2248,2260-2265,2282-2287,22a4,22a5,22c5,22ef,2308-230b"


def cut(source, family, weight, characters):
    font = TTFont(source, recalcTimestamp=False)
    options = subset.Options(layout_features=["kern"], hinting=False, notdef_outline=True)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(characters))
    subsetter.subset(font)
    if "fvar" in font:
        font = instantiateVariableFont(font, {"wght": weight})
    name = f"{family.replace(' ', '')}-{weight}"
    for index, text in {1: family, 3: name, 4: name, 6: name}.items():
        font["name"].removeNames(nameID=index)
        font["name"].setName(text, index, 3, 1, 0x409)
    font.flavor = None
    font.save(Path(__file__).with_name(f"{name}.ttf"))


for weight in (400, 700):
    cut(INTER, "Inter", weight, LATIN)
    cut(MONO, "JetBrains Mono", weight, LATIN)
cut(GREEK, "STIX Two Text", 700, "3c0,3c6")
# Its licence asks that a changed font have another name.
cut(SYMBOLS, "Phiscope Symbols", 400, SIGNS)

"""Characters that differ only by the keyboard or the program that made them."""

import unicodedata

import pyarrow.compute as pc

from onefold.primitives.arrays import as_mask
from onefold.primitives.strings import Strings, is_beyond_ascii, matches, patch, tidy

# Joiners are not among these, since Persian and Indic scripts spell with them.
INVISIBLE = [
    *(0xAD, 0x61C, 0x200E, 0x200F, 0x2060, 0xFE0E, 0xFE0F),
    *range(0x202A, 0x202F),
    *range(0x2066, 0x206A),
]
CONTROLS = [*range(0x20), *range(0x7F, 0xA0)]
PLAIN_FORMS = {
    **dict.fromkeys(INVISIBLE, ""),
    **dict.fromkeys(CONTROLS, " "),
    **dict.fromkeys(map(ord, "‘’‚‛ʻʼ´′"), "'"),
    **dict.fromkeys(map(ord, "“”„″"), '"'),
    **dict.fromkeys(map(ord, "‐‑‒–—―−"), "-"),
    # NFKC would join these to the word or the number before them.
    **str.maketrans({"™": " ", "℠": " ", "¼": " 1/4", "½": " 1/2", "¾": " 3/4"}),
    **str.maketrans({"\N{ARABIC DECIMAL SEPARATOR}": "."}),
    **{
        code: str(int(chr(code)))
        for code in range(0x660, 0x2000)
        if chr(code).isdecimal()
    },
}
HAS_PLAIN_FORM = "[{}]".format("".join(rf"\x{{{code:x}}}" for code in PLAIN_FORMS))


def plain(written: Strings) -> Strings:
    """Tidy text, with the quotes, dashes and digits of ASCII."""
    is_odd = ~as_mask(pc.ascii_is_printable(written))
    is_odd[is_odd] = matches(written.filter(is_odd), HAS_PLAIN_FORM)
    return tidy(
        patch(written, is_odd, written, lambda text: text.translate(PLAIN_FORMS))
    )


def caseless(text: Strings) -> Strings:
    """The same for a text in capitals and in small letters, Turkish included."""
    return patch(pc.ascii_lower(text), is_beyond_ascii(text), text, caseless_text)


def caseless_text(text: str) -> str:
    folded = text.casefold().replace("ı", "i").replace("i\N{COMBINING DOT ABOVE}", "i")
    return unicodedata.normalize("NFKC", folded)

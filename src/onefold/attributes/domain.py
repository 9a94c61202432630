"""Web domains, also taken from URLs and email addresses."""

import re
import unicodedata
from contextlib import suppress
from functools import cached_property

import pyarrow.compute as pc
from tldextract import TLDExtract

from onefold.attributes.base import AttributeType, Topic, reread
from onefold.comparing.comparison import (
    Comparison,
    Level,
    differs,
    equal,
    exact,
)
from onefold.comparing.words import key_of
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask, as_mask
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    Strings,
    contains,
    each,
    is_beyond_ascii,
    lengths,
    matches,
    only_where,
    patch,
    replace,
)

# A URL may be of any length, but the DNS has no longer name.
LONGEST_HOST = 253
FREE_MAIL = (
    r"^((yahoo|hotmail|outlook|live|aol|gmx|yandex)\.(com|net|[a-z]{2}|com?\.[a-z]{2})"
    r"|(gmail|googlemail|ymail|msn|icloud|me|mac|mail|protonmail|fastmail|zoho"
    r"|tutanota|qq|163|126|sina|naver|rediffmail|btinternet)\.com"
    r"|(comcast|verizon|att|sbcglobal|hanmail)\.net"
    r"|proton\.me|pm\.me|mail\.ru|web\.de|t-online\.de|(orange|free)\.fr|libero\.it)$"
)
# On these hosts the path names the owner, so the host alone would join strangers.
PROFILE_HOSTS = (
    r"^([a-z]{1,2}\.)?"
    r"(facebook|instagram|linkedin|twitter|x|youtube|tiktok|github|yelp|etsy)\.com$"
    r"|^(sites\.google\.com|linktr\.ee|bit\.ly)$"
)


class Domains(Comparison):
    levels = (
        exact(0.8, 1e-6),
        Level("same_site", 0.06, 1e-4),
        Level("suffix_differs", 0.04, 1e-4),
        Level("typo", 0.02, 3e-4),
        differs(0.08),
    )

    @cached_property
    def _sites(self) -> Strings:
        """The part that an owner registers, by the list that tldextract ships."""
        split = TLDExtract(
            suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True
        )
        return each(
            self.text,
            lambda host: (
                split(host).top_domain_under_public_suffix
                or ".".join(host.split(".")[-2:])
            ),
        )

    @cached_property
    def _site_codes(self) -> Ints:
        return hashes.of_strings(self._sites)

    @cached_property
    def _names(self) -> Comparison:
        return Comparison(replace(self._sites, r"\..*"))

    def keys(self) -> dict[str, Sets]:
        return {"name": key_of(self._names.text)}

    def compare(self, left: Ints, right: Ints) -> Floats:
        names = self._names
        return self.first_of(
            exact=self.same(left, right),
            same_site=equal(self._site_codes, left, right),
            suffix_differs=names.same(left, right),
            typo=names.is_typo(left, right, names.edits(left, right, 2)),
        )


class Domain(AttributeType):
    """Subdomains are kept, since they often belong to different owners."""

    name = "domain"
    has_edges = True
    comparison = Domains
    longest = None
    topic = Topic.FROM_NAME
    shared_by_relatives = 0.7

    def folded(self, text: Strings) -> Strings:
        return patch(pc.ascii_lower(text), is_beyond_ascii(text), text, folded_host)

    def read(self, text: Strings) -> Strings:
        hosts = _hosts(text)
        is_unread = as_mask(hosts.is_null())
        return without_punycode(
            reread(hosts, is_unread, text, lambda urls: _hosts(_repaired(urls)))
        )

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        has_path = matches(text, r"[^/:]/[^/]")
        return {
            "free_mail_host": matches(cleaned, FREE_MAIL),
            "shared_host": matches(cleaned, PROFILE_HOSTS) & has_path,
        }


def folded_host(host: str) -> str:
    """As IDNA 2008 has it, in which straße.de and strasse.de are two domains."""
    letters = host.replace("ẞ", "ß")
    folded = "".join(each if each in "ßς" else each.casefold() for each in letters)
    return unicodedata.normalize("NFKC", folded)


def without_punycode(text: Strings) -> Strings:
    """With "xn--mnchen-3ya" as "münchen"."""
    return patch(
        text,
        contains(text, "xn--"),
        text,
        lambda each: re.sub(r"(?<![^.@])xn--[a-z0-9-]{1,59}(?![^.])", _decoded, each),
    )


def _decoded(label: re.Match[str]) -> str:
    with suppress(UnicodeError):
        # Python's "idna" codec follows IDNA 2003, and refuses a label with ß.
        decoded = label[0].removeprefix("xn--").encode().decode("punycode")
        if not decoded.isascii() and decoded.isprintable():
            return decoded
    return label[0]


def _hosts(urls: Strings) -> Strings:
    located = replace(urls, r"^([a-z]+:)?//")
    authority = replace(located, r"[/?#].*")
    host = replace(replace(authority, r"^.*@|\.?(:\d+)?$"), r"^www\d?\.")
    is_host = matches(host, r"^[\pL\pM\pN_-]+(\.[\pL\pM\pN_-]+)+$")
    return only_where(host, is_host & (lengths(host) <= LONGEST_HOST))


def _repaired(urls: Strings) -> Strings:
    """Without the brackets around a URL, and the slips of typing one."""
    unwrapped = replace(urls, r"""^([^<]*<)?[ '"(\[]*|[ '")\]>.,;]+$""")
    slashed = replace(replace(unwrapped, r"\\", "/"), "。", ".")
    return replace(slashed, r"^(https?(:/*|/+) ?)*(www\. )?")

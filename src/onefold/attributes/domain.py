"""Web domains, also taken from URLs and email addresses."""

from onefold.arrays import Mask
from onefold.attributes.base import AttributeType
from onefold.strings import Strings, fold_case, matches, only_where, replace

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


class Domain(AttributeType):
    """Subdomains are kept, since they often belong to different owners."""

    def read(self, text: Strings) -> Strings:
        located = replace(fold_case(text), r"^([a-z]+:)?//")
        authority = replace(located, r"[/?#].*")
        host = replace(replace(authority, r"^.*@|\.?(:\d+)?$"), r"^www\d?\.")
        return only_where(host, matches(host, r"^[\pL\pM\pN_-]+(\.[\pL\pM\pN_-]+)+$"))

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        has_path = matches(text, r"[^/:]/[^/]")
        return {
            "free_mail_host": matches(cleaned, FREE_MAIL),
            "shared_host": matches(cleaned, PROFILE_HOSTS) & has_path,
        }

"""Telling a whole website from one department's subdomain, or one branch's page, of a larger one."""

import re
from functools import lru_cache

from steward.fields.domain import clean_domain, page_of
from steward.support.data_files import words

_LONGEST_PAGE = 200
_LANGUAGE = re.compile(r"[a-z]{2}([-_][a-z]{2})?")
_NOT_OF_A_PAGES_NAME = re.compile(r"\.\w+$|[-_]")

domain_of = lru_cache(maxsize=65536)(clean_domain)


def own_page(website: str) -> str:
    """Return a web address's path, as in "/hotels/leeds", or "" if it is a page that any site has."""
    parts = [each for each in page_of(website).split("/") if each and not _LANGUAGE.fullmatch(each)]
    is_usual = all(_NOT_OF_A_PAGES_NAME.sub("", each) in words("sites", "main_pages") for each in parts)
    return "" if is_usual else f"/{'/'.join(parts)}"[:_LONGEST_PAGE]


def is_within(address: str, site: str) -> bool:
    """Return whether a host or page is part of a site. No email address is part of a page."""
    address, site = _plain(address), _plain(site)
    return f"{address}/".startswith(f"{site}/") or f".{address.partition('/')[0]}".endswith(f".{site}")


@lru_cache(maxsize=65536)
def _plain(address: str) -> str:
    """Return a host or page without a subdomain such as "shop", which stands for the whole site."""
    domain, (label, _, rest) = domain_of(address), address.partition(".")
    if address.partition("/")[0] == domain or "/" in domain:
        return address
    is_a_region = label in words("sites", "regions") and words("sites", "institutions").isdisjoint(domain.split("."))
    return _plain(rest) if is_a_region or label.rstrip("0123456789") in words("sites", "main_subdomains") else address

"""Telling a mistyped mail host, such as gmial.com, from the one that was meant."""

from collections import defaultdict
from functools import cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from steward.fields.domain import has_a_known_ending, is_free_mail
from steward.fields.text import fold
from steward.support.data_files import words
from steward.table.columns import Column

_COMMON_ENDINGS = ("com", "net", "org", "edu", "gov")
_ENOUGH_COLLEAGUES = 3
_SHORTEST_NAME = 5
"""A host with a shorter name is one letter from too many real ones."""


def intended_hosts(hosts: Column, companies: Column | None) -> dict[int, str]:
    """Return, by row, the host that seems to have been meant: a large provider's, or that of its colleagues."""
    counts = np.bincount(hosts.codes, minlength=len(hosts.distinct.texts))
    meant = hosts.distinct.each(_meant_anywhere, object)
    found = {row: meant[hosts.codes[row]] for row in np.flatnonzero((meant != "")[hosts.codes]).tolist()}
    if not companies:
        return found
    found = {row: host for row, host in found.items() if not _is_their_own(hosts.cell(row), host, companies.cell(row))}
    return _meant_by_colleagues(hosts, counts, companies) | found


def _is_their_own(host: str, meant: str, company: str) -> bool:
    """Return whether a host that looks like a provider's is named after the row's company, as libera.it may be."""
    name = host.partition(".")[0]
    return name != meant.partition(".")[0] and name.replace("-", "") in fold(company).replace(" ", "")


def _meant_anywhere(host: str) -> str:
    """Return the provider that a host is one slip from, or the host with its impossible ending mended, or ""."""
    if not host or host in words("health", "like_a_provider") or host in words("health", "providers"):
        return ""
    if near := process.extractOne(host, _providers(), scorer=OSA.distance, score_cutoff=1):
        if near[0][1:] in (host, host[1:]):
            return ""  # A first letter is seldom mistyped, and another one makes another name: wahoo.com, pcloud.com.
        # hotmail.dk is no slip for hotmail.de.
        is_abroad = near[0].partition(".")[0] == host.partition(".")[0] and not near[0].endswith((".com", ".net"))
        return "" if is_abroad and has_a_known_ending(host) else near[0]
    name, _, ending = host.rpartition(".")
    if name and ending not in _COMMON_ENDINGS and not has_a_known_ending(host):
        return next((f"{name}.{each}" for each in _COMMON_ENDINGS if OSA.distance(ending, each) == 1), "")
    return ""


def _meant_by_colleagues(hosts: Column, counts: np.ndarray, companies: Column) -> dict[int, str]:
    """Return, for each host that only one row has, the one a slip away that several at its company use."""
    texts, width = hosts.distinct.texts, len(counts)
    is_known = (hosts.codes > 0) & (companies.codes > 0)
    pairs, sizes = np.unique((companies.codes.astype(np.int64) * width + hosts.codes)[is_known], return_counts=True)
    usual = defaultdict(list)
    for company, host in zip(
        *(each.tolist() for each in np.divmod(pairs[sizes >= _ENOUGH_COLLEAGUES], width)), strict=True
    ):
        if len(texts[host].partition(".")[0]) >= _SHORTEST_NAME and not is_free_mail(texts[host]):
            usual[company].append(texts[host])
    rows = np.flatnonzero(is_known & (counts[hosts.codes] == 1) & np.isin(companies.codes, list(usual)))
    return {
        row: host
        for row in rows.tolist()
        for host in usual[companies.codes[row]]
        # tarn.de and tarn.dk are two offices.
        if OSA.distance(host, hosts.cell(row)) == 1 and host.partition(".")[0] != hosts.cell(row).partition(".")[0]
    }


@cache
def _providers() -> list[str]:
    return sorted(words("health", "providers"))

"""Email and web addresses."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Prefix

from daqs_cli.arrays import Array, mask, put, to_numpy, whole
from daqs_cli.folding import digits, drop_umlaut_e, squash, unaccent
from daqs_cli.hashing import encode_strings, hash_strings
from daqs_cli.patterns import any_of, extract, matches
from daqs_cli.strings import cut, holding, lengths, null_where, rewrite
from daqs_cli.types.base import Cells, Evidence, Piece, ValueType
from daqs_cli.types.catalog import Column
from daqs_cli.types.filler import without_placeholders
from daqs_cli.types.identifiers import IDENTIFIER
from daqs_cli.types.lexicon import is_listed
from daqs_cli.types.measure import AFFILIATE, BRANCH, HOUSEHOLD, NEIGHBOUR, Group, Level, Measure
from daqs_cli.types.pairs import Pairs, within_edits
from daqs_cli.word_lists import word_list

EMAIL_IN_TEXT = r"[^\s,;|<>:]+@[^\s,;|<>]+"
URL_IN_TEXT = r"(?:https?://|www\.)[^\s,;|<>]+"
NAMED_EMAIL = r"^\s*(?P<full_name>[^\s<][^<]*)<\s*(?P<email>[^\s<>@]+@[^\s<>]+)\s*>"
LOGIN = "login"  # the field of all columns of user names
LONGEST_GIVEN_NAME, SHORTEST_SURNAME = 9, 3  # letters, of those that are looked for in a mailbox
SHORTEST_MISTYPED = 10  # characters; in a shorter address a few edits make another one


def _bare_address(values: pa.Array) -> pa.Array:
    """From `Name <address>`, `mailto:address` or an address with stray spaces or a +tag."""
    inside = pc.replace_substring_regex(values, r"^.*<|>.*$|^\s*mailto:", "")
    return pc.replace_substring_regex(inside, r"\s|\+[^@]*", "")


def clean_email(values: pa.Array) -> pa.Array:
    lower = pc.ascii_lower(unaccent(values))
    addresses = rewrite(lower, holding(lower, "<:+ \t\n\r\f"), _bare_address)
    domains = any_of([*word_list("placeholder_domains"), *word_list("mail_providers")])
    doubtful = rf"{any_of(word_list('doubtful_mailboxes'))}@{domains}(?:\.|$)"
    dummy = matches(addresses, rf"^(?:{any_of(word_list('placeholder_mailboxes'))}@|{doubtful})")
    return null_where(addresses, dummy | (_at_sign(addresses) < 1))


def _at_sign(addresses: pa.Array) -> Array:
    return to_numpy(pc.find_substring(addresses, "@"))


def _mailboxes_equal(pairs: Pairs) -> Array:
    return pairs.also(
        np.equal(*pairs.derived(_at_sign)),
        lambda some: some.measure(Prefix.similarity) > some.derived(_at_sign)[0],
    )


def _typo(pairs: Pairs) -> Array:
    """A few edits apart. Another initial or number (jsmith, asmith; smith84, smith85) is another person."""

    def accidental(some: Pairs) -> Array:
        first_change = some.measure(Prefix.similarity)
        at_edge = (first_change == 0) | (first_change == np.minimum(*some.derived(_at_sign)) - 1)
        other_initial = at_edge & (some.shorter == some.longer) & (some.edits == 1)
        return mask(pc.equal(*some.sides(digits))) & ~other_initial

    return pairs.also(within_edits(2, from_length=SHORTEST_MISTYPED)(pairs), accidental)


def _own_domains(addresses: pa.Array) -> Array:
    """A hash of each domain; 0 for a provider's, at which anybody may have a mailbox."""
    codes, domains = encode_strings(cut(addresses, _at_sign(addresses) + 1)[1])
    return (hash_strings(domains) * ~matches(domains, rf"^{any_of(word_list('mail_providers'))}\.")).take(
        codes
    ) * (_at_sign(addresses) >= 0)


def _colleagues(pairs: Pairs) -> Array:
    ours, theirs = pairs.derived(_own_domains)
    return (ours == theirs) & (ours > 0)


def work_mailboxes(addresses: pa.Array) -> pa.Array:
    """The mailbox of each address at an organisation's own domain; else empty."""
    return pc.if_else(_own_domains(addresses) > 0, squash(extract(addresses, "^(?P<box>[^@]*)")["box"]), "")


def _two_words(mailboxes: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Of paula.knox, paulaknox and pknox. Those that are run together are parted by the dictionaries."""
    parts = extract(mailboxes, r"^(?P<one>[a-z]+)(?:[._-](?:[a-z][._-])?(?P<other>[a-z]+))?[._-]?\d*(?:@|$)")
    one, other = parts["one"], parts["other"]
    waiting = (lengths(other) == 0) & ~is_listed(one, "common_given") & ~is_listed(one, "common_family")
    for length in (*range(LONGEST_GIVEN_NAME, 2, -1), 1):
        rows = np.flatnonzero(waiting & (lengths(one) >= length + SHORTEST_SURNAME))
        head, tail = (pc.utf8_slice_codeunits(one.take(rows), *ends) for ends in ((0, length), (length,)))
        fits = is_listed(head, "common_given") | (length == 1)
        fits[fits] = is_listed(tail.filter(fits), "common_family")
        one, other = put(one, rows[fits], head.filter(fits)), put(other, rows[fits], tail.filter(fits))
        waiting[rows[fits]] = False
    return drop_umlaut_e(one), drop_umlaut_e(other)


def names_in_mailboxes(mailboxes: pa.Array, given: pa.Array, family: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The given name and the surname that each mailbox shows, where they fit the row's; else empty."""
    one, other = _two_words(mailboxes)

    def merit(first: pa.Array, last: pa.Array) -> Array:
        """0 unless the words may be read in this order."""
        same_given, same_family = mask(pc.equal(first, given)), mask(pc.equal(last, family))
        initial = mask(pc.equal(pc.utf8_slice_codeunits(first, 0, 1), given))
        fits = (same_given | initial | (lengths(given) == 0)) & (same_family | (lengths(family) == 0))
        named = is_listed(first, "common_given") | (lengths(first) == 1)
        known = (named | same_given) & (is_listed(last, "family_name") | same_family) & (lengths(last) > 1)
        return (fits & known) * (1 + is_listed(last, "common_family") + ~is_listed(first, "common_family"))

    forward, backward = merit(one, other), merit(other, one)
    turned, found = backward > forward, forward + backward > 0
    first, last = pc.if_else(turned, other, one), pc.if_else(turned, one, other)
    return pc.if_else(found, first, ""), pc.if_else(found, last, "")


def clean_url(values: pa.Array) -> pa.Array:
    parts = extract(pc.utf8_lower(values), r"^\s*(?:[a-z]+://)?(?:www\.)?(?P<address>\S*?)/*\s*$")
    return without_placeholders(parts["address"])


EMAIL = Measure(
    "email",
    clean_email,
    (
        Level("a typo apart", _typo, m=0.05, u=1e-6),
        # Namesakes choose the same mailbox, so this adds little to what the name has said.
        Level("same mailbox, other domain", _mailboxes_equal, m=0.02, u=1e-4, most_bits=2),
        Level("similar", within_edits(2, from_length=SHORTEST_MISTYPED), m=0.01, u=1e-4, most_bits=0),
        Level("another mailbox at one organisation", _colleagues, m=0.005, u=1e-3, most_bits=-5.5),
    ),
    u_same=1e-6,
    shared={HOUSEHOLD: 0.3, NEIGHBOUR: 0.02, BRANCH: 0.5, AFFILIATE: 0.5},
    identifies=True,
    pooled=True,
    several=r"\s*(?:[;|\n,]|:::| / | or | and )\s*",
    run_together=r"(@[\w.-]+\.\w+)[\s/]+([^\s@]+@)",
    looks_like=r"\S@\S",
    filler_share=0,
    personal=True,
    exception=(
        rf"^{any_of(word_list('role_mailboxes'))}(?:[._-]{any_of(word_list('role_mailboxes'))})?@",
        "shared_email",
    ),
)
SHARED_EMAIL = Measure(
    "shared_email",
    clean_email,
    m_different=0.2,
    u_same=1e-5,
    group=Group.LINE,
    shared={HOUSEHOLD: 0.9, NEIGHBOUR: 0.9, BRANCH: 0.7, AFFILIATE: 0.9},
    identifies=True,
    pooled=True,
)
URL = Measure(
    "url",
    clean_url,
    (Level("a typo apart", within_edits(1, from_length=SHORTEST_MISTYPED), m=0.03, u=1e-4),),
    m_different=0.2,
    u_same=1e-4,
    group=Group.CONTEXT,
    shared={HOUSEHOLD: 0.3, NEIGHBOUR: 0.7, BRANCH: 0.9, AFFILIATE: 0.9},
    identifies=True,
    pooled=True,
)


def with_addressees_split(columns: Evidence) -> Evidence:
    """`Name <email>` is both, whichever of the two the column was taken for."""
    both: Evidence = []
    for column, cells in columns:
        if column.measure in ("email", "full_name") and holding(cells, "<").any():
            parts = extract(whole(cells), NAMED_EMAIL)
            both += [
                (Column.of(label, label), part) for label, part in parts.items() if label != column.measure
            ]
    return columns + both


def _is_role_mailbox(values: pa.Array) -> Array:
    return matches(values, rf"(?i)^\s*{any_of(word_list('role_mailboxes'))}@")


def _as_delivered(values: pa.Array) -> pa.Array:
    """With its +tag, dots and accents, any of which may make it another mailbox."""
    return pc.utf8_lower(pc.replace_substring_regex(values, r"^.*<|>.*$|^\s*(?i:mailto:)|\s", ""))


def _login_pieces(cells: Cells) -> list[Piece]:
    return [Piece(LOGIN, IDENTIFIER.name, cells.map(lambda logins: IDENTIFIER.clean(pc.utf8_lower(logins))))]


TYPES = {
    "username": ValueType(pieces=_login_pieces),
    "email": ValueType(
        case_ranks=lambda values: mask(pc.utf8_is_lower(values)).astype(int),
        has_typos=True,
        details=(_as_delivered,),
        impersonal=_is_role_mailbox,
    ),
}

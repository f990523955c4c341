"""The one list of types, where the stages ask how a class is compared, laid out and merged."""

import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import whole
from daqs_cli.types import (
    amounts,
    date_parts,
    date_styles,
    dates,
    identifiers,
    internet,
    kinds,
    layout,
    lines,
    lists,
    organizations,
    phones,
)
from daqs_cli.types.address import measures as addresses
from daqs_cli.types.address import merging as address_merging
from daqs_cli.types.address import respelling
from daqs_cli.types.base import ValueType
from daqs_cli.types.filler import is_marker
from daqs_cli.types.measure import somebody_elses
from daqs_cli.types.person import layout as name_layout
from daqs_cli.types.person import measures as names
from daqs_cli.types.person import merging as name_merging
from daqs_cli.types.person import named_emails

# The measures of details that may be a parent's, a buyer's or an employer's, and theirs if they are.
RELATED_DETAILS = {"email": "related_email", "phone": "related_phone", "national_id": "related_id"}
# By the name that configs/classes.yaml and a schema use.
MEASURES = {
    measure.name: measure
    for measure in (
        names.GIVEN_NAME,
        names.MIDDLE_NAME,
        names.FAMILY_NAME,
        names.FULL_NAME,
        names.RELATED_NAME,
        names.NAME_SUFFIX,
        kinds.KIND,
        kinds.DESIGNATION,
        kinds.GENERATION,
        kinds.SURNAME_FORM,
        names.TITLE,
        names.GENDER,
        dates.DATE,
        dates.YEAR,
        addresses.STREET,
        addresses.HOUSE_NUMBER,
        addresses.UNIT,
        addresses.BUILDING,
        addresses.PO_BOX,
        addresses.CITY,
        addresses.REGION,
        addresses.POSTCODE,
        addresses.COORDINATE,
        addresses.FULL_ADDRESS,
        addresses.PLACE,
        phones.PHONE,
        phones.CALLING_CODE,
        internet.EMAIL,
        internet.SHARED_EMAIL,
        internet.URL,
        identifiers.NATIONAL_ID,
        identifiers.IDENTIFIER,
        identifiers.REPEATED_CODE,
        identifiers.CATEGORY,
        organizations.ORGANIZATION,
        organizations.TEXT,
    )
}
MEASURES |= {related: somebody_elses(MEASURES[own], related) for own, related in RELATED_DETAILS.items()}
# By class. Those not listed are compared and merged as a whole.
TYPES = name_merging.TYPES | address_merging.TYPES | internet.TYPES | phones.TYPES | organizations.TYPES
# Before matching, in this order: each may join or split the columns of a table.
REARRANGEMENTS = (
    date_parts.with_date_parts_joined,
    internet.with_addressees_split,
    lines.with_lines_segmented,
)
# Before merging, in this order: each plans how its values get into the layout of the first file.
LAYOUT_PLANNERS = (
    lists.plan_captioned_phones,
    lists.plan_single_values,
    lists.plan_lists,
    amounts.plan_amounts,
    named_emails.plan_named_emails,
    name_layout.plan_names,
    address_merging.plan_addresses,
    respelling.plan_spellings,
    date_styles.plan_dates,
)
# Each finds the sets of columns whose golden values must come from one row.
ROW_GROUPERS = (
    address_merging.address_columns,
    amounts.amounts_and_currencies,
    name_layout.surnames_and_particles,
    layout.labelled_values,
)


def value_type(label: str | None) -> ValueType:
    return TYPES.get(label or "", ValueType())


def clean(measure: str, values: pa.Array) -> pa.Array:
    """Comparison keys for one column of one source: null for empty, filler and invalid values."""
    values, found = whole(values).fill_null(""), MEASURES[measure]
    keys = found.clean(pc.if_else(is_marker(values), "", values))
    return _told_apart(keys, found.qualifier[1](values)) if found.qualifier else keys


def _told_apart(keys: pa.Array, qualifiers: pa.Array) -> pa.Array:
    """A key that stands under several qualifiers gets them in front: +45 and +47 before the same digits."""
    qualified = pc.binary_join_element_wise(qualifiers, keys, " ")
    seen = pc.value_counts(pc.list_element(pc.split_pattern(pc.unique(qualified).drop_null(), " "), 1))
    contested = seen.field("values").filter(pc.greater(seen.field("counts"), 1))
    return pc.if_else(pc.is_in(keys, contested), pc.coalesce(qualified, keys), keys)

"""From claims to golden records: learn a small model from a sample of entities, then apply it to all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, mask
from daqs_cli.errors import DaqsError, at
from daqs_cli.reconciliation.attributes import Attribute, learn_attribute
from daqs_cli.reconciliation.candidates.gather import gather_candidates
from daqs_cli.reconciliation.candidates.survivorship import apply_survivorship_rules, row_times
from daqs_cli.reconciliation.cells import Cells, score_cells
from daqs_cli.reconciliation.claims import Claims, index_claims
from daqs_cli.reconciliation.columns import claim_columns, with_stated_rules
from daqs_cli.reconciliation.conform import conform, learn_layout
from daqs_cli.reconciliation.consent.survey import Consent, Visit, survey_consent
from daqs_cli.reconciliation.cost.decision import cheapest
from daqs_cli.reconciliation.cost.pricing import Pricing
from daqs_cli.reconciliation.others import OTHERS
from daqs_cli.reconciliation.result import LEAST_COST, Reconciliation, baselines_of
from daqs_cli.reconciliation.rules import RowTimes, Rule, apply_rule, learn_rules
from daqs_cli.reconciliation.same_row import SameRow, break_ties
from daqs_cli.reconciliation.truth.learner import Learner
from daqs_cli.reconciliation.truth.posterior import Trust
from daqs_cli.reconciliation.truth.reliability import learn_trust
from daqs_cli.reconciliation.workload.model import Given, Workload, find_name
from daqs_cli.reconciliation.workload.queries import Query, comparisons_of, read_queries
from daqs_cli.schema.model import Schema
from daqs_cli.threads import parallel_map
from daqs_cli.types.catalog import EVIDENCE, Column
from daqs_cli.types.layout import Layout
from daqs_cli.wording import excerpt


@dataclass(frozen=True)
class Model:
    consent: Consent
    layout: Layout
    attributes: Mapping[str, Attribute]
    sources: Sequence[str]
    trust: Mapping[str, Trust]  # by `sources`, then the verified values, then a source never seen
    workload: Workload
    queries: Sequence[Query]
    verified: pa.Table | None
    rules: Mapping[str, Rule]
    notes: Sequence[str]  # on the settings that cannot apply

    def conform(self, claims: Claims) -> Claims:
        """The claims in the layout of the golden records, with the verified values."""
        claims = conform(self.consent.restating.apply(claims), self.layout)
        return _with_users_values(claims, self.attributes, self.verified)

    def places(self, claims: Claims) -> Array:
        """Where each source of the claims is in the arrays of a Trust."""
        known = {name: place for place, name in enumerate(self.sources)}
        places = np.array([known.get(name, len(known) + 1) for name in claims.sources], int)
        if claims.verified >= 0:
            places[claims.verified] = len(known)
        return places


def learn_model(
    claims: Claims,
    workload: Workload | None = None,
    schema: Schema | None = None,
    verified: pa.Table | None = None,
) -> Model:
    """`verified` has an `entity` column and values known to be true, under the golden records' names."""
    sample = claims.sample(verified_ids(verified))
    consent = surveyed(sample, schema, lambda look: [look(claims)])
    return learn_from_sample(sample, consent, workload, schema, verified)


def surveyed(sample: Claims, schema: Schema | None, visit: Visit) -> Consent:
    """All that a model needs of the rows outside the sample."""
    return survey_consent(sample, claim_columns(sample, schema or {}), schema or {}, visit)


def learn_from_sample(
    sample: Claims,
    consent: Consent,
    workload: Workload | None,
    schema: Schema | None,
    verified: pa.Table | None = None,
) -> Model:
    workload, sources = workload or Workload(), sample.sources
    if verified and not mask(pc.is_in(verified["entity"], sample.ids)).any():
        raise DaqsError(
            "no entity of the verified values is in the claims; use the ids of the golden records"
        )
    columns, notes = with_stated_rules(consent.columns, schema or {}, workload.keep)
    sample = consent.restating.apply(sample)
    layout = learn_layout(sample, columns)
    sample = conform(sample, layout)
    names = [name for name in sample.values if name not in layout.spare or sample.filled(name).any()]
    queries, givens = read_queries(workload, names), _givens(workload, names, sources)
    if verified is not None:
        verified = verified.drop_columns([name for name in OTHERS if name in verified.column_names])
        with at("verified values"):
            verified = verified.rename_columns(
                [find_name(n, ["entity", *names], "column") for n in verified.column_names]
            )

    of_people = any(each.measure in ("given_name", "full_name") and each.role == EVIDENCE for each in columns)

    def describe(column: Column) -> Attribute:
        order = layout.date_orders.get(column.name)
        attribute = learn_attribute(sample, column, givens.get(column.name, Given()), order)
        return replace(
            attribute,
            of_people=of_people,
            tally=consent.tallies.get(column.name),
            bounced=consent.bounced_in(column),
        )

    attributes = {attribute.name: attribute for attribute in parallel_map(describe, layout.columns)}
    checked = _with_users_values(sample, attributes, verified)
    _refuse_verified_strays(checked, attributes)
    times = row_times(checked, attributes.values())

    def prepare(attribute: Attribute) -> Learner:
        found = apply_survivorship_rules(checked, attribute, gather_candidates(checked, attribute), times)
        stated = [attribute.given.reliability.get(name, np.nan) for name in sources]
        tests = [test for test in comparisons_of(queries, attribute.name) if test.operator == "in"]
        literals = [literal.text for test in tests for literal in test.literals]
        return Learner(attribute, found, np.array([*stated, 1, np.nan]), literals)

    trust = dict(zip(attributes, learn_trust(parallel_map(prepare, attributes.values())), strict=True))
    rules, unusable = learn_rules(sample, list(attributes.values()), layout)
    notes += unusable + [
        f"{workload.origin}: the reliability of {excerpt(source)} for {excerpt(name)} does not apply: "
        "that source has no values there"
        for name, given in givens.items()
        for source, used in zip(sources, sample.sources_of(name), strict=True)
        if source in given.reliability and not used
    ]
    return Model(consent, layout, attributes, sources, trust, workload, queries, verified, rules, notes)


def _givens(workload: Workload, names: Sequence[str], sources: Sequence[str]) -> dict[str, Given]:
    givens = {}
    for name, given in workload.attributes.items():
        with at(f"{workload.origin}: attributes.{name}"):
            # A source that is absent this time does no harm, unless it may be a misspelling of one present.
            stated = given.reliability
            wanted = sources if stated.keys() >= set(sources) else list(stated)
            reliability = {find_name(source, sources, "source"): stated[source] for source in wanted}
            givens[find_name(name, names, "column")] = replace(given, reliability=reliability)
    return givens


def verified_ids(verified: pa.Table | None) -> pa.Array | None:
    if verified is None:
        return None
    if "entity" not in verified.column_names:
        raise DaqsError("the verified values have no 'entity' column; lay them out like the golden records")
    codes, ids = encode(verified["entity"])
    if len(ids) < len(codes):
        repeated = ids[int(np.bincount(codes).argmax())].as_py()
        raise DaqsError(f"the verified values have entity {excerpt(repeated)} twice; keep one row")
    return ids


def _with_users_values(
    claims: Claims, attributes: Mapping[str, Attribute], verified: pa.Table | None
) -> Claims:
    claims = claims if verified is None else claims.with_verified(verified)
    return replace(
        claims, values={name: attributes[name].as_declared(column) for name, column in claims.values.items()}
    )


def _refuse_verified_strays(claims: Claims, attributes: Mapping[str, Attribute]) -> None:
    for name, attribute in attributes.items():
        if attribute.given.values and claims.verified >= 0:
            values = claims.values[name].filter(claims.source == claims.verified).to_pylist()
            if strays := sorted(set(values) - {"", *attribute.given.values}):
                raise DaqsError(
                    f"the verified value {excerpt(strays[0])} is not in the domain of {excerpt(name)}; "
                    "add it to the workload"
                )


def reconcile_claims(
    claims: pa.Table,
    workload: Workload | None = None,
    schema: Schema | None = None,
    strategy: str = LEAST_COST,
    seed: int = 0,
    verified: pa.Table | None = None,
) -> Reconciliation:
    """`claims` has the columns `entity` and `source`, perhaps `row`, and the attributes."""
    indexed = index_claims(claims)
    return apply_model(learn_model(indexed, workload, schema, verified), indexed, strategy, seed)


def apply_model(model: Model, claims: Claims, strategy: str = LEAST_COST, seed: int = 0) -> Reconciliation:
    """An entity's result depends only on the model and its own rows, so any partition will do."""
    return reconcile_conformed(model, model.conform(claims), strategy, seed)


def reconcile_conformed(model: Model, claims: Claims, strategy: str, seed: int) -> Reconciliation:
    places, times = model.places(claims), row_times(claims, model.attributes.values())
    asked_for = {name for query in model.queries for name in (*query.tested, *query.cost_if_misrepresented)}
    unneeded = {name for name in model.layout.spare - asked_for if not claims.filled(name).any()}
    attributes = [attribute for name, attribute in model.attributes.items() if name not in unneeded]

    ages = RowTimes.of(claims, attributes, times)

    def score(name: str) -> Cells:
        trust, tests = model.trust[name].of_sources(places), comparisons_of(model.queries, name)
        cells = score_cells(claims, model.attributes[name], trust, times, tests)
        return apply_rule(claims, cells, model.rules[name], ages) if name in model.rules else cells

    names = [attribute.name for attribute in attributes]
    cells, preference = break_ties(claims, dict(zip(names, parallel_map(score, names), strict=True)), times)
    groups = []
    for together in model.layout.groups:
        # Only columns whose values bear out their class make an address.
        parts = {name: cells[name] for name in together.columns if name in cells}
        parts = {name: each for name, each in parts.items() if together.led or each.attribute.contact}
        if len(parts) > 1 and (together.shared in parts or not together.led):
            groups.append(SameRow(claims, together, parts, preference))
            cells |= groups[-1].defaults(cells)
    with at(model.workload.origin):
        pricing = Pricing(cells, model.queries, len(claims.ids))
        if strategy == LEAST_COST:
            chosen = cheapest(pricing)
            for group in groups if model.queries else ():
                chosen = group.following(chosen) if group.led else group.cheapest(chosen, pricing)
        else:
            chosen = baselines_of(cells, groups, claims.ids, seed)[strategy]
    amounts = [name for name in model.layout.amounts if name not in model.rules]
    return Reconciliation(
        claims, model.workload, pricing, chosen, strategy, seed, groups, amounts, model.notes
    )

"""The paper's two comparisons with Naive Bayes. Both are fitted on the spot, to stored examples."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import BaggingClassifier
from sklearn.tree import DecisionTreeClassifier

MEMBERS = 10  # the size of both ensembles in Weka, which the paper used
LEAST_LEAF = 2  # likewise


def _tree() -> DecisionTreeClassifier:
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=LEAST_LEAF, random_state=0)


def bagging(examples: csr_matrix, classes: np.ndarray, values: csr_matrix) -> np.ndarray:
    return BaggingClassifier(_tree(), MEMBERS, random_state=0).fit(examples, classes).predict_proba(values)


def nested_dichotomies(examples: csr_matrix, classes: np.ndarray, values: csr_matrix) -> np.ndarray:
    """The mean over random hierarchies of two-class trees, of the product along each class's path."""
    rng = np.random.default_rng(0)
    total = np.zeros((values.shape[0], classes.max() + 1))

    def divide(group: np.ndarray, reached: np.ndarray) -> None:
        if len(group) == 1:
            total[:, group[0]] += reached
            return
        left, right = np.array_split(rng.permutation(group), 2)
        rows = np.isin(classes, group)
        goes_left = _tree().fit(examples[rows], np.isin(classes[rows], left)).predict_proba(values)[:, 1]
        divide(left, reached * goes_left)
        divide(right, reached * (1 - goes_left))

    for _ in range(MEMBERS):
        divide(np.unique(classes), np.ones(len(total)))
    return total / MEMBERS


ENSEMBLES: dict[str, Callable[..., np.ndarray]] = {
    "bagging": bagging,
    "nested-dichotomies": nested_dichotomies,
}


def posteriors(name: str, examples: np.ndarray, classes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each value's probability of each class, where `classes` numbers the examples' classes from 0."""
    return ENSEMBLES[name](
        csr_matrix(examples, dtype=np.float32), classes, csr_matrix(values, dtype=np.float32)
    )

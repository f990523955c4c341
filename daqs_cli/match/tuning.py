"""The matcher's tuned constants, in one table. Each measure has its own starting probabilities.

They were set by judgement, then checked on public and generated sets: see docs/how-it-works/benchmarks.md.
"""

# Pseudo-counts, which keep what is learned near its starting value until the rows outweigh them.
PSEUDO_ENTITIES = 50  # a small table is a sample of a larger population
PSEUDO_ROWS = 100  # behind the starting rates of duplicates and of look-alikes
PSEUDO_MATCHES = 50  # behind each m, so that five rows work
PSEUDO_MATCHES_PER_SINGLE = 0.05  # look-alikes grow with the table, so each row that stays alone adds to them
PSEUDO_RANDOM_PAIRS = 200  # behind each u
PSEUDO_UNMATCHED = 10  # rows of a clean table that lack a partner in another
PSEUDO_DUPLICATES = 3  # in each table, so that a few rows do not show it to be free of them

# Bounds on learning, as multiples of the starting m.
MOST_DISAGREEMENT = 8  # unbounded, "one entity" could come to mean any two rows with something in common
LEAST_NEAR_AGREEMENT = 0.3  # clusters hold only the variants that were merged, and so understate them
MOST_RENAMED = 0.25  # duplicates under an unlike name, for each under a like one
MOST_OTHER_NAMES = 0.25  # the share of a person's duplicates that may have another given name, or surname
LEAST_NAMESAKES_ALONE = 0.3  # times their starting rate, in a table that has only names
RAREST_SEEN_U = 1e-4  # random pairs show a rarer likeness of names only where they are missed duplicates

EM_ROUNDS = 6  # the weights move little after these
MOST_PASSES = 4  # of fitting to the clusters and clustering again
SETTLED_SHARE = 0.01  # of the merged rows; a pass that changes fewer is the last

# Starting rates.
LOOK_ALIKES_PER_ROW = 0.3  # of each kind
SAME_NAME_NEXT_DOOR = 0.002  # of two organisations at one address, such as a firm and its successor
RESPELT_NAME_NEXT_DOOR = 0.0005  # the same for each way to write one name differently
REWORDED_ALONE = 0.1  # times the usual m for a name in other words, where the table has nothing else
CHANCE_REPEATS = 0.1  # of a phone, email or firm's name seen once; sharing on purpose is an alternative's
# How often two rows of one entity give different addresses. A table of organisations with no street or
# postcode lists whole organisations, which may be found in many places.
MOVES_OF_PEOPLE, MOVES_OF_SITES, MOVES_OF_ORGANIZATIONS = 0.15, 0.08, 0.5
LOOK_ALIKES_IN_TOWN = 0.3  # of the branches and affiliates at another address
NAMESAKES_IN_TOWN = 0.003  # the same under one name, where no street could tell the two apart
NEIGHBOURS_IN_UNIT = 0.3  # of those in one building, who also give the same flat or suite

# Adding evidence up.
ECHO = 0.4  # what a second piece of evidence is worth when it partly repeats the first
# That all other descriptions add to the worst: a wide table has many that mean nothing.
FURTHER_DOUBT_BITS = 1
REPEATED_DIFFERENCE = 1.5  # times its weight, added as clusters grow; rows copy each other, so it is bounded
ALONE_BITS = 7  # more for equal values that are all a table has to go by: they merge, however few repeat
LEAST_IDENTIFYING_BITS = 3  # a surname or street in more than an eighth of the rows is one busy customer's
JOINT_ERROR_BITS = 2.5  # added where every row has a duplicate; it makes the probabilities come true
INITIAL_BITS = 3.8  # about one name in 14 shares another's first letter
NAMELESS_BITS = 5  # off every alternative where a side has no name, and so is hardly a second person
OPEN_BITS = 0.5  # below even odds, so that a pair that the rows cannot settle is reviewed and not merged
LEAST_LIKENESS = 0.3  # the cosine of two names below which they share no word that matters
# Where a row has more sure duplicates than this in its own table, like names are mostly its other spellings.
MANY_DUPLICATES = 0.5

# Competition between candidates.
CLEAN_SHARE = 0.1  # a table in which fewer rows repeat another holds about one row for each entity
MOST_ONE_TO_ONE_BITS = 8  # as when only a sixteenth of each of two clean files is missing from the other
CLEAR_PARTNER_BITS = 5  # a row with so good a link will not be left over
SURPLUS_SIGMAS = 3  # by which like names across files must outnumber those inside
SURPLUS_BITS = (5, 1.5)  # of the best and the last link of that surplus

# Clustering.
NEARLY_BEST_BITS = 3  # below a cluster's best link, within which its other links merge in the same round
CERTAIN_BITS = 12  # past which links count as equally good
# About the blocking window: in a longer chain, the ends may never have been compared.
MOST_CLUSTERS_IN_A_ROUND = 12

# Which links are worth further work.
HOPELESS_BITS = -7  # a link below this is dropped, unless it can stop a chain
SURE_BITS = 8  # fitting again will not undo a link above this

# The check for a collapse.
DOUBTFUL_BITS = 2  # a link within this of even odds has no gap to those that were left apart
COLLAPSE_SHARE = 0.03  # of the rows; fewer doubtful merges are the ordinary work of review

# Learning from the user's decisions.
LESSON_BITS = 3.5  # the standard deviation of a trait's weight, before any answer
MOST_LESSON_BITS = 6  # that a lesson adds to a pair or takes from it, so that sure pairs stay as they are
TRAIT_PER_BIT = 0.1  # beside a field's level, which counts 1, ten bits of its weight count as much
OVERSTATEMENT = 2  # scores take the fields as independent, and so are about twice as sure as they should be
SLIPS = 0.05  # the share of answers that are given at random
PSEUDO_ANSWERS = 2  # that agree with the model on the doubtful pairs
FEW_ANSWERS = 15  # these teach half of what they seem to, and a single one next to nothing
OWN_PAIR_WORTH = 0.3  # of the errors that an answer mends itself, against those that it mends by teaching
TELLING_BITS = 2  # a field that weighs less either way, such as a gender that agrees, is nothing to go by

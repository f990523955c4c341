# How columns are classified. A file passed with --config overrides any of these; see paper.yaml.

sample_rows: 500     # rows that `profile` samples
values: 100          # distinct values of a column's sample that are classified; more changed nothing

# A class whose dictionary holds this share of a column's values is settled at once. Only closed domains
# are listed: no list of names or towns is complete enough, and each holds the others' words.
dictionary_thresholds: {gender: 0.9, honorific: 0.9, name_suffix: 0.9, month: 0.9, boolean: 0.9}

classifier: naive-bayes   # or bagging, nested-dichotomies
# The groups of features that the classifier sees. `letter` is left out: it mostly tells the case of a file.
features: [symbol, pattern, bigram, lookup, list, form, size, shape]
temperature: 3       # divides log-likelihoods, since features that say the same thing are counted again

context: true        # weigh statistics, overlaps and neighbouring columns; false assigns on `bayes` alone
headers: true        # weigh header words
threshold: 0.2       # a column with no score this high has no class
assignment: "1:k"    # or "1:1", "1:n"
k: {}                # class: count or `unlimited`, in place of the k of classes.yaml

"""Every prior and budget of the learned matcher's model, each with its reason.

The priors of single levels stand with their attribute types.
"""

# ---- What is expected before any data is seen ----

# The types' shares weigh as much as this many pairs, so that a few pairs cannot
# overturn them and a few hundred do.
PRIOR_PAIRS = 20
# Two of a thousand records are one entity about once. The same goes for relatives.
MATCH_ODDS = 1e-3
# Other look-alikes are expected only where the data shows them.
LOOKALIKE_ODDS = 1e-4
# A class of look-alikes starts out sharing its own attribute, and rarely another.
OWN_SHARE, OTHER_SHARE, IDENTIFYING_SHARE = 0.9, 0.1, 0.01
# Of the look-alikes who do not share a name, so many start out with a like one.
ALIKE_SHARE = 0.3
# A match whose town differs has moved, and is this much less likely to keep its street.
MOVE_FACTOR = 8
# A word that no other value has is taken to have this many other holders.
UNSEEN_WORD_HOLDERS = 0.3
# In less data than this, a value is as common as it would be in this much.
FEWEST_PROFILES = 50
# A table with no duplicates today is expected to get this many for each record.
LEAST_DUPLICATES = 0.005
# However many records of a duplicate-free source have matched, some may have no match.
LEAST_UNMATCHED_SHARE = 0.02
# Judgements are expected to move a level by about this many bits.
TAUGHT_BITS = 2
# The fit's own opinion of all its matches weighs as much as this many judgements. So
# a few corrections settle a rare kind of pair, and cannot overturn a common one.
FIT_AS_JUDGEMENTS = 100

# ---- What tells the classes apart, whatever the data says ----

# Matches mostly agree on what identifies them. At most this share have unrelated values,
MOST_UNRELATED = 0.3
# and a name or title is only loosely alike at most this many times as often as its type says.
LOOSE_DRIFT = 1.5
# Any other level that is more typical of two entities holds at most this share of matches.
MOST_APART = 0.1
# Look-alikes agree on an identifying attribute this often at most, as twins and juniors
# do. Where there is only one, to agree on it is to be no look-alike.
MOST_AGREEING = 0.1
# Each step up in similarity holds at most this share of the non-matches of the one below.
SIMILARITY_DECAY = 0.5
# Those limits are shares of at most this many pairs for each record, however large a class is.
LOOKALIKES_PER_RECORD = 3
# A class shares its own attribute, or it would be no class.
MOST_UNSHARED = 0.5
# Where two classes explain some pairs equally well, these decide. Pairs whose names are
# unrelated go to the look-alikes, and pairs whose names are alike go to the matches.
UNRELATED_DISCOUNT, CHANCE_DISCOUNT = 0.7, 0.8
# Pairs that agree on a name which nobody else has go to the matches all the more.
RARE_CHANCE_DISCOUNT = 0.3
# A record's pairs weigh less once it has more matches than this, so that one large
# entity cannot define the model.
LARGE_ENTITY = 8
# A random pair stands for very many, so it teaches a class as this many candidates at most.
MOST_RANDOM_WEIGHT = 20
# The cut with the best expected F1 is half that F1, and is kept to this at least.
LEAST_DECISION_PROBABILITY = 0.4

# ---- What the values must show ----

# One attribute depends on another if it goes with it this often beyond chance,
DEPENDENT_SHARE = 0.5
# and repeats it if this often.
REPEATED_SHARE = 0.95
# A name or text with under this share of another's distinct values is the coarser kind
# of thing: a brand beside a title.
COARSE_VARIETY = 0.25
# Agreement that is likelier than this by chance, as on a sex, tells two records neither
# apart nor together.
TELLING_CHANCE = 0.2
# An event is no accident where its chance is below this.
RARE_CHANCE = 0.02
# An attribute is reported as uninformative if its levels among matches and among strangers
# differ in under this share of pairs, and as unstable if this share of matches changed it.
UNINFORMATIVE_DISTANCE, UNSTABLE_SHARE = 0.15, 0.25

# ---- Budgets ----

# Fewer distinct records than this are too few to fit.
LEAST_PROFILES = 100
# Entity sizes are estimated anew at each stage, which has some rounds of EM.
STAGES, ROUNDS_PER_STAGE = 5, 8
# Values are searched for each other in so many records, and so many characters of each.
PROFILES_INSPECTED, CHARACTERS_INSPECTED = 1000, 500

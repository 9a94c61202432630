"""Every prior and budget of the learned matcher, each with its reason.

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
# The matches start out with this share of their pairs whose names are only loosely alike.
FIRST_LOOSE_SHARE = 0.9
# A match whose town differs has moved, and is this much less likely to keep its street.
MOVE_FACTOR = 8
# A word that no other value has is taken to occur this often elsewhere.
UNSEEN_WORD_FREQUENCY = 0.3
# In less data than this, a value is as common as it would be in this much.
FEWEST_PROFILES = 50
# A table with no duplicates today is expected to get this many for each record.
LEAST_DUPLICATES = 0.005
# However many records of a duplicate-free source have matched, some may have no match.
LEAST_UNMATCHED_SHARE = 0.02
# Judgements are expected to move a level by about this many bits.
TAUGHT_BITS = 2
# This share of answers rest on what the pair itself does not show, such as a rival or
# the other members of an entity. So one that is far from the fit teaches little.
UNEXPLAINED_ANSWERS = 0.02
# The fit's own opinion of all its matches weighs as much as this many judgements. So
# a few corrections settle a rare kind of pair, and cannot overturn a common one.
FIT_AS_JUDGEMENTS = 100

# ---- What tells the classes apart, whatever the data says ----

# Matches mostly agree on what identifies them. At most this share have unrelated values,
MOST_UNRELATED = 0.3
# or this share where one name is all that identifies them. So it is for any other level that
# is typical of two entities, except in a given name or a birth date.
MOST_APART = 0.1
# A name or title is only loosely alike at most this many times as often as its type says.
LOOSE_DRIFT = 1.5
# Loose duplicates come with plain ones. Those limits fall to this share of themselves as
# the plain duplicates for each record fall from the second number to the first.
LEAST_LEEWAY, FEW_AND_MANY_DUPLICATES = 0.4, (0.001, 0.01)
# Look-alikes agree on an identifying attribute this often at most, as twins and juniors
# do. Where there is only one, to agree on it is to be no look-alike.
MOST_AGREEING = 0.1
# Each step up in similarity holds at most this share of the non-matches of the one below.
SIMILARITY_DECAY = 0.5
# Those limits are shares of at most this many pairs for each record, however large a class is.
LOOKALIKES_PER_RECORD = 3
# Where two classes explain some pairs equally well, these decide. Pairs whose names are
# unrelated go to the look-alikes, and pairs whose names are alike go to the matches.
UNRELATED_DISCOUNT, CHANCE_DISCOUNT = 0.65, 0.8
# Pairs that agree on a name which nobody else has go to the matches all the more.
RARE_CHANCE_DISCOUNT = 0.3
# A record's pairs weigh less once it has more matches than this, so that one large
# entity cannot define the model.
LARGE_ENTITY = 8
# A random pair stands for very many, so it teaches a class as this many candidates at most.
MOST_RANDOM_WEIGHT = 20
# The cut with the best expected F1 is half that F1, and is kept to this at least.
LEAST_DECISION_PROBABILITY = 0.4
# A graded level counts as agreement when it is this many times likelier in a match,
# and a level as disagreement when it is less than this.
AGREEING_RATIO, DISAGREEING_RATIO = 30, 10
# The two lowest steps of a scale of similarity are what any two texts reach.
COMMON_GRADES = 2
# A class's limit on a level that is below this keeps it from agreeing too well.
TIGHT_LIMIT = 0.25
# Odds of about 1 in 10, and of about 1,000 to 1.
POSSIBLE_BITS, STRONG_BITS = -3.3, 10

# ---- What the values must show ----

# One attribute depends on another if it goes with it this often beyond chance,
DEPENDENT_SHARE = 0.5
# and repeats it if this often.
REPEATED_SHARE = 0.95
# To lie inside another is plainer to see, and counts from this share, as a town in a name does.
CONTAINED_SHARE = 0.2
# A name or text with under this share of another's distinct values is the coarser kind
# of thing: a brand beside a title.
COARSE_VARIETY = 0.25
# Agreement that is likelier than this by chance, as on a sex, tells two records neither
# apart nor together.
TELLING_CHANCE = 0.2
# An event is no accident where its chance is below this.
RARE_CHANCE = 0.02
# Noise agrees as often as chance has it, give or take this share.
NOISE_EXCESS = 0.2
# Only duplicates have typos, so misspelt pairs share what tells namesakes apart at least
# this many times as often as other namesakes do. With that margin, RARE_CHANCE will do as a test.
MISSPELT_EXCESS = 1.5
# A wrong role is costly, so a count shows one only if luck gives it this rarely.
SIGNIFICANCE = 1e-4
# An attribute is reported as uninformative if its levels among matches and among strangers
# differ in under this share of pairs, and as unstable if this share of matches changed it.
UNINFORMATIVE_DISTANCE, UNSTABLE_SHARE = 0.15, 0.25

# ---- Budgets ----

# Fewer distinct records than this are too few to fit.
LEAST_PROFILES = 100
# Entity sizes are estimated anew at each stage, which has some rounds of EM.
STAGES, ROUNDS_PER_STAGE = 5, 8
# Values are searched for each other in so many records, and so many characters of each.
PROFILES_INSPECTED, CHARACTERS_INSPECTED = 400, 500
# The fit sees the candidates of so many records, and so many random pairs. More changes little.
ANCHORS, RANDOM_PAIRS = 12_000, 100_000
# Candidates grow in step with the data.
PAIRS_PER_PROFILE = 10
# So many pairs cost little, and are compared whatever they yield.
PAIRS_AT_ANY_SIZE = 600_000
# A larger block would cost its square.
LARGEST_BLOCK = 40
# In a larger one, each profile meets only so many of its next neighbours.
NEIGHBOURS = 2
# Keys are combined two at a time, from the attributes with the most distinct values.
COMBINED_ATTRIBUTES = 8
# Sorting this many profiles by a key costs as much as comparing one pair.
PROFILES_PER_PAIR = 10
# Beyond the free pairs, a key must find a new match in this many pairs.
PAIRS_PER_MATCH = 500
# The plan must also find the duplicates that come after the fit, even if there are none
# yet. So it plans for a duplicate of this share of the profiles.
IMAGINED_SHARE = 0.1
# Finding this many pairs of relatives is worth as much as finding one match.
RELATIVES_PER_MATCH = 50
# In a chain too large to compare whole, each match meets this many of its partner's others.
DETOURS = 4
# So many records give the random pairs, and the rarity of words and trigrams.
SAMPLED_PROFILES = 50_000
# A fit is made again once this share of the profiles is new to it, as estimated from so many.
MOST_UNSEEN_SHARE, REMEMBERED_PROFILES = 0.2, 2048
# So it is for this many more or fewer judgements, or this share of those that it was taught.
LEAST_NEW_JUDGEMENTS, NEW_JUDGEMENT_SHARE = 5, 0.1
# Rival pairs settle in so many rounds. A fit has fewer, but goes on from its last.
RIVAL_ROUNDS, RIVAL_ROUNDS_IN_FIT = 30, 3
# Arrays with no element in common are compared on this many elements each.
ELEMENTS_COMPARED = 4

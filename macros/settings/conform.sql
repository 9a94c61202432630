{#- A copy of a setting with its defaults filled in, or an error if it breaks its rule.

    A rule's "is" names what it takes:
      mapping   the keys in "has", plus those in "also_has" for the value of the key
                "by". A bare value is short for the key "shorthand".
      named     a mapping from the user's own names to what "of" describes. If
                "names_suffice", values may be null, or the names be given as a list.
      list      items that "of" describes. A bare item is a list of one.
      choice    one of the texts in "of".
      integer, number   from "least" to "most".
      text      any, or only what the pattern "like" fits, which "described" puts in words.
      boolean, value (any scalar, as text).
    A key that is left out takes its "default", or none, unless it is "required". -#}
{% macro conform(value, rule, path) %}
    {% if rule.is == 'mapping' %}
        {{ return(onefold._conform_mapping(value, rule, path)) }}
    {% elif rule.is == 'named' %}
        {{ return(onefold._conform_named(value, rule, path)) }}
    {% elif rule.is == 'list' %}
        {% set is_list = value is iterable and value is not string and value is not mapping %}
        {% set items = [] %}
        {% for item in (value if is_list else [value]) %}
            {% do items.append(onefold.conform(item, rule.of, path ~ '[' ~ loop.index0 ~ ']')) %}
        {% endfor %}
        {{ return(items) }}
    {% elif rule.is == 'choice' %}
        {% do onefold.require_known(value, rule.of, 'value', path) %}
    {% elif rule.is in ('integer', 'number') %}
        {% set is_number = value is integer or (value is float and rule.is == 'number') %}
        {% if not (is_number and rule.least <= value <= rule.get('most', 10**18)) %}
            {% set range = 'from ' ~ rule.least ~ (' to ' ~ rule.most if 'most' in rule else ' up') %}
            {% do onefold._refuse_type(value, ('a whole number ' if rule.is == 'integer' else 'a number ') ~ range, path) %}
        {% endif %}
    {% elif rule.is == 'boolean' and value is not boolean %}
        {% do onefold._refuse_type(value, 'true or false, without quotes', path) %}
    {% elif rule.is == 'text' and not (value is string and value.strip()) %}
        {% do onefold._refuse_type(value, 'text, in quotes if YAML could read it otherwise', path) %}
    {% elif 'like' in rule and not modules.re.fullmatch(rule.like, value) %}
        {% do onefold._refuse_type(value, rule.described, path) %}
    {% elif rule.is == 'value' %}
        {% if value is none or value is boolean or (value is iterable and value is not string) %}
            {% do onefold._refuse_type(value, 'a single value, in quotes', path) %}
        {% endif %}
        {{ return(value | string) }}
    {% endif %}
    {{ return(value) }}
{% endmacro %}


{% macro _conform_mapping(value, rule, path) %}
    {% set given = {rule.shorthand: value} if value is string and 'shorthand' in rule else value %}
    {% if given is not mapping %}
        {% do onefold._refuse_type(value, 'a mapping with keys such as ' ~ (rule.has | list)[:2] | join(' and '), path) %}
    {% endif %}

    {% set rules = dict(rule.has) %}
    {% if 'by' in rule %}
        {% set variant = given.get(rule.by, rules[rule.by].get('default')) %}
        {% if variant is none %}
            {% for extra in rule.also_has.values() %}
                {% do rules.update(extra) %}
            {% endfor %}
        {% else %}
            {% do onefold.conform(variant, rules[rule.by], path ~ '.' ~ rule.by) %}
            {% do rules.update(rule.also_has.get(variant, {})) %}
        {% endif %}
    {% endif %}
    {% for key in given if key not in rules %}
        {% do onefold.require_known(key, rules, 'key', path ~ '.' ~ key) %}
    {% endfor %}

    {% set result = {} %}
    {% for key, key_rule in rules.items() %}
        {% set chosen = given.get(key) %}
        {% set default = key_rule.get('default') %}
        {% if 'required' in key_rule and chosen in (none, [], {}) %}
            {% do onefold.refuse(path ~ '.' ~ key, 'this setting is required. Add it.') %}
        {% elif chosen is not none and chosen not in ([], {}) %}
            {% do result.update({key: onefold.conform(chosen, key_rule, path ~ '.' ~ key)}) %}
        {% elif default is mapping %}
            {% do result.update({key: onefold.conform(default, key_rule, path ~ '.' ~ key)}) %}
        {% else %}
            {% do result.update({key: default}) %}
        {% endif %}
    {% endfor %}
    {{ return(result) }}
{% endmacro %}


{% macro _conform_named(value, rule, path) %}
    {% if 'names_suffice' in rule and value is not mapping %}
        {{ return({}.fromkeys(onefold.conform(value, {'is': 'list', 'of': {'is': 'text'}}, path))) }}
    {% endif %}
    {% if value is not mapping %}
        {% do onefold._refuse_type(value, 'a mapping from names to their settings', path) %}
    {% endif %}
    {% set result = {} %}
    {% for name, item in value.items() %}
        {% if not (name is string and name.strip()) %}
            {% do onefold._refuse_type(name, 'names that are text, in quotes if YAML could read them otherwise', path) %}
        {% endif %}
        {% set entry = none if item is none and 'names_suffice' in rule else onefold.conform(item, rule.of, path ~ '.' ~ name) %}
        {% do result.update({name: dict(entry, name=name) if entry is mapping else entry}) %}
    {% endfor %}
    {{ return(result) }}
{% endmacro %}


{% macro _refuse_type(value, expected, path) %}
    {% do onefold.refuse(path, 'expected ' ~ expected ~ ', but found ' ~ (value | pprint)[:80] ~ '.') %}
{% endmacro %}

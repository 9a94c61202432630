{% macro refuse(path, problem) %}
    {% do exceptions.raise_compiler_error(onefold.refusal(path, problem)) %}
{% endmacro %}


{% macro refusal(path, problem) %}
    {{ return('Onefold: ' ~ path ~ ': ' ~ problem) }}
{% endmacro %}


{% macro require_known(name, known, noun, path, remedy='') %}
    {% if name is not string or name not in known %}
        {% do onefold.refuse(
            path,
            'unknown ' ~ noun ~ " '" ~ name ~ "'. Did you mean '" ~ onefold._nearest(name | string, known)
            ~ "'? Choose from: " ~ known | join(', ') ~ '.' ~ remedy
        ) %}
    {% endif %}
{% endmacro %}


{#- The option that shares the largest part of its letters and letter pairs with the word. -#}
{% macro _nearest(word, options) %}
    {% set ranked = [] %}
    {% for option in options %}
        {% set ours, theirs = onefold._pieces(word), onefold._pieces(option) %}
        {% do ranked.append((-(ours.intersection(theirs) | length) / (ours.union(theirs) | length), option)) %}
    {% endfor %}
    {{ return((ranked | min)[1]) }}
{% endmacro %}


{% macro _pieces(word) %}
    {% set padded = ' ' ~ word | lower ~ ' ' %}
    {{ return(set(padded | list + modules.re.findall('(?=(..))', padded))) }}
{% endmacro %}

{{ onefold.identifiers_above(
    'filter_threshold',
    ref('stg_onefold__identifiers'),
    ref('int_onefold__allowed_identifiers')
) }}

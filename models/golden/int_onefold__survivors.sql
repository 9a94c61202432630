{%- do onefold.require_current_stages() -%}
{%- set inputs = {
    'members': ref('int_onefold__numbered_members'),
    'observations': ref('onefold__observations').render(),
    'cleaned_records': ref('int_onefold__cleaned_records'),
} -%}

{{ onefold.survivors(onefold.settings(), inputs) if execute }}

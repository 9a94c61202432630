{{ onefold.source_records(
    onefold.settings(), ref('stg_onefold__source_shapes').render()
) }}
